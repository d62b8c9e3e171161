<!-- @component The fields of a server, to add it or to edit it. -->
<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import TextField from '../settings/TextField.svelte';
  import Choices from '../ui/Choices.svelte';
  import type { ServerForm } from './serverForm';
  import TierChoice from './TierChoice.svelte';
  import Veiled from './Veiled.svelte';

  let { form = $bindable(), secretsHelp }: { form: ServerForm; secretsHelp: string } = $props();
</script>

<TextField label={t('name')} help={t('servers.name.help')} example="memory" first bind:value={form.name} />
<Choices
  label={t('settings.transport')}
  columns={2}
  bind:value={form.transport}
  options={[
    { value: 'stdio', title: t('servers.stdio'), text: t('servers.stdio.help') },
    { value: 'http', title: t('servers.http'), text: t('servers.http.help') },
  ]}
/>
{#if form.transport === 'stdio'}
  <div class="columns">
    <TextField label={t('program')} help={t('program.help')} example="npx" bind:value={form.program} />
    <TextField label={t('servers.cwd')} help={t('servers.cwd.help')} bind:value={form.cwd} />
  </div>
  <TextField label={t('arguments')} help={t('servers.args.help')} rows={2} bind:value={form.args} />
  <Veiled>
    <TextField
      label={t('servers.env')}
      help={secretsHelp}
      example="API_KEY=…"
      rows={2}
      bind:value={form.env}
    />
  </Veiled>
{:else}
  <TextField label={t('servers.url')} example="https://example.com/mcp" bind:value={form.url} />
  <Veiled>
    <TextField
      label={t('servers.headers')}
      help={secretsHelp}
      example="Authorization: Bearer …"
      rows={2}
      bind:value={form.headers}
    />
  </Veiled>
  <label class="row"><input type="checkbox" bind:checked={form.sse} />{t('servers.sse')}</label>
{/if}
<TierChoice bind:tier={form.tier} />

<style>
  .columns {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
</style>
