<!-- @component What these agents had running when ArenaBridge crashed, which may have left work half done. -->
<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import type { Absentee } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';

  let { agents }: { agents: Absentee[] } = $props();

  /** A crash's actions are settled at the next start, so they end their run until the agent is let back in. */
  async function cutShort(run: string) {
    const [back] = (await api.Events({ run_id: run, type: 'grant.continued', latest: true, limit: 1 })) ?? [];
    const events =
      (await api.Events({ run_id: run, type: 'action.', since: back?.seq, latest: true, limit: 100 })) ?? [];
    const ids = events
      .slice(events.findLastIndex(({ type }) => type === 'action.proposed') + 1)
      .flatMap(({ status, action_id }) => (status === 'unknown' && action_id) || []);
    const actions = await Promise.all(ids.map((id) => api.Show(id)));
    return actions.filter(({ error }) => error?.key === 'action.interrupted');
  }

  // An agent's run has the id of its grant.
  const interrupted = live(['actions'], async () =>
    (await Promise.all(agents.map(({ id }) => cutShort(id)))).flat(),
  );
</script>

{#each interrupted.value ?? [] as action (action.id)}
  <Note tone="warn">
    <strong>{t('continue.interrupted')}</strong>
    <p class="mono small clip"><Text value={action.title} exact /></p>
    {#snippet actions()}
      <button class="button small" onclick={() => view.openRun(action.run_id, action.id)}>
        {t('continue.interrupted.open')}
      </button>
    {/snippet}
  </Note>
{/each}
