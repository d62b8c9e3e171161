import type { Action } from '../api/types.gen';
import type { Line } from '../code/diff';
import { answerOf, fileKey } from './answer';
import { draftOf, inWords, type Draft } from './draft.svelte';
import { anchorOf, newSide, reviewFile, type ReviewFile, type ReviewHunk } from './hunks';

/** Where the keyboard is in a patch: on a file's heading, a hunk's, or a line of that hunk. */
export interface Stop {
  file: ReviewFile;
  hunk?: ReviewHunk;
  line?: Line;
}

const changed = ({ line }: Stop) => line !== undefined && line.kind !== 'same';

/** The review of one action's diffs: what is ticked, edited and said, and where the keyboard is. */
export class PatchReview {
  readonly draft: Draft;
  /** The key of the editor or comment that should take the focus when it appears. */
  focusing = $state<string>();
  #cursor = $state.raw<Stop>();

  constructor(
    id: string,
    private action: () => Action | undefined,
  ) {
    this.draft = draftOf(id);
  }

  readonly #diffs = $derived.by(() => this.action()?.diffs);
  readonly files = $derived((this.#diffs ?? []).map(reviewFile));
  readonly answer = $derived.by(() => answerOf(this.draft, this.files));
  /** It can still be answered. Otherwise its warnings and the comments that were sent are only shown. */
  readonly open = $derived.by(() => this.action()?.status === 'pending' && this.action()?.kind === 'patch');

  /** The cursor, in the diffs as they are now. */
  readonly cursor = $derived.by((): Stop | undefined => {
    const was = this.#cursor;
    const file = this.fileAt(was?.file.path ?? '');
    if (!was || !file || file === was.file) return file && was;
    const hunk = file.hunks.find(({ key }) => key === was.hunk?.key);
    return { file, hunk, line: was.line && hunk?.lines[was.hunk?.lines.indexOf(was.line) ?? -1] };
  });

  fileAt(path: string) {
    return this.files.find((file) => file.path === path);
  }

  takes(file: ReviewFile, hunk?: ReviewHunk): boolean {
    return !(fileKey(file.path) in this.draft.skipped) && !(hunk && hunk.key in this.draft.skipped);
  }

  /** Ticks or unticks a hunk, or with none the file. */
  take(file: ReviewFile, hunk: ReviewHunk | undefined, on: boolean) {
    const { skipped } = this.draft;
    const one = file.divisible ? hunk : undefined;
    const left = file.hunks.filter((other) => (!one || other === one ? !on : !this.takes(file, other)));
    for (const key of [fileKey(file.path), ...file.hunks.map(({ key }) => key)])
      Reflect.deleteProperty(skipped, key);
    if (!on && left.length === file.hunks.length) skipped[fileKey(file.path)] = file.path;
    else for (const { key } of left) skipped[key] = file.path;
  }

  viewed(file: ReviewFile): boolean {
    return this.open && file.key in this.draft.viewed;
  }

  view(file: ReviewFile, on: boolean) {
    if (on) this.draft.viewed[file.key] = true;
    else Reflect.deleteProperty(this.draft.viewed, file.key);
    if (on && this.cursor?.file === file) this.#cursor = { file };
  }

  editing(hunk: ReviewHunk): boolean {
    return this.open && hunk.key in this.draft.edits;
  }

  edit(file: ReviewFile, hunk: ReviewHunk) {
    if (!file.editable) return;
    this.take(file, hunk, true);
    this.draft.edits[hunk.key] ??= { path: file.path, text: newSide(hunk) };
    this.focusing = hunk.key;
    if (this.cursor?.hunk !== hunk) this.moveTo({ file, hunk });
  }

  comment(file: ReviewFile, line: Line) {
    const anchor = anchorOf(file, line);
    this.draft.comments[anchor] ??= { path: file.path, quote: line.text.slice(0, 240), text: '' };
    this.focusing = anchor;
  }

  /** Drops an edit or a comment. */
  discard(key: string) {
    for (const part of [this.draft.skipped, this.draft.edits, this.draft.comments])
      Reflect.deleteProperty(part, key);
  }

  /** What was typed about lines that the patch no longer has. */
  readonly outdatedWords = $derived.by(() => {
    const { outdated } = this.answer;
    return inWords(
      outdated.flatMap((key) => this.draft.comments[key] ?? []),
      outdated.flatMap((key) => this.draft.edits[key] ?? []),
    );
  });

  warningsAt(file: ReviewFile, line: Line) {
    return (this.action()?.warnings ?? []).filter(
      (w) => w.path === file.path && !!w.line && w.line === line.after,
    );
  }

  /** The comments that went with the decision. If only part was written, their numbers are of other lines. */
  sentAt(file: ReviewFile, line: Line) {
    return (this.action()?.comments ?? []).filter(
      (c) =>
        c.path === file.path &&
        c.line === (c.removed ? !line.after && line.before : line.after) &&
        line.text.startsWith(c.quote?.replace(/…$/, '') ?? ''),
    );
  }

  /** All the places that the keyboard can reach, in order. */
  readonly #stops = $derived.by(() =>
    this.files.flatMap((file): Stop[] => [
      { file },
      ...(this.viewed(file) ? [] : file.hunks).flatMap((hunk) => [
        { file, hunk },
        ...(this.editing(hunk) ? [] : hunk.lines).map((line) => ({ file, hunk, line })),
      ]),
    ]),
  );

  moveTo(stop: Stop | undefined) {
    this.#cursor = stop;
  }

  /** Moves to the next stop in a direction that passes the test, if there is one. */
  move(by: 1 | -1, test: (stop: Stop) => unknown) {
    const [stops, cursor] = [this.#stops, this.cursor];
    let at = stops.findIndex(
      (s) => s.file === cursor?.file && s.hunk === cursor.hunk && s.line === cursor.line,
    );
    if (at < 0 && cursor) at = stops.findIndex((s) => s.file === cursor.file && s.hunk === cursor.hunk);
    for (at += by; at >= 0 && at < stops.length; at += by) {
      const stop = stops[at];
      if (stop && test(stop)) return this.moveTo(stop);
    }
  }

  /** Moves to a line of a file's new version, or to the file. */
  show(path: string, number?: number) {
    const file = this.fileAt(path);
    if (!file) return;
    this.view(file, false);
    this.moveTo(this.#stops.find((s) => s.file === file && !!number && s.line?.after === number) ?? { file });
  }

  /** The line that a key means: the cursor's, or the first changed one after it. */
  lineAtCursor(): Stop | undefined {
    if (!this.cursor?.line) this.move(1, changed);
    return this.cursor?.line && this.cursor;
  }
}
