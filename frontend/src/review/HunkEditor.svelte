<!-- @component A hunk's new side as text, in the place of its lines. What stands here is what is written. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { plain } from '../code/hidden';
  import LineText from '../code/LineText.svelte';
  import { t } from '../i18n/index.svelte';
  import GrowingText from '../ui/GrowingText.svelte';
  import { endsTyping, leaveField } from './focus';
  import { droppedBy, newSide, type ReviewFile, type ReviewHunk } from './hunks';
  import type { PatchReview } from './patchReview.svelte';

  let { review, file, hunk }: { review: PatchReview; file: ReviewFile; hunk: ReviewHunk } = $props();

  const edit = $derived(review.draft.edits[hunk.key]);
  const dropped = $derived(edit && review.takes(file, hunk) ? droppedBy(edit.text, hunk) : []);
  let field = $state<HTMLTextAreaElement>();

  /** Puts the caret at the end of the cursor's line, or of the first added one. */
  function enter(area: HTMLTextAreaElement) {
    const lines = hunk.lines.filter(({ kind }) => kind !== 'removed');
    const wanted = lines.findIndex((line) => line === review.cursor?.line);
    const row = wanted >= 0 ? wanted : lines.findIndex(({ kind }) => kind === 'added');
    const at = area.value.split('\n', row + 1).join('\n').length;
    area.setSelectionRange(at, at);
    area.focus();
    review.focusing = undefined;
    review.moveTo({ file, hunk });
  }

  $effect(() => {
    const area = field;
    if (area && review.focusing === hunk.key) untrack(() => enter(area));
  });

  function keydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    const area = event.currentTarget;
    if (event.key === 'Tab' && !event.shiftKey && edit) {
      const unit = /^ /m.test(area.value) && !/^\t/m.test(area.value) ? '    ' : '\t';
      area.setRangeText(unit, area.selectionStart, area.selectionEnd, 'end');
      edit.text = area.value;
    } else if (endsTyping(event)) {
      leaveField(area);
      if (edit?.text === newSide(hunk)) review.discard(hunk.key);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
</script>

{#if edit}
  <div class="editor">
    <GrowingText
      label={t('review.editor', { n: file.hunks.indexOf(hunk) + 1, path: plain(file.path) })}
      placeholder=""
      tallest={420}
      spellcheck="false"
      autocapitalize="off"
      disabled={!review.takes(file, hunk)}
      bind:field
      bind:value={edit.text}
      onkeydown={keydown}
    />
    <p class="muted">{t('review.editor.help')}</p>
  </div>
  {#if dropped.length > 0}
    <p class="dropped">{t('review.editor.drops', { n: dropped.length })}</p>
    {#each dropped as line (line)}
      <div class="line removed">
        <span data-label={line.before}></span><span data-label=""></span><span class="sign" data-label="−"
        ></span>
        <LineText {line} />
      </div>
    {/each}
  {/if}
{/if}

<style>
  .editor {
    padding: 6px 12px 4px;
    background: var(--added);
  }
  .dropped {
    padding: 0 12px;
    background: var(--removed);
  }
  p {
    font: 11.5px/22px var(--font);
  }
</style>
