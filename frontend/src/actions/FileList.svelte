<script lang="ts">
  import FileHeading from './FileHeading.svelte';
  import type { ChangedFile } from './flags';

  let { files, onpick }: { files: ChangedFile[]; onpick?: (index: number) => void } = $props();
</script>

<ul class="card">
  {#each files as file, i (i)}
    <li>
      {#if onpick}
        <button class="item" onclick={() => onpick(i)}><FileHeading {file} /></button>
      {:else}
        <div class="row"><FileHeading {file} /></div>
      {/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    padding: 4px;
  }
  .row {
    padding: 0 8px;
  }
</style>
