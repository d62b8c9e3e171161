<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import type { Action } from '../api/types.gen';
  import { what, who } from '../events/describe';
  import { askerOf } from '../grants/name';
  import Path from '../files/Path.svelte';
  import { when } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';
  import Facts from '../ui/Facts.svelte';
  import Happenings from './Happenings.svelte';

  let { action }: { action: Action } = $props();

  const related = live([], () => api.Events({ action_id: action.id }));
  let hashes = $state(false);
</script>

<section>
  <h3>{named('kind', action.kind)}</h3>
  <Facts
    facts={[
      [t('fact.agent'), askerOf(action)],
      [t('tier'), named('tier', action.tier)],
      [t('fact.created'), when(action.created, true)],
      [t('fact.expires'), ['pending', 'approved'].includes(action.status) ? when(action.expires) : ''],
      [t('fact.decidedBy'), action.decided_by && who(action.decided_by)],
      [t('fact.ended'), when(action.ended, true)],
      [t('fact.id'), action.id, true],
      [t('fact.digest'), action.digest, true],
    ]}
  />
  {#if action.patch}
    <details bind:open={hashes}>
      <summary class="muted small">{t('inspector.hashes')}</summary>
      {#each hashes ? (action.patch.files ?? []) : [] as file, i (i)}
        <p class="file break"><Path path={file.path} /></p>
        <Facts
          facts={[
            [t('fact.before'), file.before_sha256, true],
            [t('fact.after'), file.after_sha256, true],
          ]}
        />
      {/each}
    </details>
  {/if}
</section>
<Happenings
  happenings={(related.value?.filter(({ tool }) => tool !== 'wait_for') ?? []).map((event) => ({
    ...event,
    what: what(event),
    who: who(event),
  }))}
/>

<style>
  .file {
    margin: 8px 0 2px;
  }
</style>
