<!-- @component The bar above a hunk under review. -->
<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { plain } from '../code/hidden';
  import { t } from '../i18n/index.svelte';
  import { bringIntoView } from './focus';
  import { newSide, type ReviewFile, type ReviewHunk } from './hunks';
  import type { PatchReview } from './patchReview.svelte';

  let { review, file, hunk }: { review: PatchReview; file: ReviewFile; hunk: ReviewHunk } = $props();

  const names = $derived({ n: file.hunks.indexOf(hunk) + 1, path: plain(file.path) });
  const current = $derived(review.cursor?.hunk === hunk && (!review.cursor.line || review.editing(hunk)));
  const taken = $derived(review.takes(file, hunk));
  const edited = $derived(review.editing(hunk) && review.draft.edits[hunk.key]?.text !== newSide(hunk));
</script>

<div class={['hunk row', { current }]} {@attach current && bringIntoView}>
  {#if file.divisible}
    <label class="row">
      <input
        type="checkbox"
        aria-label={t('review.takeHunk', names)}
        bind:checked={() => taken, (on) => review.take(file, hunk, on)}
      />{t('review.hunk', { n: names.n, total: file.hunks.length })}
    </label>
  {/if}
  {#if !taken}
    <span class="badge warn">{t('review.skipped')}</span>
  {:else if edited}
    <span class="badge accent">{t('review.edited')}</span>
  {/if}
  <span class="grow"></span>
  {#if review.editing(hunk)}
    <button class="link" onclick={() => review.discard(hunk.key)}>{t('review.revert')}</button>
  {:else if file.editable}
    <button class="link row" aria-label={t('review.editHunk', names)} onclick={() => review.edit(file, hunk)}>
      <Pencil />{t('review.edit')}
    </button>
  {/if}
</div>

<style>
  .hunk {
    height: 26px;
    padding: 0 12px;
    background: var(--pane);
    color: var(--muted);
    font: 12px var(--font);
    scroll-margin: 44px 0 180px;
  }
  label {
    gap: 6px;
    cursor: pointer;
  }
  button {
    gap: 4px;
  }
  button :global(.lucide) {
    width: 12px;
    height: 12px;
  }
</style>
