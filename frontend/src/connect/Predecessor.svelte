<!-- @component The choice of an earlier agent, live or gone, whose notes the new one takes over. -->
<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { nameOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';

  let { value = $bindable() }: { value: string } = $props();

  const earlier = live(['grants'], () => api.Predecessors());
</script>

{#if earlier.value?.length}
  <label class="row">
    {t('successor.label')}
    <select bind:value>
      <option value="">{t('successor.nobody')}</option>
      {#each earlier.value as run (run.id)}
        <option value={run.id}>{nameOf(run)} · {named('tier', run.tier)} · {when(run.started)}</option>
      {/each}
    </select>
  </label>
  {#if value}<p class="muted small">{t('successor.text')}</p>{/if}
{/if}

<style>
  label {
    white-space: nowrap;
  }
  select {
    min-width: 0;
  }
</style>
