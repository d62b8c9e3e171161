<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import type { ServerRequest } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Note from '../ui/Note.svelte';
  import { warnOfGrant } from './localGrant';
  import ServerFields from './ServerFields.svelte';
  import { complete, formOf, requestOf } from './serverForm';

  let { saved, onclose }: { saved: ServerRequest; onclose: () => void } = $props();

  const attempt = new Attempt();
  let form = $state(untrack(() => formOf(saved)));
  const changed = $derived(JSON.stringify(form) !== JSON.stringify(formOf(saved)));

  const onsubmit = () =>
    attempt.run(() => api.EditServer({ name: saved.name, to: requestOf(form, saved) }).then(warnOfGrant));
</script>

<FormDialog
  title={t('servers.edit.title', { name: saved.name })}
  verb={t(attempt.busy ? 'servers.starting' : 'servers.edit.verb')}
  disabled={!changed || !complete(form)}
  fault={attempt.fault}
  {onsubmit}
  {onclose}
>
  <Note tone="warn">{t('servers.edit.effect')}</Note>
  <ServerFields bind:form secretsHelp={t('servers.edit.secrets')} />
</FormDialog>
