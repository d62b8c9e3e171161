<!-- @component What was ticked or typed about lines that changed when the patch was computed again. -->
<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import type { PatchReview } from './patchReview.svelte';

  let { review }: { review: PatchReview } = $props();

  const words = $derived(review.outdatedWords);

  function settle(keep: boolean) {
    if (keep) review.draft.note = [review.draft.note, words].filter(Boolean).join('\n\n');
    for (const key of review.answer.outdated) review.discard(key);
  }
</script>

{#if review.answer.outdated.length > 0}
  <Note tone="warn">
    {t('review.outdated')}
    {#if words}<pre><Text value={words} multiline /></pre>{/if}
    {#snippet actions()}
      {#if words}<button class="button small" onclick={() => settle(true)}>
          {t('review.outdated.keep')}
        </button>{/if}
      <button class="button small" onclick={() => settle(false)}>
        {t(words ? 'review.discard' : 'review.outdated.seen')}
      </button>
    {/snippet}
  </Note>
{/if}
