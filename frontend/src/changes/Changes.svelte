<!-- @component The net change of one agent, or of all since the folder was opened: what to look at before a commit. -->
<script lang="ts">
  import FileDiffIcon from '@lucide/svelte/icons/file-diff';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import Changeset from '../actions/Changeset.svelte';
  import CommitButton from '../actions/CommitButton.svelte';
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import { every, leisurely, live } from '../api/live.svelte';
  import { plain } from '../code/hidden';
  import { nameOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import Empty from '../ui/Empty.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Problem from '../ui/Problem.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import { undoAll, undoFile } from './undoing';

  const runs = live(['grants'], () => api.Runs(''));
  const run = $derived(runs.value?.find(({ id }) => id === view.changesOf));
  const grant = $derived(run?.id);

  // Nothing announces a terminal's writes: they are found by asking.
  const terminalRuns = $derived(bridge.actions.some((a) => a.status === 'running' && a.command?.terminal));
  const poll = every(3000, () => terminalRuns && !document.hidden);

  // An answer says whose it is, so that one agent's files never show under another's name.
  const net = live(
    ['actions', 'files'],
    async () => {
      poll();
      const of = grant;
      return { of, ...(await api.Changes(of ?? '')) };
    },
    leisurely,
  );
  const diffs = $derived(net.value && net.value.of === grant ? (net.value.diffs ?? []) : undefined);
  const committing = new Attempt();
</script>

<div class="toolbar">
  <select
    class="grow clip"
    aria-label={t('changes.whose')}
    value={grant ?? ''}
    onchange={({ currentTarget }) => (view.changesOf = currentTarget.value)}
  >
    <option value="">{t('changes.all')}</option>
    {#each runs.value ?? [] as { id, name, started } (id)}
      <option value={id}>{when(started)} · {nameOf({ id, name })}</option>
    {/each}
  </select>
  {#if diffs?.length}
    <button class="button" onclick={() => (view.undoing = undoAll(grant, run && nameOf(run)))}>
      <Undo2 />{t('undoRun')}
    </button>
    {#if net.value?.commit}
      <CommitButton paths={net.value.commit} attempt={committing} />
    {:else if net.value?.committed}
      <span class="badge good">{t('changes.committed')}</span>
    {/if}
  {/if}
</div>

{#if net.fault}
  <div class="padded"><Problem fault={net.fault} /></div>
{:else if diffs?.length}
  <Scroll label={t('tab.changes')} eager>
    <div class="stack padded">
      <Problem fault={committing.fault} />
      <Changeset {diffs}>
        {#snippet controls({ path })}
          <IconButton
            icon={Undo2}
            label={t('changes.undoFile', { path: plain(path) })}
            onclick={() => (view.undoing = undoFile(path, grant))}
          />
        {/snippet}
      </Changeset>
    </div>
  </Scroll>
{:else if diffs}
  <Empty icon={FileDiffIcon} title={t('changes.none')} text={t('changes.none.next')} />
{/if}
