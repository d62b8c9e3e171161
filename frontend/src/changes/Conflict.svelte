<!-- @component A file that was changed later just where an undo would change it: both changes, one above the other. -->
<script lang="ts">
  import FileDiff from '../actions/FileDiff.svelte';
  import type { UndoConflict } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';

  let { conflict }: { conflict: UndoConflict } = $props();
</script>

{#each ['undo', 'since'] as const as side (side)}
  <h3>{t(`undo.side.${side}`)}</h3>
  <FileDiff file={conflict[side]} diff={conflict[side]} split={false} first />
{/each}
