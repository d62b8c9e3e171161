<!-- @component Whatever the operator must know on every screen. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { SvelteSet } from 'svelte/reactivity';
  import { api } from '../api';
  import type { Fault } from '../api/fault';
  import ConnectionNotes from '../connect/ConnectionNotes.svelte';
  import { nameOf } from '../grants/name';
  import { explain, t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import Countdown from '../ui/Countdown.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { toasts } from '../ui/toasts.svelte';

  let { unwatched }: { unwatched?: Fault } = $props();

  const dismissed = new SvelteSet<string>();
  const notices = $derived(bridge.status?.notices?.filter(({ message }) => !dismissed.has(message)) ?? []);
  const unattended = $derived(bridge.status?.unattended);
  const covered = $derived(bridge.grants.filter(({ id }) => unattended?.grants?.includes(id)));
</script>

<div class="banners">
  <Problem fault={bridge.fault} />
  {#if !bridge.lost}<ConnectionNotes />{/if}

  {#if unwatched && !bridge.fault}
    <Note tone="warn">
      <strong>{t('unwatched')}</strong>
      <Text value={explain(unwatched).message} />
    </Note>
  {/if}

  {#if !bridge.status?.may_widen}<Note>{t('watchOnly')}</Note>{/if}

  {#if bridge.status?.stopped}
    <Note tone="bad">
      <strong>{t('stopped')}</strong>
      {t('stopped.text')}
      {#snippet actions()}
        <button class="button small" onclick={() => toasts.watch(api.Resume())}>{t('resume')}</button>
      {/snippet}
    </Note>
  {/if}

  {#if unattended?.on && !bridge.lost}
    <Note tone="warn">
      <strong>{t('unattended.banner', { names: covered.map(nameOf).join(', ') })}</strong>
      {#if unattended.until}
        {t('unattended.left')} <Countdown until={unattended.until} />
      {:else}
        {t('unattended.noLimit')}
      {/if}
      {#snippet actions()}
        <button class="button small" onclick={() => toasts.watch(api.UnattendedOff())}>
          {t('unattended.turnOff')}
        </button>
      {/snippet}
    </Note>
  {/if}

  {#each notices as notice, i (i)}
    <Problem fault={notice} tone="warn">
      {#snippet actions()}
        <IconButton icon={X} label={t('dismiss')} onclick={() => dismissed.add(notice.message)} />
      {/snippet}
    </Problem>
  {/each}
</div>

<style>
  .banners {
    max-height: 30vh;
    overflow: auto;
  }
  .banners > :global(.note) {
    padding-left: 18px;
    border-bottom: 1px solid var(--line);
    border-radius: 0;
  }
</style>
