<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import PanelRight from '@lucide/svelte/icons/panel-right';
  import Gear from '@lucide/svelte/icons/settings';
  import { t } from '../i18n/index.svelte';
  import { wanted } from '../messages/outbox.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import { isShortcut } from '../ui/keys';
  import Lazy from '../ui/Lazy.svelte';
  import { tabs, type Tab, type View } from './tabs';

  let { inspector = $bindable() }: { inspector: boolean } = $props();

  const names = Object.keys(tabs) as Tab[];
  const settings = { load: () => import('../settings/Settings.svelte') };
  const Content: View = $derived(view.tab === 'settings' ? settings : tabs[view.tab]);

  function arrow({ key }: KeyboardEvent, index: number) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step && names.at((index + step) % names.length);
    if (!next) return;
    view.tab = next;
    document.getElementById(`tab-${next}`)?.focus();
  }

  function speak() {
    inspector = wanted.focus = true;
  }

  function shortcut(event: KeyboardEvent) {
    if (
      event.key === 'm' &&
      isShortcut(event) &&
      !event.ctrlKey &&
      !event.metaKey &&
      bridge.grants.length > 0
    ) {
      event.preventDefault();
      speak();
    }
    if (!(event.ctrlKey || event.metaKey) || document.querySelector('dialog[open]')) return;
    const next = event.key === ',' ? 'settings' : names[Number(event.key) - 1];
    if (!next) return;
    event.preventDefault();
    view.tab = next;
  }
</script>

<svelte:window onkeydown={shortcut} />

<div class="bar">
  <div class="tabs grow" role="tablist" aria-label={t('tabs')}>
    {#each names as name, i (name)}
      <button
        id="tab-{name}"
        role="tab"
        aria-selected={view.tab === name}
        tabindex={view.tab === name || (view.tab === 'settings' && i === 0) ? 0 : -1}
        onclick={() => (view.tab = name)}
        onkeydown={(event) => arrow(event, i)}
      >
        {t(`tab.${name}`)}
        {#if name === 'pending' && bridge.waiting > 0}<span class="count">{bridge.waiting}</span>{/if}
      </button>
    {/each}
  </div>
  {#if !inspector && bridge.grants.length > 0}<IconButton
      icon={MessageSquare}
      label={t('messages.open')}
      onclick={speak}
    />{/if}
  <IconButton
    icon={Gear}
    label={t('tab.settings')}
    aria-pressed={view.tab === 'settings'}
    onclick={() => (view.tab = view.tab === 'settings' ? 'pending' : 'settings')}
  />
  <IconButton
    icon={PanelRight}
    label={t('inspector')}
    aria-expanded={inspector}
    onclick={() => (inspector = !inspector)}
  />
</div>
<div class="fill" role="tabpanel" aria-label={t(`tab.${view.tab}`)}>
  {#key bridge.serial}
    {#if 'load' in Content}{#key Content}<Lazy load={Content.load} />{/key}{:else}<Content />{/if}
  {/key}
</div>

<style>
  .bar {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    padding: 0 8px 0 6px;
    border-bottom: 1px solid var(--line);
  }
  .bar :global([aria-pressed='true']) {
    background: var(--accent-soft);
    color: var(--accent);
  }
  .tabs {
    display: flex;
    overflow-x: auto;
  }
  [role='tab'] {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: 42px;
    padding: 0 11px;
    color: var(--muted);
    font-weight: 500;
    outline-offset: -4px;
  }
  @container (width < 760px) {
    [role='tab'] {
      padding: 0 6px;
    }
  }
  [role='tab']:hover,
  [aria-selected='true'] {
    color: var(--text);
  }
  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
  }
  .count {
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--accent-solid);
    color: #fff;
    font-size: 11px;
    line-height: 18px;
    text-align: center;
  }
</style>
