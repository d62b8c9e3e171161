<!-- @component The keys of a review. -->
<script lang="ts">
  import { isShortcut } from '../ui/keys';
  import type { PatchReview, Stop } from './patchReview.svelte';

  let { review }: { review: PatchReview } = $props();

  const isFile = ({ hunk }: Stop) => !hunk;
  const isHunk = ({ file, hunk, line }: Stop) =>
    !line && (hunk ?? (file.hunks.length === 0 || review.viewed(file)));
  const isWarned = ({ file, line }: Stop) => line && review.warningsAt(file, line).length > 0;

  /** The cursor, which the first key puts on the first hunk. */
  function here(): Stop | undefined {
    if (!review.cursor) review.move(1, isHunk);
    return review.cursor;
  }

  function toggle(stop: Stop | undefined, whole: boolean) {
    const hunk = whole ? undefined : stop?.hunk;
    if (stop) review.take(stop.file, hunk, !review.takes(stop.file, hunk));
  }

  const anywhere: Record<string, () => void> = {
    n: () => review.move(1, isHunk),
    p: () => review.move(-1, isHunk),
    ']': () => review.move(1, isFile),
    '[': () => review.move(-1, isFile),
    w: () => review.move(1, isWarned),
    f: () => toggle(here(), true),
    v() {
      const file = here()?.file;
      if (file) review.view(file, !review.viewed(file));
    },
    c() {
      const stop = review.lineAtCursor();
      if (stop?.line) review.comment(stop.file, stop.line);
    },
    e() {
      const stop = here();
      const hunk = stop?.hunk ?? stop?.file.hunks[0];
      if (stop && hunk) review.edit(stop.file, hunk);
    },
  };
  /** These have other uses, so they are the review's only while its cursor shows and no control has the focus. */
  const atCursor: Record<string, () => void> = {
    ArrowDown: () => review.move(1, () => true),
    ArrowUp: () => review.move(-1, () => true),
    ' ': () => toggle(review.cursor, false),
    Escape: () => review.moveTo(undefined),
  };

  let mark: HTMLElement;

  function shortcut(event: KeyboardEvent) {
    if (!review.open || !isShortcut(event) || event.ctrlKey || event.metaKey) return;
    const region = mark.closest<HTMLElement>('.scroll');
    const idle = event.target === region || event.target === document.body;
    const act = anywhere[event.key] ?? (review.cursor && idle ? atCursor[event.key] : undefined);
    if (!act) return;
    event.preventDefault();
    region?.focus({ preventScroll: true });
    act();
  }
</script>

<svelte:window onkeydown={shortcut} />
<span hidden bind:this={mark}></span>
