<!-- @component Adds a model, or edits one, after showing where its data would go. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { Review } from '../api/review.svelte';
  import type { Model, ModelRequest } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import TextField from '../settings/TextField.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Problem from '../ui/Problem.svelte';
  import Segmented from '../ui/Segmented.svelte';

  let { editing, onclose }: { editing?: Model; onclose: () => void } = $props();
  const old = untrack(() => editing);

  const sources = ['none', 'key', 'key_env'] as const;
  let source = $state<(typeof sources)[number]>(old?.keyring ? 'key' : old?.key_env ? 'key_env' : 'none');
  const fields = $state({ alias: old?.alias ?? '', base_url: old?.base_url ?? '', model: old?.model ?? '' });
  const keys = $state({ key: '', key_env: old?.key_env ?? '' });
  let extra = $state(old?.extra ? JSON.stringify(old.extra) : '');
  const keyring = live([], () => (source === 'key' ? api.CheckKeyring() : undefined));

  const keepsKey = $derived(source === 'key' && !!old?.keyring);
  const request = $derived({ ...fields, extra, ...(source !== 'none' && { [source]: keys[source] }) });
  const needed = $derived([
    ...Object.values(fields),
    ...(source === 'none' || keepsKey ? [] : [keys[source]]),
  ]);
  const edit = (to: ModelRequest) => ({ alias: old?.alias ?? '', to, keep_key: to.key !== undefined });
  const review = new Review<ModelRequest, Model>(
    () => request,
    (to) => (old ? api.PreviewModelEdit(edit(to)) : api.PreviewModel(to)),
    (to) => (old ? api.EditModel(edit(to)) : api.AddModel(to)),
  );
  const model = $derived(review.shown);
  const refused = $derived(review.fault?.args?.field ?? '');
  const faultIn = (field: string) => (refused === field ? review.fault : undefined);
</script>

{#snippet preview()}
  <Problem fault={model?.destination} tone={model?.local ? 'accent' : 'warn'} />
  <Problem fault={model?.warning} tone="warn" />
{/snippet}

<FormDialog
  title={old ? t('models.edit.title', { alias: old.alias }) : t('models.add.title')}
  verb={t(model ? (old ? 'save' : 'add') : 'models.where')}
  disabled={review.busy || needed.some((value) => !value.trim())}
  fault={refused in request ? undefined : review.fault}
  preview={model && preview}
  onsubmit={() => review.advance()}
  {onclose}
>
  <TextField
    label={t('models.url')}
    help={t('models.url.help')}
    example="http://localhost:11434/v1"
    first
    fault={faultIn('base_url')}
    bind:value={fields.base_url}
  />
  <div class="columns">
    <TextField
      label={t('models.id')}
      help={t('models.id.help')}
      example="qwen3:8b"
      fault={faultIn('model')}
      bind:value={fields.model}
    />
    <TextField
      label={t('models.alias')}
      help={t('models.alias.help')}
      example="local"
      fault={faultIn('alias')}
      bind:value={fields.alias}
    />
  </div>
  <Segmented
    label={t('models.source')}
    bind:value={source}
    options={sources.map((name) => [name, t(`models.source.${name}`)])}
  />
  {#if source === 'key_env'}
    <TextField
      label={t('models.variable')}
      help={t('models.variable.help')}
      example="PROVIDER_KEY"
      fault={faultIn('key_env')}
      bind:value={keys.key_env}
    />
  {:else if source === 'key' && keyring.fault}
    <Problem fault={keyring.fault} tone="warn">
      {#snippet actions()}
        <button type="button" class="button small" onclick={() => (source = 'key_env')}>
          {t('models.useVariable')}
        </button>
      {/snippet}
    </Problem>
  {:else if source === 'key'}
    <TextField
      label={t('models.key')}
      help={t(keepsKey ? 'models.key.keep' : 'models.key.help')}
      secret
      fault={faultIn('key')}
      bind:value={keys.key}
    />
  {/if}
  <TextField
    label={t('models.extra')}
    help={t('models.extra.help')}
    example={JSON.stringify({ temperature: 0.2 })}
    fault={faultIn('extra')}
    bind:value={extra}
  />
</FormDialog>

<style>
  .columns {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
</style>
