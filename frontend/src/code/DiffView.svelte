<!--
@component
One file's diff. Every changed line comes from the backend's hunks, which an approval is bound to.
The two texts only add colours, and the unchanged lines between hunks.
-->
<script lang="ts">
  import UnfoldVertical from '@lucide/svelte/icons/unfold-vertical';
  import type { ChangeHunk } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import Blocks from './Blocks.svelte';
  import { syntaxOf } from './colours.svelte';
  import { layOut, numberLines, splitLines, type Gap, type Line } from './diff';
  import LineText from './LineText.svelte';

  interface Props {
    path: string;
    hunks: ChangeHunk[];
    texts?: { before: string; after: string };
    split?: boolean;
    /** Draw the first lines at once, without waiting to learn whether they are in view. */
    eager?: boolean;
  }
  let { path, hunks, texts, split = false, eager = false }: Props = $props();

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
  const rows = $derived(layOut(diff, source, opened, split));
</script>

{#snippet text(line: Line)}
  <span class="sign" data-label={signs[line.kind]}></span>
  <LineText {line} colours={line.kind === 'added' ? after.colours : before.colours} />
{/snippet}

{#snippet half(line: Line | undefined, side: 'before' | 'after')}
  <div class="line half {line?.kind ?? 'absent'}">
    {#if line}<span data-label={line[side]}></span>{@render text(line)}{/if}
  </div>
{/snippet}

{#snippet fold(gap: Gap, folded: number)}
  <div class="gap row">
    <button
      class="row"
      disabled={!texts}
      onclick={() => (opened[gap.before] = (opened[gap.before] ?? 0) + step)}
    >
      <UnfoldVertical />{t('diff.unchanged', { n: folded })}
    </button>
    {#if texts && folded > step}
      <button onclick={() => (opened[gap.before] = gap.count)}>{t('diff.showAll')}</button>
    {/if}
  </div>
{/snippet}

<div class="code" style:--gutter="{digits + 2}ch">
  <Blocks items={rows} {eager}>
    {#snippet row(row)}
      {#if 'line' in row}
        <div class="line {row.line.kind}">
          <span data-label={row.line.before ?? ''}></span><span data-label={row.line.after ?? ''}></span>
          {@render text(row.line)}
        </div>
      {:else if 'pair' in row}
        <div class="line">{@render half(row.pair[0], 'before')}{@render half(row.pair[1], 'after')}</div>
      {:else}
        {@render fold(row.gap, row.folded)}
      {/if}
    {/snippet}
  </Blocks>
</div>

<style>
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
