<script lang="ts">
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import type { FederationStatus, ServerRequest } from '../api/types.gen';
  import { commandLine } from '../code/commandLine';
  import ScopeBadge from '../connect/ScopeBadge.svelte';
  import { toneOf } from '../events/describe';
  import { named, t } from '../i18n/index.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Log from '../ui/Log.svelte';
  import Problem from '../ui/Problem.svelte';
  import Remove from '../ui/Remove.svelte';
  import Warnings from '../ui/Warnings.svelte';
  import EditServer from './EditServer.svelte';
  import { warnOfGrant } from './localGrant';
  import OldMark from './OldMark.svelte';
  import ToolRow from './ToolRow.svelte';

  let { server }: { server: FederationStatus } = $props();

  const attempt = new Attempt();
  let saved = $state.raw<ServerRequest>();
  const edit = () => attempt.run(async () => (saved = await api.ServerSettings(server.name)));
  const tools = $derived(server.tools ?? []);
  const allowed = $derived(tools.filter((tool) => tool.always_allow).length);
</script>

<Card name={server.name}>
  {#snippet badges()}
    <span class="badge {toneOf(server.state)}">{named('child', server.state)}</span>
    <ScopeBadge tier={server.tier} />
  {/snippet}
  {#snippet buttons()}
    <button
      class="button small"
      disabled={attempt.busy}
      onclick={() => attempt.run(() => api.RestartServer(server.name).then(warnOfGrant))}
    >
      {t('servers.restart')}
    </button>
    <button class="button small" disabled={attempt.busy} onclick={edit}>{t('edit')}</button>
    <Remove name={server.name} effect={t('servers.remove')} onremove={() => api.RemoveServer(server.name)} />
  {/snippet}
  <Facts
    facts={[
      [t('program'), commandLine(server.command), true],
      [t('servers.cwd'), server.cwd, true],
      [t('servers.env'), server.env?.join(', '), true],
      [t('servers.url'), server.url, true],
      [t('servers.headers'), server.headers?.join(', '), true],
      [t('servers.protocol'), server.protocol],
    ]}
  />
  <Problem fault={attempt.fault ?? server.error} />
  <Warnings faults={server.warnings} />
  {#each server.unlisted ?? [] as mark (mark.tool)}
    <OldMark server={server.name} {mark} text={t('servers.unlisted', { tool: mark.tool })} />
  {/each}
  <Log text={server.log} />
  {#if tools.length > 0}
    <details>
      <summary>
        {t('servers.tools', { n: tools.length })}
        {#if allowed > 0}<span class="badge warn">{t('servers.allowed', { n: allowed })}</span>{/if}
        {#if tools.some(({ lapsed }) => lapsed)}<span class="badge bad">{t('servers.changed')}</span>{/if}
      </summary>
      <p class="muted small marks">{t('servers.marks')}</p>
      {#each tools as tool (tool.full_name)}<ToolRow {tool} />{/each}
    </details>
  {:else if server.state !== 'failed' && server.state !== 'starting'}
    <p class="muted">{t('servers.noTools')}</p>
  {/if}
</Card>

{#if saved}<EditServer {saved} onclose={() => (saved = undefined)} />{/if}

<style>
  .marks {
    margin: 6px 0 8px;
  }
</style>
