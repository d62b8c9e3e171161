<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import OctagonX from '@lucide/svelte/icons/octagon-x';
  import { api } from '../api';
  import { connecting } from '../connect/connecting.svelte';
  import { widest } from '../connect/scope';
  import ScopeBadge from '../connect/ScopeBadge.svelte';
  import Unattended from '../grants/Unattended.svelte';
  import GuideButton from '../guide/GuideButton.svelte';
  import { named, t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import { toasts } from '../ui/toasts.svelte';
  import EndButton from './EndButton.svelte';

  const tones: Record<string, string> = {
    online: 'good',
    starting: 'accent',
    reconnecting: 'warn',
    failed: 'bad',
    stopped: 'bad',
    lost: 'bad',
  };

  const stopped = $derived(bridge.status?.stopped);
  /** What was last heard of a bridge that no longer answers must not be shown as true. */
  const lost = $derived(bridge.lost !== undefined);
  const link = $derived(lost ? 'lost' : stopped ? 'stopped' : (bridge.connection?.state ?? 'off'));
  /** The most that a remote agent or a model on a task may do, or an agent could with an open code. */
  const reach = $derived(
    widest([...bridge.grants.filter(({ origin }) => origin !== 'local'), ...bridge.codes]),
  );
  const local = $derived(bridge.status?.local);
  const remoteWork = $derived(
    bridge.actions.filter(
      ({ owner_id }) => !bridge.grants.some(({ id, origin }) => id === owner_id && origin !== 'paired'),
    ),
  );
  // Calling off a Continue that is not yet online costs nobody their access.
  const paired = $derived(
    bridge.connection?.public_url ? bridge.grants.filter(({ origin }) => origin === 'paired').length : 0,
  );
  let asking = $state(false);
</script>

<div class="bar row">
  <img src="/icon.png" alt="" width="24" height="24" />
  <strong class="name">ArenaBridge</strong>

  <div class="link-state row {tones[link] ?? 'neutral'}" role="status">
    <span class="dot"></span>
    <strong>{named('link', link)}</strong>
    {#if link === 'starting'}
      <span class="clip">{named('step', bridge.connection?.step)}</span>
    {:else if link === 'online'}
      <span class="clip mono">{bridge.connection?.public_url?.replace('https://', '')}</span>
    {/if}
  </div>
  {#if !lost}{@render controls()}{/if}
</div>

{#snippet controls()}
  {#if reach}<ScopeBadge tier={reach.tier} commands={reach.commands} />{/if}
  {#if local && (!reach || widest([reach, local]) === local)}
    <ScopeBadge tier={local.tier} commands={local.commands} local />
  {/if}
  {#if bridge.connected}
    <EndButton
      class="button small"
      verb={t('disconnect')}
      question={t('disconnect.ask')}
      cancels={remoteWork}
      cost={paired > 0 ? t('disconnect.cost', { n: paired }) : undefined}
      onend={api.Disconnect}
    />
  {:else if !stopped && (view.tab !== 'pending' || view.reviewing)}
    <button class="button small" disabled={!bridge.root} onclick={() => connecting.ask(true)}>
      {t('connect.more')}
    </button>
  {/if}

  <span class="grow"></span>
  <GuideButton />
  {#if bridge.status?.unattended.on}
    <span class="badge warn"><Bot />{t('unattended.on')}</span>
  {:else}
    <button class="button quiet muted" disabled={!bridge.root || stopped} onclick={() => (asking = true)}>
      <Bot />{t('unattended.off')}
    </button>
  {/if}
  <button class="button danger" disabled={stopped} onclick={() => toasts.watch(api.Stop())}>
    <OctagonX />{t('stop')}
  </button>
{/snippet}

{#if asking}<Unattended onclose={() => (asking = false)} />{/if}

<style>
  .bar {
    height: 48px;
    padding: 0 12px 0 14px;
    border-bottom: 1px solid var(--line);
    background: var(--pane);
  }
  .name {
    margin-right: 12px;
    font-size: 14px;
  }
  .link-state {
    gap: 7px;
    height: 26px;
    padding: 0 11px;
    border-radius: 13px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: 12px;
    white-space: nowrap;
  }
  .dot {
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: currentColor;
  }
</style>
