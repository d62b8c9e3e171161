<!-- @component What is said of one line: the bridge's warnings, and the operator's comment. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Line } from '../code/diff';
  import { explain, t } from '../i18n/index.svelte';
  import GrowingText from '../ui/GrowingText.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import { endsTyping, leaveField } from './focus';
  import { anchorOf, type ReviewFile } from './hunks';
  import type { PatchReview } from './patchReview.svelte';

  let { review, file, line }: { review: PatchReview; file: ReviewFile; line: Line } = $props();

  const anchor = $derived(anchorOf(file, line));
  const comment = $derived(review.open ? review.draft.comments[anchor] : undefined);
  const warnings = $derived(review.warningsAt(file, line));
  const sent = $derived(review.open ? [] : review.sentAt(file, line));
  let field = $state<HTMLTextAreaElement>();

  $effect(() => {
    if (!field || review.focusing !== anchor) return;
    field.focus();
    review.focusing = undefined;
  });

  function keydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (!endsTyping(event) && (event.key !== 'Enter' || event.shiftKey || event.isComposing)) return;
    event.preventDefault();
    event.stopPropagation();
    leaveField(event.currentTarget);
    if (!comment?.text.trim()) review.discard(anchor);
  }
</script>

{#if comment || warnings.length + sent.length > 0}
  <div class="under stack tight">
    {#each warnings as { notice }, i (i)}
      {#if notice}<Note tone="warn"><Text value={explain(notice).message} /></Note>{/if}
    {/each}
    {#each sent as { text }, i (i)}<Note><Text value={text} multiline /></Note>{/each}
    {#if comment}
      <div class="row">
        <GrowingText
          label={t('review.comment', { n: `${line.after ?? line.before}` })}
          bind:field
          bind:value={comment.text}
          onkeydown={keydown}
        />
        <IconButton icon={X} label={t('review.comment.discard')} onclick={() => review.discard(anchor)} />
      </div>
    {/if}
  </div>
{/if}

<style>
  .under {
    padding: 6px 12px;
    border-block: 1px solid var(--line);
    background: var(--page);
    font: 13px/20px var(--font);
  }
</style>
