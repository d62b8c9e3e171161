<!-- @component Draws a changeset from its hunks: a patch, a command's writes, an undo or a net change. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ChangeDiff } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import type { PatchReview } from '../review/patchReview.svelte';
  import { Remembered } from '../ui/remembered.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import Counts from './Counts.svelte';
  import FileDiff from './FileDiff.svelte';
  import FileList from './FileList.svelte';
  import type { ChangedFile } from './flags';

  interface Props {
    /** Missing once they have been pruned. */
    diffs?: ChangeDiff[];
    /** What is known of each file besides its lines, in the same order. */
    files?: ChangedFile[];
    /** Controls for one file, at the end of its heading. */
    controls?: Snippet<[ChangedFile]>;
    /** Set for a patch, whose lines can be answered. */
    review?: PatchReview;
  }
  let { diffs, files = diffs ?? [], controls, review }: Props = $props();
  const id = $props.id();

  const layout = new Remembered<'unified' | 'split'>('layout', 'unified');
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0);

  const viewed = $derived(review?.files.filter((file) => review.viewed(file)).length);

  // A patch fits in one page. A command may change a great many more files.
  const page = 200;
  let limit = $state(page);
  const shown = $derived(files.slice(0, limit));
</script>

<div class="row">
  <strong>{t('patch.files', { n: files.length })}</strong>
  <Counts added={sum('added')} removed={sum('removed')} />
  {#if viewed}<span class="muted">{t('review.viewedCount', { n: viewed })}</span>{/if}
  <span class="grow"></span>
  <Segmented
    label={t('diff.layout')}
    bind:value={layout.value}
    options={[
      ['unified', t('diff.unified')],
      ['split', t('diff.split')],
    ]}
  />
</div>

{#if files.length > 1}
  <FileList files={shown} onpick={(i) => document.getElementById(`${id}-${i}`)?.scrollIntoView()} />
{/if}

{#each shown as file, i (`${i} ${file.path}`)}
  <section id="{id}-{i}">
    <FileDiff {file} diff={diffs?.[i]} split={layout.value === 'split'} first={i === 0} {controls} {review} />
  </section>
{/each}

{#if files.length > limit}
  <div>
    <button class="button" onclick={() => (limit += page)}>
      {t('diff.more', { n: files.length - limit })}
    </button>
  </div>
{/if}
