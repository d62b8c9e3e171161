<!-- @component An open code, in the form that each kind of agent takes it. -->
<script lang="ts">
  import type { Invitation } from '../api/types.gen';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import CopyButton from '../ui/CopyButton.svelte';
  import CopyByHand from '../ui/CopyByHand.svelte';
  import CopyRow from '../ui/CopyRow.svelte';
  import Note from '../ui/Note.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import { connecting } from './connecting.svelte';

  let { invitation, copied }: { invitation: Invitation; copied?: boolean } = $props();

  let door = $state<'prompt' | 'connector'>('prompt');

  const oncopy = () => connecting.noteOtherCopy();

  function setUpTunnel() {
    connecting.overlaid = false;
    view.openSettings('tunnel');
  }
</script>

<p class="lead muted">{t('invitation.text', { time: when(invitation.expires) })}</p>

{#if bridge.connection?.via === 'external'}
  <CopyRow label={t('invitation.listen')} value={invitation.listen_url} {oncopy} />
{/if}

<Segmented
  label={t('invitation.for')}
  bind:value={door}
  options={[
    ['prompt', t('invitation.shell')],
    ['connector', t('invitation.connector')],
  ]}
/>

<div class="stack door">
  {#if door === 'connector'}
    <p>{t('connector.text')}</p>
    <CopyRow label={t('connector.url')} value={invitation.connector_url} {oncopy} />
    <CopyRow label={t('connector.code')} value={invitation.code} {oncopy} />
    {#if bridge.connection?.via === 'quick'}
      <p class="muted">
        {t('connector.named')}
        <button class="link" onclick={setUpTunnel}>{t('connector.setUp')}</button>
      </p>
    {/if}
  {:else if copied === false}
    <CopyByHand text={invitation.prompt} />
    <div><CopyButton text={invitation.prompt} label={t('invitation.copy')} /></div>
  {:else}
    <Note tone="good">
      <strong>{t(copied ? 'invitation.copied' : 'invitation.ready')}</strong>
      {t('invitation.paste')}
      {#snippet actions()}<CopyButton text={invitation.prompt} label={t('invitation.copy')} />{/snippet}
    </Note>
    <textarea
      class="mono well muted"
      rows="11"
      readonly
      aria-label={t('invitation.prompt')}
      value={invitation.prompt}></textarea>
  {/if}
</div>

<style>
  .lead {
    margin-top: -4px;
  }
  .door {
    min-height: 290px;
  }
</style>
