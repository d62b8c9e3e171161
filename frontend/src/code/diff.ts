import type { ChangeHunk } from '../api/types.gen';

/** One line of a diff. It has a number on each side where it exists. */
export interface Line {
  kind: 'same' | 'added' | 'removed';
  text: string;
  before?: number;
  after?: number;
  /** The index of its hunk, unless it lies between two. */
  hunk?: number;
  /** The line that this one replaces, or is replaced by. */
  twin?: Line;
  crlf?: boolean;
  /** The file ends here with no line feed. */
  unterminated?: boolean;
}

/** Unchanged lines that the diff leaves out, starting at these numbers. */
export interface Gap {
  before: number;
  after: number;
  count: number;
}

export interface Hunk {
  gap: Gap;
  lines: Line[];
}

export interface Diff {
  hunks: Hunk[];
  /** Where the lines after the last hunk start. */
  rest: { before: number; after: number };
}

function content(raw: string): Pick<Line, 'text' | 'crlf'> {
  return raw.endsWith('\r') ? { text: raw.slice(0, -1), crlf: true } : { text: raw };
}

/** Gives each line of one file's hunks its numbers, and finds the gaps between them. */
export function numberLines(given: ChangeHunk[]): Diff {
  let before = 1;
  let after = 1;
  const hunks = given.map((hunk, index): Hunk => {
    const gap = { before, after, count: hunk.old - before };
    [before, after] = [hunk.old, hunk.new];
    const lines = (hunk.runs ?? []).flatMap(({ kind, lines }) =>
      (lines ?? []).map((raw): Line => ({
        kind: kind as Line['kind'],
        hunk: index,
        ...(raw.endsWith('\n') ? content(raw.slice(0, -1)) : { text: raw, unterminated: true }),
        before: kind === 'added' ? undefined : before++,
        after: kind === 'removed' ? undefined : after++,
      })),
    );
    return { gap, lines };
  });
  for (const [left, right] of hunks.flatMap((hunk) => sideBySide(hunk.lines))) {
    if (left && right && left !== right) [left.twin, right.twin] = [right, left];
  }
  return { hunks, rest: { before, after } };
}

export type Pair = [left: Line | undefined, right: Line | undefined];

/** Sets each run of removed lines beside the added lines that follow it. */
export function sideBySide(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unmatched = 0; // the first pair that may still take an added line
  for (const line of lines) {
    const waiting = pairs[unmatched];
    if (line.kind === 'removed') pairs.push([line, undefined]);
    else if (line.kind === 'same') unmatched = pairs.push([line, line]);
    else if (!waiting) unmatched = pairs.push([undefined, line]);
    else {
      waiting[1] = line;
      unmatched++;
    }
  }
  return pairs;
}

export function splitLines(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The lines of a gap, taken from the file as it was before. */
export function fill(gap: Gap, source: string[]): Line[] {
  return source
    .slice(gap.before - 1, gap.before - 1 + gap.count)
    .map((raw, i) => ({ kind: 'same', ...content(raw), before: gap.before + i, after: gap.after + i }));
}

/** A row of the view: a line, two lines side by side, the folded middle of a gap, or what frames a hunk. */
export type Row =
  { line: Line } | { pair: Pair } | { gap: Gap; folded: number } | { head: number } | { editor: number };

/** Gives the rows of the hunk with this index. `rowsOf` lays lines out. */
export type Framing = (index: number, lines: Line[], rowsOf: (lines: Line[]) => Row[]) => Row[];

/** Lays a diff out. `opened` says, by a gap's first line, how many of its lines show beside each hunk. */
export function layOut(
  diff: Diff,
  source: string[],
  opened: Record<number, number>,
  split: boolean,
  frame: Framing = (_, lines, rowsOf) => rowsOf(lines),
): Row[] {
  const rowsOf = (lines: Line[]): Row[] =>
    split ? sideBySide(lines).map((pair) => ({ pair })) : lines.map((line) => ({ line }));

  function context(gap: Gap, hunkAbove: boolean, hunkBelow: boolean): Row[] {
    if (gap.count <= 0) return [];
    const shown = opened[gap.before] ?? 0;
    const head = hunkAbove ? Math.min(shown, gap.count) : 0;
    const tail = hunkBelow ? Math.min(shown, gap.count - head) : 0;
    const skip = gap.count - tail;
    return [
      ...rowsOf(fill({ ...gap, count: head }, source)),
      ...(skip > head ? [{ gap, folded: skip - head }] : []),
      ...rowsOf(fill({ before: gap.before + skip, after: gap.after + skip, count: tail }, source)),
    ];
  }

  return diff.hunks
    .flatMap((hunk, i) => context(hunk.gap, i > 0, true).concat(frame(i, hunk.lines, rowsOf)))
    .concat(context({ ...diff.rest, count: source.length + 1 - diff.rest.before }, true, false));
}
