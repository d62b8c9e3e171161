<!-- @component The items of a list that say what ending some unfinished actions comes to. -->
<script lang="ts">
  import type { Action } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';

  let { actions }: { actions: Action[] } = $props();

  const running = $derived(actions.filter(({ status }) => status === 'running').length);
  const waiting = $derived(actions.length - running);
</script>

{#if waiting > 0}<li>{t('live.waiting', { n: waiting })}</li>{/if}
{#if running > 0}<li>{t('live.running', { n: running })}</li>{/if}
