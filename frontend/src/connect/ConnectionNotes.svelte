<!-- @component What is wrong with the connection, or what agents need to be told of it. -->
<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { explain, language, named, t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import CopyButton from '../ui/CopyButton.svelte';
  import Hint from '../ui/Hint.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { connecting } from './connecting.svelte';

  const connection = $derived(bridge.connection);
  const moved = $derived(connection?.address_changed);
  const remedy = $derived(
    /^tunnel\.(bad_token|token_rejected|bad_url)$/.test(connection?.error?.key ?? '') ? 'tunnel' : 'proxy',
  );
  // The line stays until its agents have used it, even if another is invited meanwhile.
  const move = live(['status', 'grants'], () => (bridge.connected ? api.MovePrompt(language()) : undefined));
</script>

{#if connection?.state === 'failed' && connection.error && connection.step}
  {const { message, hint } = $derived(explain(connection.error))}
  <Note tone="bad">
    <strong>{t('connect.failedAt', { step: named('step', connection.step) })}</strong>
    <Text value={message} multiline />
    <Hint value={hint} />
    {#snippet actions()}
      <button class="button small" onclick={() => view.openSettings(remedy)}>{t(`${remedy}.open`)}</button>
      <button class="button small" onclick={() => (view.guide = 'trouble')}>{t('guide.trouble')}</button>
    {/snippet}
  </Note>
{:else}
  <Problem fault={connection?.error} tone={bridge.connected ? 'warn' : 'bad'} />
{/if}
<Problem fault={connection?.warning} tone="warn" />

{#if move.value}
  {const line = $derived(move.value)}
  <Note tone="warn">
    <strong>{t('moved')}</strong>
    {t(connecting.copiedMove === line ? 'moved.copied' : 'moved.text')}
    <p class="mono small"><Text value={line} /></p>
    {#snippet actions()}<CopyButton text={line} label={t('moved.copy')} />{/snippet}
  </Note>
{/if}
{#if moved && (connection?.connectors_lost || move.value === '')}
  <Note tone="warn">
    <strong>{t('newPrompt')}</strong>
    {t(connection?.connectors_lost ? 'moved.connectors' : 'newPrompt.text')}
    {#snippet actions()}
      <button
        class="button small"
        disabled={connection?.state !== 'online'}
        onclick={() => connecting.ask(true)}
      >
        {t('newPrompt.make')}
      </button>
    {/snippet}
  </Note>
{/if}
