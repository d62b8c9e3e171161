<!-- @component All that calls for care in a patch, besides its warnings. -->
<script lang="ts">
  import Notes from '../actions/Notes.svelte';
  import type { Action, Patch } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import { hidesUnwarned } from './decide';

  let { action, patch }: { action: Action; patch: Patch } = $props();
</script>

{#if patch.sensitive}<Note tone="warn">{t('patch.sensitive')}</Note>{/if}
{#if hidesUnwarned(action)}<Note tone="warn">{t('patch.hidden')}</Note>{/if}
<Notes of={patch} grave="warn" />
