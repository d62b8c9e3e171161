import type { ActionComment, EditHunkEdit } from '../api/types.gen';
import type { Draft } from './draft.svelte';
import { newSide, placeOf, type ReviewFile } from './hunks';

/** What a draft comes to, for a patch as it is now. */
export interface Answer {
  /** Set if not all of the patch is taken. */
  only?: Record<string, number[]>;
  edits: EditHunkEdit[];
  comments: ActionComment[];
  /** How many hunks are taken, of how many. A file with no lines counts as one. */
  taken: number;
  total: number;
  /** The keys in the draft whose lines the patch no longer has. */
  outdated: string[];
}

export function answerOf(draft: Draft, files: ReviewFile[]): Answer {
  const answer: Answer = { edits: [], comments: [], taken: 0, total: 0, outdated: [] };
  const only: [string, number[]][] = [];
  const known = new Set<string>();
  const [skipped, edits] = [{ ...draft.skipped }, { ...draft.edits }];
  for (const { path, hunks } of files) {
    const numbers: number[] = [];
    known.add(fileKey(path));
    hunks.forEach((hunk, i) => {
      known.add(hunk.key);
      if (fileKey(path) in skipped || hunk.key in skipped) return;
      numbers.push(i + 1);
      const text = edits[hunk.key]?.text;
      if (text !== undefined && text !== newSide(hunk))
        answer.edits.push({ path, hunk: i + 1, text: text && `${text}\n` });
    });
    const taken = hunks.length > 0 ? numbers.length : Number(!(fileKey(path) in skipped));
    if (taken > 0) only.push([path, numbers.length < hunks.length ? numbers : []]);
    answer.taken += taken;
    answer.total += hunks.length || 1;
  }
  if (answer.taken < answer.total) answer.only = Object.fromEntries(only);
  answer.outdated = [...Object.keys(skipped), ...Object.keys(edits)].filter((key) => !known.has(key));

  for (const [anchor, { path, text }] of Object.entries(draft.comments)) {
    if (!text.trim()) continue;
    const file = files.find((file) => file.path === path);
    const place = file && placeOf(anchor, file);
    if (place) answer.comments.push({ path, text, ...place });
    else answer.outdated.push(anchor);
  }
  return answer;
}

/** The key under which a whole file is left out, whatever its hunks become. */
export const fileKey = (path: string) => `${path}\n`;
