<script lang="ts">
  import type { LogEvent } from '../api/types.gen';
  import { reasonOf, what, who } from '../events/describe';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import Facts from '../ui/Facts.svelte';
  import Text from '../ui/Text.svelte';

  let { event }: { event: LogEvent } = $props();
</script>

<section>
  <h3 class="break"><Text value={what(event)} /></h3>
  <Facts
    facts={[
      [t('fact.time'), when(event.time, true)],
      [t('fact.actor'), who(event)],
      [t('fact.reason'), reasonOf(event)],
      [t('fact.paths'), event.paths?.join(', '), true],
      [t('fact.refused'), event.refused?.join(', '), true],
    ]}
  />
</section>
<section>
  <h3>{t('fact.json')}</h3>
  <pre><Text value={JSON.stringify(event, null, 1)} multiline exact /></pre>
</section>

<style>
  pre {
    font-size: 11px;
  }
</style>
