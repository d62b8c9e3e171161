<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { t } from '../i18n/index.svelte';
  import { folder } from '../shell/folder.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import Text from '../ui/Text.svelte';
  import { connecting } from './connecting.svelte';
  import ScopePicker from './ScopePicker.svelte';
  import Step from './Step.svelte';
  import TaskBox from './TaskBox.svelte';

  const later = $derived(bridge.root ? 'next' : 'ahead');
</script>

<div class="stack tight intro">
  <h1>{t('start.title')}</h1>
  <p class="muted">
    {t('start.text')}
    <button class="link" onclick={() => (view.guide = 'start')}>{t('guide.first')}</button>
  </p>
</div>
<ol>
  <Step number={1} title={t('start.folder')} stage={bridge.root ? 'done' : 'next'}>
    <div class="row">
      {#if bridge.root}
        <span class="mono grow break"><Text value={bridge.root} exact /></span>
        <button class="button" disabled={folder.busy} onclick={() => folder.pick()}>
          {t('folder.change')}
        </button>
      {:else}
        <button class="button primary" disabled={folder.busy} onclick={() => folder.pick()}>
          <FolderOpen />{t('folder.pick')}
        </button>
        <button class="button" disabled={folder.busy} onclick={() => folder.openSample()}>
          {t('folder.sample')}
        </button>
      {/if}
    </div>
  </Step>
  <Step number={2} title={t('start.tier')} stage={later}>
    <ScopePicker bind:tier={connecting.tier} bind:commands={connecting.commands} />
  </Step>
  <Step number={3} title={t('start.connect')} stage={later}>
    <TaskBox />
    <div class="row wrap">
      <button
        class="button primary"
        disabled={!bridge.root || bridge.status?.stopped || connecting.busy}
        onclick={() => connecting.ask(false)}
      >
        {t('connect')}
      </button>
      <span class="grow"></span>
      <button class="link small" onclick={() => view.openSettings('clients')}>{t('start.local')}</button>
    </div>
  </Step>
</ol>

<style>
  .intro {
    margin-bottom: 10px;
  }
</style>
