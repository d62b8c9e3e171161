<!-- @component Says plainly what a connection or another code exposes, before there is one. -->
<script lang="ts">
  import Cloud from '@lucide/svelte/icons/cloud';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Trophy from '@lucide/svelte/icons/trophy';
  import { api } from '../api';
  import { plain } from '../code/hidden';
  import { minutes } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';
  import { folder } from '../shell/folder.svelte';
  import { bridge } from '../state/bridge.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import Note from '../ui/Note.svelte';
  import { connecting } from './connecting.svelte';
  import Predecessor from './Predecessor.svelte';
  import { rank } from './scope';
  import ScopePicker from './ScopePicker.svelte';
  import Survey from './Survey.svelte';
  import TaskBox from './TaskBox.svelte';

  const name = $derived(plain(bridge.status?.workspace?.name ?? ''));
  const external = $derived(
    (bridge.connected ? bridge.connection?.via : bridge.settings?.tunnel.via) === 'external',
  );
  const exec = $derived(connecting.tier === 'exec');
  const servers = $derived(
    Object.entries(bridge.settings?.servers ?? {})
      .filter(([, server]) => rank(server.tier) <= rank(connecting.tier) || server.read_only)
      .map(([server]) => server),
  );
  const close = () => (connecting.asking = undefined);

  function trySample() {
    close();
    folder.openSample();
  }
</script>

{#if connecting.asking}
  <Confirm
    title={t(bridge.connected ? 'pair.ask' : 'exposure.ask', { name })}
    verb={t(bridge.connected ? 'pair.verb' : 'exposure.verb')}
    danger={exec && connecting.commands === 'open'}
    wide={connecting.asking.choose}
    onconfirm={() => void connecting.invite()}
    onclose={close}
  >
    {#if connecting.asking.choose}
      <ScopePicker bind:tier={connecting.tier} bind:commands={connecting.commands} />
      <TaskBox />
    {/if}
    {#if !bridge.connected}
      <ul class="stack">
        <li>
          <FolderOpen />
          <p><strong>{t('exposure.read')}</strong> {t('exposure.read.text')}</p>
        </li>
        <Survey unconfined={exec && connecting.commands !== 'sandbox'} />
        <li>
          <Cloud />
          <p>
            <strong>{t(external ? 'exposure.external' : 'exposure.cloudflare')}</strong>
            {t(external ? 'exposure.external.text' : 'exposure.cloudflare.text')}
          </p>
        </li>
        <li>
          <Trophy />
          <p>
            <strong>{t('exposure.arena')}</strong>
            {t('exposure.arena.text')}
            {#await api.IsSampleOpen() then open}
              {#if !open}<button class="link" onclick={trySample}>{t('folder.sample')}</button>{/if}
            {/await}
          </p>
        </li>
      </ul>
    {/if}
    {#if !connecting.asking.choose}
      <Note tone={!exec ? 'accent' : connecting.commands === 'open' ? 'bad' : 'warn'}>
        <strong>
          {named('tier', connecting.tier)}{exec ? ` · ${named('mode', connecting.commands)}` : ''}
        </strong><br />
        {named(exec ? `mode.${connecting.commands}` : `tier.${connecting.tier}`, 'reach')}
      </Note>
    {/if}
    {#if bridge.absentees.length > 0}<Note>{t('continue.afresh.text')}</Note>{/if}
    {#if servers.length > 0}<Note tone="warn">
        {t('exposure.servers', { names: servers.join(', ') })}
      </Note>{/if}
    <label class="row">
      {t('pair.lasts')}
      <select bind:value={connecting.minutes}>
        <option value={0}>{t('pair.untilEnd')}</option>
        {#each [15, 60, 480] as n (n)}<option value={n}>{minutes(n)}</option>{/each}
      </select>
    </label>
    <Predecessor bind:value={connecting.predecessor} />
  </Confirm>
{/if}

<style>
  li {
    display: flex;
    gap: 12px;
  }
  li :global(.lucide) {
    width: 18px;
    height: 18px;
    margin-top: 1px;
    color: var(--muted);
  }
</style>
