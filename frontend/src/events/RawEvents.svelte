<script lang="ts" module>
  import { keptValue } from '../state/kept.svelte';

  const { value: filter } = keptValue('events', { text: '', type: '', everywhere: false });
</script>

<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import { api, platform } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import type { LogEvent } from '../api/types.gen';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { feed } from '../state/feed.svelte';
  import { jsonLines } from '../state/pages';
  import { inspect } from '../state/view.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { toasts } from '../ui/toasts.svelte';
  import VirtualList from '../ui/VirtualList.svelte';
  import { about } from './describe';

  const groups = [
    'tool',
    'content',
    'action',
    'undo',
    'redo',
    'grant',
    'code',
    'pairing',
    'connection',
    'workspace',
    'settings',
    'task',
    'model',
    'skill',
    'lsp',
  ];

  let chosen = $state.raw<LogEvent>();
  const { text, type, everywhere } = $derived(filter);
  // With no folder open there is only the whole ledger to show.
  const folder = $derived(bridge.status?.workspace?.id);
  const query = $derived({ text, type, workspace_id: everywhere ? undefined : folder });
  const log = feed(() => query);
  const attempt = new Attempt();
  inspect(() => chosen && { kind: 'event', event: chosen });

  async function verify() {
    toasts.say(t('events.verified', { n: (await api.VerifyLog()).events }));
  }

  async function exportLog() {
    const saved = await platform.save('arenabridge-events.jsonl', await jsonLines(query));
    if (saved) toasts.say(t('saved'));
  }
</script>

<div class="toolbar">
  <input
    class="grow"
    aria-label={t('events.search')}
    placeholder={t('events.search')}
    bind:value={filter.text}
  />
  <select aria-label={t('events.type')} bind:value={filter.type}>
    <option value="">{t('events.all')}</option>
    {#each groups as group (group)}<option value="{group}.">{group}.*</option>{/each}
  </select>
  {#if folder}
    <select aria-label={t('events.folders')} bind:value={filter.everywhere}>
      <option value={false}>{t('events.thisFolder')}</option>
      <option value={true}>{t('events.allFolders')}</option>
    </select>
  {/if}
  <button class="button" disabled={attempt.busy} onclick={() => attempt.run(verify)}>
    <ShieldCheck />{t('events.verify')}
  </button>
  <button class="button" disabled={attempt.busy} onclick={() => attempt.run(exportLog)}>
    <Download />{t('events.export')}
  </button>
</div>
{#if attempt.fault ?? log.fault}<div class="padded"><Problem fault={attempt.fault ?? log.fault} /></div>{/if}

{#if log.unsearched}<p class="padded muted">{t('events.searching', { n: log.unsearched })}</p>{/if}
{#if log.events.length > 0}
  <div class="fill rows mono">
    <VirtualList
      label={t('tab.events')}
      items={log.events}
      key={(event) => event.seq}
      rowHeight={26}
      onpick={(event) => (chosen = event)}
      onmove={(event) => (chosen = event)}
      onend={log.older}
    >
      {#snippet row(event)}
        <span class="seq muted">{event.seq}</span>
        <span class="time muted">{when(event.time, true)}</span>
        <span class={['type clip', { toned: event.code }]}>{event.type}</span>
        <span class="actor muted clip">{event.actor}</span>
        <span class="grow clip">
          <span class="muted"><Text value={event.tool ?? ''} exact /> {event.status ?? ''}</span>
          <span class="toned">{event.code ?? ''}</span>
          <Text value={about(event)} exact />
          {#if event.paths && event.refused}
            <span class="toned">{t('activity.refused', { n: event.refused.length })}</span>
          {/if}
        </span>
      {/snippet}
    </VirtualList>
  </div>
{:else if log.ready && !log.unsearched}
  <Empty
    icon={ScrollText}
    title={t(text || type ? 'events.noMatch' : 'events.none')}
    text={t(text || type ? 'events.noMatch.next' : 'events.none.next')}
  />
{/if}

<style>
  .rows {
    --tone: var(--bad);
    padding-top: 6px;
  }
  .seq,
  .time,
  .type,
  .actor {
    flex: none;
    white-space: nowrap;
  }
  .seq {
    width: 6ch;
    text-align: right;
  }
  .type {
    width: 18ch;
  }
  .actor {
    width: 9ch;
  }
</style>
