<script lang="ts">
  import { api } from '../api';
  import { leisurely, live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Segmented from '../ui/Segmented.svelte';

  const periods = ['1', '7', '30', '0'] as const;
  const columns = ['requests', 'failed', 'input_tokens', 'output_tokens'] as const;

  let days = $state<(typeof periods)[number]>('7');
  const usage = live(['models'], async () => (await api.ModelUsage(Number(days))) ?? [], leisurely);
  const unmetered = $derived(usage.value?.reduce((sum, total) => sum + total.unmetered, 0));
</script>

<div class="stack">
  <div class="row wrap">
    <h3 class="grow">{t('usage')}</h3>
    <Segmented
      label={t('usage.period')}
      bind:value={days}
      options={periods.map((n) => [n, t(`usage.days.${n}`)])}
    />
  </div>
  <Problem fault={usage.fault} />
  {#if usage.value?.length}
    <table aria-label={t('usage')}>
      <thead>
        <tr class="caption">
          <th>{t('models.alias')}</th>
          {#each columns as column (column)}<th>{t(`usage.${column}`)}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each usage.value as total (total.alias)}
          <tr>
            <td class="break">{total.alias}</td>
            {#each columns as column (column)}<td>{total[column]?.toLocaleString('en') ?? '–'}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
    {#each usage.value.filter((total) => total.prompts_cut) as { alias, prompts_cut } (alias)}
      <Note tone="warn">{t('usage.cut', { alias, n: prompts_cut })}</Note>
    {/each}
    {#if unmetered}<p class="muted small">{t('usage.unmetered', { n: unmetered })}</p>{/if}
  {:else if usage.value}
    <p class="muted">{t('usage.none')}</p>
  {/if}
</div>

<style>
  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 5px 0 5px 10px;
    border-bottom: 1px solid var(--line);
    font-weight: inherit;
    text-align: end;
  }
  tr > :first-child {
    padding-left: 0;
    text-align: start;
  }
</style>
