import type { ChangeDiff } from '../api/types.gen';
import { numberLines, type Line } from '../code/diff';

/** A hunk as a review sees it. */
export interface ReviewHunk {
  /** Made of its lines and not of their numbers, so that it outlasts an edit elsewhere in the file. */
  key: string;
  old: number;
  new: number;
  lines: Line[];
}

export interface ReviewFile {
  path: string;
  /** Changes when any of its hunks does. */
  key: string;
  hunks: ReviewHunk[];
  /** Its hunks can be taken one by one. */
  divisible: boolean;
  editable: boolean;
}

/** FNV-1a. It only tells one hunk from another in a draft: the approval is bound by the backend's digest. */
function hash(text: string): string {
  let sum = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}.${(sum >>> 0).toString(36)}`;
}

export function reviewFile({ path, op, binary, hunks = [] }: ChangeDiff): ReviewFile {
  const numbered = numberLines(hunks).hunks;
  const times: Record<string, number> = {};
  const keyed = hunks.map((hunk, i): ReviewHunk => {
    const sum = hash(JSON.stringify(hunk.runs));
    times[sum] = (times[sum] ?? 0) + 1;
    return {
      key: `${path}\n${sum}.${times[sum]}`,
      old: hunk.old,
      new: hunk.new,
      lines: numbered[i]?.lines ?? [],
    };
  });
  return {
    path,
    key: `${path}\n${hash(keyed.map(({ key }) => key).join())}`,
    hunks: keyed,
    divisible: !binary && hunks.length > 1,
    editable: !binary && op !== 'delete',
  };
}

/** A line as it is put up for editing. A diff shows a CR as ␍, but endings are the file's affair. */
const editable = ({ text }: Line) => text.replace(/␍$/, '');

/** A hunk's new side, as it is put up for editing. */
export const newSide = (hunk: ReviewHunk) =>
  hunk.lines
    .filter(({ kind }) => kind !== 'removed')
    .map(editable)
    .join('\n');

/** Names a line by its distance from the hunk at or above it. */
export function anchorOf({ hunks }: ReviewFile, line: Line): string {
  const [side, number] =
    line.after === undefined ? (['old', line.before ?? 0] as const) : (['new', line.after] as const);
  const hunk = hunks.findLast((hunk) => hunk[side] <= number) ?? hunks[0];
  return hunk ? `${hunk.key} ${side} ${number - hunk[side]}` : '';
}

/** Where an anchor is now, if its hunk is still there. */
export function placeOf(anchor: string, file: ReviewFile): { line: number; removed: boolean } | undefined {
  const [, key, side, offset] = /^(.*) (old|new) (-?\d+)$/s.exec(anchor) ?? [];
  const hunk = file.hunks.find((hunk) => hunk.key === key);
  return hunk && { line: (side === 'old' ? hunk.old : hunk.new) + Number(offset), removed: side === 'old' };
}

/** The lines that a hunk keeps, and that an edit of its new side no longer has. */
export function droppedBy(edited: string, hunk: ReviewHunk): Line[] {
  const left = new Map<string, number>();
  for (const line of edited ? edited.split('\n') : []) left.set(line, (left.get(line) ?? 0) + 1);
  return hunk.lines.filter((line) => {
    if (line.kind !== 'same') return false;
    const text = editable(line);
    const count = left.get(text) ?? 0;
    left.set(text, count - 1);
    return count <= 0;
  });
}
