<!-- @component A file's text, read-only, with line numbers and syntax colours. -->
<script lang="ts">
  import type { Hidden } from '../api/types.gen';
  import Blocks from './Blocks.svelte';
  import { syntaxOf } from './colours.svelte';
  import { fill, splitLines } from './diff';
  import LineText from './LineText.svelte';
  import type { Mark } from './spans';

  let { path, text, secrets = [] }: { path: string; text: string; secrets?: Hidden[] } = $props();

  const marks = $derived.by(() => {
    const byLine: Record<number, Mark[]> = {};
    for (const { line, from, to } of secrets) (byLine[line] ??= []).push({ from, to, style: 'secret' });
    return byLine;
  });
  const lines = $derived(fill({ before: 1, after: 1, count: Infinity }, splitLines(text)));
  const syntax = syntaxOf(
    () => path,
    () => text,
  );
</script>

<div class="code" style:--gutter="{String(lines.length).length + 3}ch">
  <Blocks items={lines} eager>
    {#snippet row(line)}
      <div class="line">
        <span data-label={line.before}></span><span class="sign"></span>
        <LineText {line} colours={syntax.colours} marks={marks[line.before ?? 0]} />
      </div>
    {/snippet}
  </Blocks>
</div>
