<!--
@component
One file's diff. Every changed line comes from the backend's hunks, which an approval is bound to.
The two texts only add colours, and the unchanged lines between hunks.
-->
<script lang="ts">
  import UnfoldVertical from '@lucide/svelte/icons/unfold-vertical';
  import type { ChangeHunk } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import { bringIntoView } from '../review/focus';
  import HunkEditor from '../review/HunkEditor.svelte';
  import HunkHead from '../review/HunkHead.svelte';
  import { anchorOf } from '../review/hunks';
  import type { PatchReview } from '../review/patchReview.svelte';
  import UnderLine from '../review/UnderLine.svelte';
  import { isShortcut } from '../ui/keys';
  import Blocks from './Blocks.svelte';
  import { syntaxOf } from './colours.svelte';
  import { layOut, numberLines, splitLines, type Framing, type Gap, type Line, type Row } from './diff';
  import LineText from './LineText.svelte';

  interface Props {
    path: string;
    hunks: ChangeHunk[];
    texts?: { before: string; after: string };
    split?: boolean;
    /** Draw the first lines at once, without waiting to learn whether they are in view. */
    eager?: boolean;
    /** Lets its hunks be ticked and edited and its lines commented on, and shows what is said of them. */
    review?: PatchReview;
  }
  let { path, hunks, texts, split = false, eager = false, review }: Props = $props();

  const step = 20;
  const signs = { same: '', added: '+', removed: '−' };

  const diff = $derived(numberLines(hunks));
  const beforeText = $derived(texts?.before); // the same text again is not split again
  const source = $derived(splitLines(beforeText ?? ''));
  const digits = $derived(String(Math.max(diff.rest.before, diff.rest.after, source.length)).length);
  const before = syntaxOf(
    () => path,
    () => texts?.before,
  );
  const after = syntaxOf(
    () => path,
    () => texts?.after,
  );
  /** How many lines each gap shows beside its hunks, by its first line. */
  const opened = $state<Record<number, number>>({});

  const file = $derived(review?.fileAt(path));
  const cursor = $derived(file && review?.cursor?.file === file ? review.cursor : undefined);
  const isAtCursor = (line?: Line) =>
    !!line && !!cursor?.line && line.before === cursor.line.before && line.after === cursor.line.after;
  const isSkipped = (line?: Line) =>
    !!file && line?.hunk !== undefined && !!review?.open && !review.takes(file, file.hunks[line.hunk]);

  /** Under review a hunk has a bar. An editor stands for its new side, but for the lines of which something is said. */
  const frame: Framing = (index, lines, rowsOf) => {
    const hunk = file?.hunks[index];
    if (!review?.open || !file || !hunk) return rowsOf(lines);
    if (!review.editing(hunk)) return [{ head: index }, ...rowsOf(lines)];
    const stays = (line: Line) => line.kind === 'removed' || anchorOf(file, line) in review.draft.comments;
    return [{ head: index }, ...rowsOf(lines.filter(stays)), { editor: index }];
  };
  const rows = $derived(layOut(diff, source, opened, split, frame));

  const pinned = $derived.by(() => {
    if (!cursor?.hunk) return [];
    const index = cursor.file.hunks.indexOf(cursor.hunk);
    const holds = (row: Row) =>
      'line' in row
        ? isAtCursor(row.line)
        : 'pair' in row
          ? row.pair.some(isAtCursor)
          : 'head' in row
            ? row.head === index
            : 'editor' in row && row.editor === index;
    return rows.flatMap((row, i) => (holds(row) ? i : []));
  });

  const unfold = (gap: Pick<Gap, 'before'>) => (opened[gap.before] = (opened[gap.before] ?? 0) + step);

  /** O shows more of the lines above and below the cursor's hunk. */
  function shortcut(event: KeyboardEvent) {
    if (event.key !== 'o' || !cursor?.hunk || !texts || !isShortcut(event) || event.ctrlKey || event.metaKey)
      return;
    const index = cursor.file.hunks.indexOf(cursor.hunk);
    for (const i of [index, index + 1]) unfold(diff.hunks[i]?.gap ?? diff.rest);
  }
</script>

