<script lang="ts">
  import RememberChoice from '../commands/RememberChoice.svelte';
  import SandboxServers from '../commands/SandboxServers.svelte';
  import { t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import Changes from './Changes.svelte';
  import Exact from './Exact.svelte';
  import type { BodyProps } from './kinds';

  let { action, terms, onterms }: BodyProps = $props();

  const command = $derived(action.command);
  const ran = $derived(action.status === 'running' || action.exit_code !== undefined);
</script>

{#if command}
  <Exact text={command.command} />
  <div class="row wrap">
    <span class="muted">{t('command.folder')}</span>
    {#if command.cwd === '' || command.cwd === '.'}
      {t('command.root')}
    {:else}
      <span class="mono break"><Text value={command.cwd} exact /></span>
    {/if}
    <span class="grow"></span>
    <span class="badge neutral">
      {command.terminal ? t('command.terminal') : t('command.limit', { n: command.timeout_seconds })}
    </span>
    <span class="badge {command.sandboxed ? 'good' : 'warn'}">
      {t(command.sandboxed ? 'command.sandboxed' : 'command.unconfined')}
    </span>
  </div>
{/if}

{#if action.status === 'pending'}
  {#if command?.mode === 'sandbox'}
    <!-- It can't be remembered: sandboxed commands could rewrite what it runs. -->
    <Note tone="warn">{t('command.escape')}</Note>
  {:else}
    <Note tone="warn">{t('command.reach')}</Note>
    <RememberChoice {terms} {onterms} />
  {/if}
{/if}

{#if action.status === 'running' && command?.sandboxed}<SandboxServers grant={action.owner_id} />{/if}

<!-- While it runs, its output is what a person watches, and a growing diff must not push that down. -->
{#if action.status !== 'running'}<Changes result={command?.result} diffs={action.diffs} />{/if}

{#if ran}
  <div class="row">
    <h3>{t('command.output')}</h3>
    {#if action.exit_code !== undefined}
      <span class="badge {action.exit_code ? 'warn' : 'good'}">
        {t('command.exit', { code: `${action.exit_code}` })}
      </span>
    {/if}
  </div>
  {#await import('../code/Terminal.svelte') then { default: Terminal }}<Terminal
      id={action.id}
      fixed={command?.terminal}
    />{/await}
{/if}

{#if action.status === 'running'}<Changes diffs={action.diffs} />{/if}
