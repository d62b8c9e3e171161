<script lang="ts">
  import { live } from '../api/live.svelte';
  import { explain, t } from '../i18n/index.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { grantWarning } from './localGrant';
  import ServerFields from './ServerFields.svelte';
  import { complete, formOf, requestOf } from './serverForm';
  import { Trial } from './trial.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const trial = new Trial(() => onclose());
  const followed = live(['servers'], () => trial.follow());
  const waiting = $derived(trial.busy || !!trial.slow);
  let form = $state(formOf());
  const request = () => requestOf(form);

  /** The trial closes the dialog, as its end may come later. */
  async function onsubmit() {
    await trial.add(request);
    return false;
  }
</script>

{#snippet outcome()}
  {const { slow, failed } = $derived(trial)}
  {#if slow}
    <Note tone="neutral">
      {t('servers.slow')}
      {#snippet actions()}
        <button class="button small" onclick={() => trial.keep(slow)}>{t('servers.slow.keep')}</button>
      {/snippet}
    </Note>
    <Problem fault={grantWarning(slow.warnings)} tone="warn" />
  {:else if failed}
    <Note tone="bad">
      {#if failed.error}<strong><Text value={explain(failed.error).message} multiline /></strong>{/if}
      {t('servers.failed')}
      {#snippet actions()}
        <button class="button small" onclick={() => trial.add(request, true)}>
          {t('servers.failed.keep')}
        </button>
      {/snippet}
    </Note>
    {#if failed.log}
      <h3>{t('log')}</h3>
      <pre class="well"><Text value={failed.log.replaceAll('\r\n', '\n').trimEnd()} multiline exact /></pre>
    {/if}
  {/if}
{/snippet}

<FormDialog
  title={t('servers.add.title')}
  verb={t(waiting ? 'servers.starting' : 'servers.add.verb')}
  disabled={waiting || !complete(form)}
  fault={trial.fault ?? followed.fault}
  preview={trial.slow || trial.failed ? outcome : undefined}
  {onsubmit}
  onclose={() => trial.cancel()}
>
  <ServerFields bind:form secretsHelp={t('servers.secrets')} />
  <p class="muted small">{t('servers.local')}</p>
</FormDialog>
