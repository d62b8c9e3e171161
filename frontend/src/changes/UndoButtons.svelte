<!-- @component The ways back from a finished patch or command. -->
<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import Redo2 from '@lucide/svelte/icons/redo-2';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import type { Action } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';
  import { goingBackTo, redoOf, undoOf } from './undoing';

  let { action }: { action: Action } = $props();
</script>

{#if action.backups_pruned}<span class="badge neutral">{t('patch.pruned')}</span>{/if}
{#if action.can_redo}
  <button class="button" onclick={() => (view.undoing = redoOf(action.id))}><Redo2 />{t('redo')}</button>
{/if}
{#if action.can_undo}
  <button class="button" title={t('undo.since.help')} onclick={() => (view.undoing = goingBackTo(action.id))}>
    <History />{t('undo.since')}
  </button>
  <button class="button" onclick={() => (view.undoing = undoOf(action.id, action.kind))}>
    <Undo2 />{t('undo')}
  </button>
{/if}
