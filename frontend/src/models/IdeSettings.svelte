<!-- @component What to enter in an editor to use a model through the gateway. The token is copied, but never shown. -->
<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import CopyButton from '../ui/CopyButton.svelte';
  import CopyRow from '../ui/CopyRow.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Problem from '../ui/Problem.svelte';
  import Segmented from '../ui/Segmented.svelte';

  let { alias, onclose }: { alias: string; onclose: () => void } = $props();

  const mask = '••••••••';
  const asked = live(['settings', 'status'], () => api.ModelSettings(alias));
  const settings = $derived(asked.value);
  let ide = $state<'workbuddy' | 'trae'>('workbuddy');
</script>

<Dialog title={t('models.ide.title', { alias })} wide {onclose}>
  <Segmented
    label={t('settings.client')}
    bind:value={ide}
    options={[
      ['workbuddy', 'WorkBuddy'],
      ['trae', 'TRAE'],
    ]}
  />
  <p>{t(`models.ide.${ide}`)}</p>
  <Problem fault={asked.fault} />
  {#if settings && ide === 'workbuddy'}
    <pre class="well">{settings.workbuddy.replace(settings.api_key, mask)}</pre>
    <div class="row"><CopyButton text={settings.workbuddy} label={t('settings.client.copy')} /></div>
  {:else if settings}
    <CopyRow label={t('models.ide.url')} value={settings.base_url} />
    <CopyRow label={t('models.id')} value={settings.model_id} />
    <CopyRow label={t('models.key')} value={settings.api_key} shown={mask} />
  {/if}
  <p class="muted small">{t('models.ide.token')}</p>
  {#snippet buttons()}<button class="button" onclick={onclose}>{t('close')}</button>{/snippet}
</Dialog>
