<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import RememberedList from '../commands/RememberedList.svelte';
  import { t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import { draftOf } from './draft.svelte';
  import Form from './Form.svelte';
  import Lines from './Lines.svelte';
  import TextField from './TextField.svelte';

  const sandbox = live([], () => api.Sandbox());
  const draft = draftOf('shell', 'sandbox_read_only');
</script>

{#if sandbox.value?.reason}
  <Problem fault={sandbox.value.reason} tone="warn" />
{:else if sandbox.value}
  <Note tone="good">{t('settings.sandboxWorks')}</Note>
{/if}
<Form {draft}>
  <TextField
    label={t('settings.shell')}
    help={t('settings.shell.help')}
    fault={draft.faultIn('shell')}
    bind:value={draft.values.shell}
  />
  <Lines
    label={t('settings.readOnly')}
    help={t('settings.readOnly.help')}
    example="/opt/sdk"
    fault={draft.faultIn('sandbox_read_only')}
    bind:items={draft.values.sandbox_read_only}
  />
</Form>
<RememberedList />
