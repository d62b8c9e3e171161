<!-- @component At the end of a file's heading: whether it is to be written, and whether it has been read. -->
<script lang="ts">
  import { plain } from '../code/hidden';
  import { t } from '../i18n/index.svelte';
  import type { ReviewFile } from './hunks';
  import type { PatchReview } from './patchReview.svelte';

  let { review, file }: { review: PatchReview; file: ReviewFile } = $props();

  const taken = $derived(review.takes(file));
  const partly = $derived(taken && file.hunks.some((hunk) => !review.takes(file, hunk)));
  const path = $derived(plain(file.path));
</script>

<label class="row small">
  <input
    type="checkbox"
    aria-label={t('review.viewFile', { path })}
    bind:checked={() => review.viewed(file), (on) => review.view(file, on)}
  />{t('review.viewed')}
</label>
<label class="row small">
  <input
    type="checkbox"
    aria-label={t('review.takeFile', { path })}
    indeterminate={partly}
    bind:checked={() => taken && !partly, (on) => review.take(file, undefined, on)}
  />{t('review.take')}
</label>

<style>
  label {
    flex: none;
    gap: 5px;
    padding-right: 12px;
    cursor: pointer;
  }
  input:indeterminate {
    border-color: var(--accent-solid);
    background: linear-gradient(#fff, #fff) center / 7px 2px no-repeat var(--accent-solid);
  }
</style>
