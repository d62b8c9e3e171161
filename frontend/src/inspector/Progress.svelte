<script lang="ts">
  import type { Grant } from '../api/types.gen';
  import { nameOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import Text from '../ui/Text.svelte';
  import Report from './Report.svelte';

  let { grant }: { grant: Grant } = $props();
</script>

<section>
  <div class="row">
    <h3 class="grow break"><Text value={t('inspector.progress', { name: nameOf(grant) })} /></h3>
    <span class="muted small">{when(grant.progress.time)}</span>
  </div>
  <Report progress={grant.progress} />
</section>
