<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import History from '@lucide/svelte/icons/history';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import ActionView from '../actions/ActionView.svelte';
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import type { LedgerRun } from '../api/types.gen';
  import { undoAll } from '../changes/undoing';
  import { nameOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import Seen from './Seen.svelte';
  import Timeline from './Timeline.svelte';

  const earlier = 'earlier';
  let pages = $state(1);

  const history = live(['grants', 'status'], async () => {
    const runs: LedgerRun[] = [];
    for (let left = pages; ; left--) {
      const page = (await api.Runs(runs.at(-1)?.started ?? '')) ?? [];
      if (page.length === 0 || left === 0) return { runs, more: page.length > 0 };
      runs.push(...page);
    }
  });
  const runs = $derived(history.value?.runs ?? []);
  const run = $derived(runs.find(({ id }) => id === view.run));

  $effect(() => {
    view.run ??= runs[0]?.id;
  });

  function choose({ currentTarget }: { currentTarget: HTMLSelectElement }) {
    if (currentTarget.value !== earlier) return view.openRun(currentTarget.value);
    currentTarget.value = view.run ?? '';
    pages++;
  }
</script>

{#if view.action}
  <div class="toolbar">
    <button class="button small" onclick={() => (view.action = undefined)}>
      <ArrowLeft />{t('activity.back')}
    </button>
  </div>
  {#key view.action}<ActionView id={view.action} />{/key}
{:else if view.run}
  <div class="toolbar">
    <select class="grow clip" aria-label={t('activity.run')} value={view.run} onchange={choose}>
      {#each runs as { id, name, tier, started, ended } (id)}
        <option value={id}>
          {when(started)} · {nameOf({ id, name })} · {named('tier', tier)}{ended
            ? ''
            : ` · ${t('activity.live')}`}
        </option>
      {/each}
      {#if history.value?.more}<option value={earlier}>{t('activity.earlierRuns')}</option>{/if}
    </select>
    <Segmented
      label={t('activity.show')}
      bind:value={view.runShows}
      options={[
        ['timeline', t('activity.timeline')],
        ['seen', t('activity.seen')],
      ]}
    />
    {#if run}
      <button class="button" onclick={() => (view.undoing = undoAll(run.id, nameOf(run)))}>
        <Undo2 />{t('undoRun')}
      </button>
    {/if}
  </div>
  {#key view.run}
    {#if view.runShows === 'timeline'}<Timeline run={view.run} />{:else}<Seen run={view.run} />{/if}
  {/key}
{:else if history.fault}
  <div class="padded"><Problem fault={history.fault} /></div>
{:else if history.value}
  <Empty icon={History} title={t('activity.none')} text={t('activity.none.next')} />
{/if}
