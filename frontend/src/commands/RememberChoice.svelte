<!-- @component How long the approval of a command stands. -->
<script lang="ts">
  import type { BodyProps } from '../actions/kinds';
  import { t } from '../i18n/index.svelte';
  import Segmented from '../ui/Segmented.svelte';

  let { terms, onterms }: Pick<BodyProps, 'terms' | 'onterms'> = $props();

  const spans = ['once', 'grant', 'project'] as const;
  const span: (typeof spans)[number] = $derived(terms.always ? 'project' : terms.remember ? 'grant' : 'once');

  function choose(chosen: typeof span) {
    onterms({ remember: chosen === 'grant', always: chosen === 'project' });
  }
</script>

<div class="stack">
  <Segmented
    label={t('remembered.span')}
    bind:value={() => span, choose}
    options={spans.map((name) => [name, t(`remembered.${name}`)])}
  />
  {#if span !== 'once'}<p class="muted small">{t(`remembered.${span}.help`)}</p>{/if}
</div>

<style>
  div {
    align-items: start;
    gap: 6px;
  }
</style>
