<!-- @component Of a patch that was written: what the operator left out, and what is their text and not the agent's. -->
<script lang="ts">
  import FileDiff from '../actions/FileDiff.svelte';
  import type { Patch } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import Text from '../ui/Text.svelte';

  let { patch }: { patch: Patch } = $props();

  const parts = $derived([
    { title: t('review.wasEdited'), paths: patch.edited, diffs: patch.amendment?.edits },
    { title: t('review.wasLeft'), paths: patch.left?.map(({ path }) => path), diffs: patch.amendment?.left },
  ]);
</script>

{#each parts as { title, paths, diffs } (title)}
  {#if paths}
    <h3>{title}</h3>
    {#each diffs ?? [] as diff (diff.path)}
      <FileDiff file={diff} {diff} split={false} first={false} />
    {:else}
      <p class="mono"><Text value={paths.join(', ')} /></p>
    {/each}
  {/if}
{/each}
