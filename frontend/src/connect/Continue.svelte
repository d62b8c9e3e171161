<!-- @component Offers to let back in the agents that were paired when this folder was last closed. -->
<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import X from '@lucide/svelte/icons/x';
  import { api } from '../api';
  import type { Absentee } from '../api/types.gen';
  import { nameOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Text from '../ui/Text.svelte';
  import { toasts } from '../ui/toasts.svelte';
  import { connecting } from './connecting.svelte';
  import Interrupted from './Interrupted.svelte';
  import ScopeBadge from './ScopeBadge.svelte';

  let { agents, onafresh }: { agents: Absentee[]; onafresh: () => void } = $props();

  function next({ moves, connector }: Absentee) {
    if (!moves) return t('continue.same');
    return t(connector ? 'continue.connector' : 'continue.moves');
  }
</script>

<div class="stack tight">
  <h1>{t('continue.title')}</h1>
  <p class="muted">{t('continue.text')}</p>
  <p class="mono small break muted"><Text value={bridge.root ?? ''} exact /></p>
</div>
<ul class="stack">
  {#each agents as agent (agent.id)}
    <li class="card row">
      <span class="art"><Bot /></span>
      <div class="grow">
        <div class="row">
          <strong class="clip"><Text value={nameOf(agent)} /></strong>
          <ScopeBadge tier={agent.tier} commands={agent.commands} />
        </div>
        <p class="muted small">
          {t('continue.since', { time: when(agent.since) })}
          {#if agent.expires}· {t('grants.expires', { time: when(agent.expires) })}{/if}
          · {next(agent)}
        </p>
      </div>
      <IconButton
        icon={X}
        label={t('continue.drop', { name: nameOf(agent) })}
        onclick={() => toasts.watch(api.Revoke(agent.id))}
      />
    </li>
  {/each}
</ul>
<Interrupted {agents} />
<div class="row wrap">
  <button
    class="button primary"
    disabled={bridge.status?.stopped || connecting.busy}
    onclick={() => void connecting.readmit()}
  >
    {t('continue')}
  </button>
  <span class="grow"></span>
  <button class="link small" onclick={onafresh}>{t('continue.afresh')}</button>
</div>

<style>
  ul {
    margin: 6px 0;
  }
  .card {
    padding: 10px 12px;
  }
  .art {
    display: grid;
    margin-right: 4px;
    color: var(--muted);
  }
</style>
