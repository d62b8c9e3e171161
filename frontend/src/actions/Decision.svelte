<!-- @component Approve or deny. An approval names the digest of what is on screen, and is void for any other. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { api } from '../api';
  import type { Attempt } from '../api/attempt.svelte';
  import type { Action } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import { arming } from '../ui/armed.svelte';
  import { commandKey, isShortcut } from '../ui/keys';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import type { Terms } from './kinds';

  interface Props {
    action: Action;
    terms: Terms;
    /** The caller shows its failure, which may come after the action has stopped waiting. */
    attempt: Attempt;
    ondone?: (action: Action) => void;
  }
  let { action, terms, attempt, ondone }: Props = $props();

  const delay = arming();
  const ready = $derived(delay.armed && !attempt.busy);
  const stale = $derived(action.patch?.stale);
  let reason = $state('');
  let reasonField: HTMLInputElement;

  async function approve() {
    const [decided, done] = [action, ondone];
    if (!ready || stale) return;
    await attempt.run(async () => {
      const { status } = await api.Approve({ id: decided.id, digest: decided.digest, ...terms });
      // A failure stays open to be read.
      if (!decided.traits.lasting && ['approved', 'running', 'done'].includes(status)) done?.(decided);
    });
  }

  async function deny(event: SubmitEvent) {
    event.preventDefault();
    const [decided, done] = [action, ondone];
    if (await attempt.run(() => api.Deny({ id: decided.id, reason }))) done?.(decided);
  }

  function shortcut(event: KeyboardEvent) {
    if (!isShortcut(event) || event.repeat) return;
    const command = event.ctrlKey || event.metaKey;
    if (command && event.key === 'Enter') void approve();
    else if (!command && event.key === 'd') reasonField.focus();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window onkeydown={shortcut} />

{#if stale}
  <Note tone="bad">
    <strong><Text value={t('decision.stale', { paths: stale.join(', ') })} /></strong>
    {t('decision.stale.next')}
  </Note>
{:else if action.revision > 0}
  <Note tone="warn">{t('decision.revised')}</Note>
{:else if !action.asked}
  <Note>{t('decision.preview')}</Note>
{/if}
<form class="row" onsubmit={deny}>
  <input
    class="grow"
    aria-label={t('decision.reason')}
    aria-keyshortcuts="d"
    placeholder={t('decision.reason')}
    bind:this={reasonField}
    bind:value={reason}
    onkeydown={(event) => event.key === 'Escape' && reasonField.blur()}
  />
  <button class="button danger" disabled={!ready}>{t('decision.deny')}</button>
  <button
    type="button"
    class="button primary good"
    aria-keyshortcuts="Control+Enter"
    disabled={!ready || !!stale}
    onclick={approve}
  >
    <Check />{t('decision.approve')}<kbd aria-hidden="true">{commandKey} ↵</kbd>
  </button>
</form>

<style>
  .button {
    height: 32px;
    padding: 0 16px;
  }
  input {
    height: 32px;
  }
  kbd {
    margin-left: 2px;
    padding: 1px 5px;
    border-radius: 4px;
    background: #0003;
  }
</style>
