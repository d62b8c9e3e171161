<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Laptop from '@lucide/svelte/icons/laptop';
  import Ticket from '@lucide/svelte/icons/ticket';
  import { api } from '../api';
  import { connecting } from '../connect/connecting.svelte';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import EndButton from '../shell/EndButton.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import Empty from '../ui/Empty.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import Access from './Access.svelte';
  import { nameOf } from './name';

  const codes = $derived(bridge.codes);
  const remote = $derived(bridge.grants.filter(({ origin }) => origin !== 'local'));
  const expiry = (time?: string) => (time ? t('grants.expires', { time: when(time) }) : t('grants.lasting'));
</script>

{#snippet revoke(id: string, name: string)}
  <EndButton
    class="button small danger"
    verb={t('revoke')}
    question={t('revoke.ask', { name })}
    cancels={bridge.actions.filter(({ owner_id }) => owner_id === id)}
    onend={() => api.Revoke(id)}
  />
{/snippet}

{#if bridge.root}
  <div class="toolbar">
    <h2 class="grow">{t('grants.title')}</h2>
    <button class="button" disabled={bridge.status?.stopped} onclick={() => connecting.ask(true)}>
      {t(bridge.connected ? 'pair.more' : 'connect.more')}
    </button>
    <EndButton
      class="button danger"
      disabled={remote.length + codes.length === 0}
      verb={t('revoke.all')}
      question={t('revoke.all.ask')}
      cancels={bridge.actions}
      onend={api.RevokeAll}
    />
  </div>
  <Scroll label={t('tab.grants')}>
    <div class="stack padded">
      {#each bridge.grants as grant (grant.id)}
        {const local = $derived(grant.origin === 'local')}
        {const used = $derived(
          grant.last_use ? t('grants.used', { time: when(grant.last_use) }) : t('grants.unused'),
        )}
        <Access
          icon={local ? Laptop : Bot}
          name={nameOf(grant)}
          scope={grant}
          text="{used} · {expiry(grant.expires)}"
        >
          {#if grant.last_use}
            <button class="button small" onclick={() => view.openRun(grant.id)}>
              {t('grants.activity')}
            </button>
          {/if}
          {#if local}
            <button class="button small" onclick={() => view.openSettings('clients')}>
              {t('grants.configure')}
            </button>
          {:else}
            {#if grant.origin === 'paired'}
              <button class="button small" onclick={() => connecting.handOver(grant)}>
                {t('successor.start')}
              </button>
            {/if}
            {@render revoke(grant.id, nameOf(grant))}
          {/if}
        </Access>
      {/each}
      {#if remote.length === 0}<p class="muted">{t('grants.none')}</p>{/if}

      <h3>{t('codes.title')}</h3>
      {#each codes as code (code.id)}
        <Access
          icon={Ticket}
          name={t('codes.one')}
          scope={code}
          text="{t('grants.unused')} · {expiry(code.expires)}"
        >
          {@render revoke(code.id, t('codes.one'))}
        </Access>
      {:else}
        <p class="muted">{t('codes.none')}</p>
      {/each}
    </div>
  </Scroll>
{:else}
  <Empty icon={KeyRound} title={t('grants.noFolder')} text={t('grants.noFolder.next')} />
{/if}

<style>
  h3 {
    margin-top: 12px;
  }
</style>
