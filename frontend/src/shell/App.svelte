<script lang="ts">
  import Undo from '../changes/Undo.svelte';
  import { untrack } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import { platform } from '../api';
  import { changed, live } from '../api/live.svelte';
  import { connecting } from '../connect/connecting.svelte';
  import Exposure from '../connect/Exposure.svelte';
  import InvitationDialog from '../connect/InvitationDialog.svelte';
  import { locale, setLanguage, t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { keptValue } from '../state/kept.svelte';
  import { watchFolders } from '../state/watching.svelte';
  import { view } from '../state/view.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import Lazy from '../ui/Lazy.svelte';
  import Problem from '../ui/Problem.svelte';
  import Toast from '../ui/Toast.svelte';
  import { announce } from './announce.svelte';
  import Banners from './Banners.svelte';
  import { folder } from './folder.svelte';
  import FolderDialogs from './FolderDialogs.svelte';
  import LiveWork from './LiveWork.svelte';
  import Panes from './Panes.svelte';
  import TopBar from './TopBar.svelte';

  let closing = $state(false);
  platform.listen({
    changed,
    lost: (fault) => (bridge.lost = fault),
    closing: () =>
      (bridge.working || bridge.relaying > 0) && bridge.status ? (closing = true) : platform.quit?.(),
  });
  announce();
  const watching = watchFolders();
  live([], () => (bridge.codes.length > 0 && bridge.status?.may_widen ? connecting.recall() : undefined));

  const systemDark = new MediaQuery('prefers-color-scheme: dark');
  $effect.pre(() => {
    const theme = bridge.settings?.theme ?? 'system';
    document.documentElement.dataset.theme =
      theme === 'system' ? (systemDark.current ? 'dark' : 'light') : theme;
    setLanguage(bridge.settings?.language);
    document.documentElement.lang = locale();
  });

  // What was chosen or asked about one folder must not be taken as said of the next.
  // A reload is no such change.
  const about = keptValue<string | undefined>('folder', undefined);
  $effect.pre(() => {
    const { serial } = bridge;
    if (!bridge.status || serial === untrack(() => about.value)) return;
    about.value = serial;
    untrack(() => [view, connecting, folder].forEach((state) => state.forget()));
  });
</script>

<!-- Whoever comes back to the window may have mended the file in an editor. -->
<svelte:window onfocus={() => bridge.settingsFault && changed(['settings'])} />

{#if bridge.status && bridge.settings}
  <header>
    {#key bridge.serial}<TopBar />{/key}<Banners unwatched={watching.fault} />
  </header>
  <Panes />
  <Exposure />
  <InvitationDialog />
  <FolderDialogs />
  {#if view.undoing}<Undo undoing={view.undoing} onclose={() => (view.undoing = undefined)} />{/if}
  {#if view.guide}<Lazy load={() => import('../guide/Guide.svelte')} />{/if}
  <Toast />
{:else if bridge.fault}
  <main class="stack">
    <h1 class="row"><img src="/icon.png" alt="" width="32" height="32" />ArenaBridge</h1>
    <Problem fault={bridge.fault} />
  </main>
{/if}

{#if closing}
  <Confirm
    title={t('closing.ask')}
    verb={t('closing.verb')}
    danger
    onconfirm={() => platform.quit?.()}
    onclose={() => (closing = false)}
  >
    <LiveWork quitting />
  </Confirm>
{/if}

<style>
  main {
    max-width: 520px;
    margin: auto;
  }
</style>
