<!-- @component One request in the queue, with enough to tell it from the others. -->
<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Counts from '../actions/Counts.svelte';
  import { kindOf } from '../actions/kinds';
  import type { Action } from '../api/types.gen';
  import { toneOf } from '../events/describe';
  import AgentName from '../grants/AgentName.svelte';
  import { isOwn } from '../grants/name';
  import { named, t } from '../i18n/index.svelte';
  import { cautions } from '../review/decide';
  import Text from '../ui/Text.svelte';

  let { action, ended, now }: { action: Action; ended: boolean; now: number } = $props();

  const { icon: Art, headline } = $derived(kindOf(action.kind));
  const files = $derived(action.patch?.files);
  const sum = (side: 'added' | 'removed') => files?.reduce((total, file) => total + file[side], 0) ?? 0;
  const minutes = $derived(Math.floor((now - Date.parse(action.created)) / 60_000));
  const warnings = $derived(cautions(action));
</script>

<span class="clip title">
  {#if action.patch?.summary}
    <q title={t('claim')}><Text value={action.patch.summary} /></q>
  {:else}
    <Text value={headline(action)} />
  {/if}
</span>
<span class="row small muted">
  <Art />
  <span class="clip grow">
    {#if files && action.patch?.summary}
      {#if files.length > 1}{t('patch.files', { n: files.length })} ·{/if}
      <Text value={headline(action)} />
    {:else if files}
      {t('patch.files', { n: files.length })}
    {:else}
      {named('kind', action.kind)}
    {/if}
  </span>
  {#if files}<Counts added={sum('added')} removed={sum('removed')} />{/if}
</span>
<span class="row small muted">
  {#if ended}
    <span class="grow">{t('queue.ended')}</span>
  {:else if action.status !== 'pending'}
    <span class="clip grow toned {toneOf(action.status)}">{named('status', action.status)}</span>
  {:else}
    {#if isOwn(action)}{t('commit.you')}{:else}<AgentName name={action.agent} id={action.run_id} />{/if}
    <span class="age grow">· {minutes < 1 ? t('queue.now') : t('queue.age', { n: minutes })}</span>
  {/if}
  {#if action.patch?.stale}
    <span class="toned bad flag">{t('queue.stale')}</span>
  {:else if warnings > 0}
    <span class="row toned warn flag"><TriangleAlert />{t('queue.warnings', { n: warnings })}</span>
  {/if}
</span>

<style>
  .row {
    gap: 5px;
  }
  .row :global(.lucide) {
    width: 13px;
    height: 13px;
  }
  .title {
    display: block;
    padding-right: 20px;
    font-weight: 500;
  }
  .age {
    flex: 1 0 auto;
  }
  .flag {
    flex: none;
    gap: 3px;
    font-weight: 500;
  }
</style>
