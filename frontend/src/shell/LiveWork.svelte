<!-- @component What closing the workspace, or the whole program, would end. -->
<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import Cancelled from './Cancelled.svelte';

  let { quitting = false }: { quitting?: boolean } = $props();

  const driven = $derived(bridge.grants.filter(({ origin }) => origin === 'driven').length);
</script>

<ul class="bulleted">
  {#if bridge.connected}<li>{t('live.connection')}</li>{/if}
  <Cancelled actions={bridge.actions} />
  {#if driven > 0}<li>{t('live.driven', { n: driven })}</li>{/if}
  {#if bridge.tasks > driven}<li>{t('live.taken', { n: bridge.tasks - driven })}</li>{/if}
  {#if quitting && bridge.relaying > 0}<li>{t('live.relaying', { n: bridge.relaying })}</li>{/if}
</ul>
<p class="muted">{t('live.kept')}</p>
