<!-- @component What Pending shows while nothing is under review: the next step of the job. -->
<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import { t } from '../i18n/index.svelte';
  import { folder } from '../shell/folder.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import Empty from '../ui/Empty.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import { connecting } from './connecting.svelte';
  import Continue from './Continue.svelte';
  import Invitation from './Invitation.svelte';
  import Progress from './Progress.svelte';
  import Start from './Start.svelte';

  const paired = $derived(bridge.grants.some(({ origin }) => origin === 'paired'));
  const absent = $derived(bridge.absentees);
  /** The folder in which the operator has chosen not to continue. */
  let afresh = $state<string>();
</script>

<Scroll label={t('tab.pending')}>
  <div class="home stack">
    <Problem fault={folder.fault} />
    <Problem fault={connecting.fault} />
    {#if !bridge.connected && absent.length > 0 && afresh !== bridge.root}
      <Continue agents={absent} onafresh={() => (afresh = bridge.root)} />
    {:else if !bridge.connected}
      {#if absent.length > 0}
        <Note>
          {t('continue.afresh.text')}
          {#snippet actions()}
            <button class="button small" onclick={() => (afresh = undefined)}>{t('continue.back')}</button>
          {/snippet}
        </Note>
      {/if}
      <Start />
    {:else if bridge.connection?.state === 'starting' || connecting.busy}
      <Progress />
    {:else if connecting.open}
      <h1>{t('invitation.title')}</h1>
      <Invitation {...connecting.open} />
    {:else}
      <Empty
        icon={CheckCheck}
        title={t('pending.none')}
        text={t(paired ? 'pending.none.paired' : 'pending.none.alone')}
      >
        {#if paired}<button class="button" onclick={() => view.openRun(undefined)}>
            {t('pending.activity')}
          </button>{/if}
        <button class="button" onclick={() => connecting.ask(true)}>{t('pair.more')}</button>
      </Empty>
    {/if}
  </div>
</Scroll>

<style>
  .home {
    justify-content: center;
    max-width: 660px;
    min-height: 92%;
    margin: 0 auto;
    padding: 20px 28px;
  }
</style>