<svelte:window onkeydown={shortcut} />

{#snippet under(line: Line | undefined)}
  {#if review && file && line}<UnderLine {review} {file} {line} />{/if}
{/snippet}

{#snippet text(line: Line)}
  {#if review?.open && file}
    <!-- The keyboard has C for this, so that Tab need not pass every line. -->
    <button
      class="sign"
      data-label={signs[line.kind]}
      tabindex="-1"
      aria-label={t('review.comment.add', { n: `${line.after ?? line.before}` })}
      onclick={() => review.comment(file, line)}
    ></button>
  {:else}
    <span class="sign" data-label={signs[line.kind]}></span>
  {/if}
  <LineText {line} colours={line.kind === 'added' ? after.colours : before.colours} />
{/snippet}

{#snippet half(line: Line | undefined, side: 'before' | 'after')}
  {const current = $derived(isAtCursor(line))}
  <div
    class={['line half', line?.kind ?? 'absent', { current, skipped: isSkipped(line) }]}
    {@attach current && bringIntoView}
  >
    {#if line}<span data-label={line[side]}></span>{@render text(line)}{/if}
  </div>
{/snippet}

{#snippet fold(gap: Gap, folded: number)}
  <div class="gap row">
    <button class="row" disabled={!texts} onclick={() => unfold(gap)}>
      <UnfoldVertical />{t('diff.unchanged', { n: folded })}
    </button>
    {#if texts && folded > step}
      <button onclick={() => (opened[gap.before] = gap.count)}>{t('diff.showAll')}</button>
    {/if}
  </div>
{/snippet}

<div class="code" style:--gutter="{digits + 2}ch">
  <Blocks items={rows} {eager} {pinned}>
    {#snippet row(row)}
      {#if 'line' in row}
        {const current = $derived(isAtCursor(row.line))}
        <div
          class={['line', row.line.kind, { current, skipped: isSkipped(row.line) }]}
          {@attach current && bringIntoView}
        >
          <span data-label={row.line.before ?? ''}></span><span data-label={row.line.after ?? ''}></span>
          {@render text(row.line)}
        </div>
        {@render under(row.line)}
      {:else if 'pair' in row}
        <div class="line">{@render half(row.pair[0], 'before')}{@render half(row.pair[1], 'after')}</div>
        {#if row.pair[0] !== row.pair[1]}{@render under(row.pair[0])}{/if}
        {@render under(row.pair[1])}
      {:else if 'gap' in row}
        {@render fold(row.gap, row.folded)}
      {:else}
        {const hunk = $derived(file?.hunks['head' in row ? row.head : row.editor])}
        {const Part = $derived('head' in row ? HunkHead : HunkEditor)}
        {#if review && file && hunk}<Part {review} {file} {hunk} />{/if}
      {/if}
    {/snippet}
  </Blocks>
</div>

<style>
  .line {
    scroll-margin: 80px 0 100px;
  }
  .code :global(.current) {
    box-shadow:
      inset 3px 0 var(--accent),
      inset 0 0 0 1px var(--accent);
  }
  .code .line.skipped {
    --added-word: none;
    --removed-word: none;
    background: repeating-linear-gradient(-45deg, var(--pane) 0 7px, var(--page) 7px 14.14px);
  }
  button.sign {
    position: relative;
    align-self: start;
    height: 20px;
  }
  /* The numbers take the click too. After a near miss, the letters of a comment would act as shortcuts. */
  button.sign::after {
    content: '';
    position: absolute;
    inset: 0 100% 0 auto;
    width: calc(2 * var(--gutter));
  }
  .half > button.sign::after {
    width: var(--gutter);
  }
  .line:hover > button.sign {
    padding: 0;
    border-radius: 4px;
    background: var(--accent-solid);
    color: #fff;
    text-align: center;
  }
  .line:hover > button.sign::before {
    content: '…';
  }
  .gap {
    gap: 16px;
    padding: 0 12px;
    background: var(--accent-soft);
    color: var(--accent);
    font: 12px/26px var(--font);
  }
  .gap button {
    opacity: 1;
  }
  .gap button:hover:enabled {
    text-decoration: underline;
  }
</style>
