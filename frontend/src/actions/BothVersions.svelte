<!-- @component After a crash that left a patch unsure: a file as the patch would have left it, and as it is. -->
<script lang="ts">
  import type { ChangeDiff } from '../api/types.gen';
  import DiffView from '../code/DiffView.svelte';
  import Path from '../files/Path.svelte';
  import { t } from '../i18n/index.svelte';
  import CopyButton from '../ui/CopyButton.svelte';
  import Note from '../ui/Note.svelte';

  let { file }: { file: ChangeDiff } = $props();
</script>

<Note tone="warn"><strong><Path path={file.path} /></strong><br />{t('versions.differ')}</Note>
<div class="card">
  <div class="sides">
    <div class="row">
      <strong class="grow">{t('versions.patch')}</strong>
      {#if file.texts}<CopyButton text={file.texts.before} />{/if}
    </div>
    <strong>{t('versions.current')}</strong>
  </div>
  <DiffView path={file.path} hunks={file.hunks ?? []} texts={file.texts} split eager />
</div>

<style>
  .card {
    overflow: hidden;
  }
  .sides {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: center;
    gap: 24px;
    padding: 5px 12px;
    border-bottom: 1px solid var(--line);
    background: var(--pane);
  }
</style>
