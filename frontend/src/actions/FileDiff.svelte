<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import type { ChangeDiff, ChangeHunk } from '../api/types.gen';
  import DiffView from '../code/DiffView.svelte';
  import { encodings, readAs } from '../code/encoding';
  import { otherEncoding } from '../code/otherEncoding.svelte';
  import { t } from '../i18n/index.svelte';
  import FileChoices from '../review/FileChoices.svelte';
  import { bringIntoView } from '../review/focus';
  import type { PatchReview } from '../review/patchReview.svelte';
  import FileHeading from './FileHeading.svelte';
  import type { ChangedFile } from './flags';
  import Pictures from './Pictures.svelte';

  interface Props {
    file: ChangedFile;
    /** Missing once it has been pruned. */
    diff?: ChangeDiff;
    split: boolean;
    first: boolean;
    controls?: Snippet<[ChangedFile]>;
    review?: PatchReview;
  }
  let { file, diff, split, first, controls, review }: Props = $props();

  const reviewed = $derived(review?.fileAt(file.path));
  const viewed = $derived(!!reviewed && !!review?.viewed(reviewed));
  const within = $derived(!!reviewed && review?.cursor?.file === reviewed);
  const current = $derived(within && !review?.cursor?.hunk);
  let open = $derived(!viewed);
  $effect(() => {
    if (within && !current) open = true;
  });
  const encoding = $derived(diff?.escaped ? otherEncoding.value : '');
  const read = (text: string) => (encoding ? readAs(encoding, text) : text);
  const readHunks = (hunks: ChangeHunk[]) =>
    encoding
      ? hunks.map((hunk) => ({
          ...hunk,
          runs: hunk.runs?.map((run) => ({ ...run, lines: run.lines?.map(read) ?? [] })) ?? [],
        }))
      : hunks;
  const oneSided = $derived(file.op === 'delete' || (file.op === 'create' && !file.overwrites));

  // A patch may hold 200 large files: each is parsed for its colours only as it comes into view.
  let seen = $state(false);
  function watch(card: HTMLElement) {
    const observer = new IntersectionObserver((entries) => (seen ||= entries.some((e) => e.isIntersecting)));
    observer.observe(card);
    return () => observer.disconnect();
  }
</script>

<div class="card" {@attach watch}>
  <div class={['top row', { open, current }]} {@attach current && bringIntoView}>
    <button class="head row grow" aria-expanded={open} onclick={() => (open = !open)}>
      {#if open}<ChevronDown />{:else}<ChevronRight />{/if}
      <FileHeading {file} />
    </button>
    {#if diff?.escaped}
      <select aria-label={t('viewer.encoding')} bind:value={otherEncoding.value}>
        <option value="">{t('diff.pickEncoding')}</option>
        {#each encodings as [label, name] (label)}<option value={label}>{name}</option>{/each}
      </select>
    {/if}
    {@render controls?.(file)}
    {#if review?.open && reviewed}<FileChoices {review} file={reviewed} />{/if}
  </div>
  {#if open}
    <div class="body">
      {#if diff?.pictures}<Pictures {diff} />{/if}
      {#if diff?.hunks}
        {const texts = $derived(
          seen && diff.texts ? { before: read(diff.texts.before), after: read(diff.texts.after) } : undefined,
        )}
        <DiffView
          path={file.path}
          hunks={readHunks(diff.hunks)}
          {texts}
          split={split && !oneSided}
          eager={first}
          {review}
        />
      {:else if diff?.pictures}
        <!-- They say all. -->
      {:else if diff?.sizes}
        <p class="muted">{t(file.binary ? 'diff.binary' : 'diff.large')}</p>
      {:else}
        <p class="muted">{t(!diff ? 'diff.pruned' : file.binary ? 'diff.binary' : 'diff.noLines')}</p>
      {/if}
      {#if diff?.moved_hunks}
        <p class="muted">{t('diff.moved')}</p>
        <DiffView path={file.path} hunks={readHunks(diff.moved_hunks)} {split} />
      {/if}
    </div>
  {/if}
</div>

<style>
  .top {
    position: sticky;
    top: 0;
    z-index: 1;
    gap: 0;
    border-radius: 6px;
    background: var(--pane);
  }
  .top.open {
    border-bottom: 1px solid var(--line);
    border-radius: 6px 6px 0 0;
  }
  .top.current {
    box-shadow: inset 3px 0 var(--accent);
  }
  .head {
    min-height: 34px;
    padding: 0 12px 0 8px;
    outline-offset: -2px;
  }
  select {
    height: 24px;
    margin-right: 8px;
    font-size: 12px;
  }
  .body {
    overflow: hidden;
    border-radius: 0 0 6px 6px;
  }
  p {
    padding: 8px 12px;
  }
</style>
