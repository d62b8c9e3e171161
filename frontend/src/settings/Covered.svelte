<!-- @component Each pattern of a list, with how many of this folder's files it covers now. -->
<script lang="ts">
  import type { WorkspaceCovered } from '../api/types.gen';
  import { explain, t } from '../i18n/index.svelte';
  import Text from '../ui/Text.svelte';

  interface Props {
    /** Each has its row at once, so that nothing moves under the pointer when the counts arrive. */
    patterns: string[];
    counts: WorkspaceCovered[];
    partial?: boolean;
    exempt: boolean;
  }
  let { patterns, counts, partial, exempt }: Props = $props();

  function count(n: number) {
    if (partial) return t('covers.atLeast', { n });
    return t(
      n === 0 ? `covers.${exempt ? 'freesNone' : 'none'}` : exempt ? 'covers.frees' : 'covers.protects',
      { n },
    );
  }
</script>

{#if patterns.length > 0}
  <ul class="small">
    {#each patterns as pattern, i (i)}
      {const { files, error }: Partial<WorkspaceCovered> = $derived(
        counts.find((counted) => counted.pattern === pattern) ?? {},
      )}
      <li class="row">
        <span class="mono grow clip"><Text value={pattern} exact /></span>
        {#if error}
          <span class="bad toned"><Text value={explain(error).message} /></span>
        {:else if files !== undefined}
          <span class={['badge', { warn: files === 0 && !partial }]}>{count(files)}</span>
        {/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    margin-top: -8px;
  }
  li {
    min-height: 26px;
    padding: 0 2px 0 10px;
  }
</style>
