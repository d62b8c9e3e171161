<!-- @component A changed file: its path, all that is unusual about its fate, and its counts. -->
<script lang="ts">
  import Path from '../files/Path.svelte';
  import Counts from './Counts.svelte';
  import { flags, type ChangedFile } from './flags';

  let { file }: { file: ChangedFile } = $props();
</script>

<span class="heading row wrap grow">
  <span class="break">
    {#if file.old_path}<Path path={file.old_path} /><span class="arrow muted">→</span>{/if}<Path
      path={file.path}
    />
  </span>
  {#each flags(file) as { tone, label } (label)}<span class="badge {tone}">{label}</span>{/each}
</span>
<Counts added={file.added} removed={file.removed} />

<style>
  .arrow {
    margin: 0 6px;
  }
  .heading {
    gap: 2px 8px;
    padding: 4px 0;
  }
</style>
