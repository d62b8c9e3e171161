import type { Terms } from '../actions/kinds';
import { keep } from '../state/kept.svelte';

/** A comment that has not been sent. Its place is kept too, to name it if its hunk goes away. */
export interface DraftComment {
  path: string;
  quote: string;
  text: string;
}

/**
 * All that the operator has chosen or typed for one action, until it is sent. Hunks go by their keys
 * (see hunks.ts), so what was said of one still holds after the patch is computed again.
 */
export interface Draft {
  terms: Terms;
  note: string;
  /** The digest that the action had when it was last open, and when it was ticked for a batch. */
  opened: string;
  ticked: string;
  /** The files and hunks that are not to be written, each with its file's path. */
  skipped: Record<string, string>;
  viewed: Record<string, true>;
  edits: Record<string, { path: string; text: string }>;
  comments: Record<string, DraftComment>;
}

const blank = (): Draft => ({
  terms: {},
  note: '',
  opened: '',
  ticked: '',
  skipped: {},
  viewed: {},
  edits: {},
  comments: {},
});

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- each draft is reactive; which ones exist is not shown
const drafts = new Map<string, Draft>();

export function draftOf(id: string): Draft {
  // Made under a root of its own, it belongs to no component, and whoever asks first depends on it like the rest.
  if (!drafts.has(id))
    $effect.root(() => {
      const draft = $state(blank());
      drafts.set(id, keep(`review.${id}`, draft, Object.keys(draft) as (keyof Draft)[]));
    });
  return drafts.get(id) as Draft;
}

/** Empties a draft that has been sent or discarded. */
export function forget(id: string) {
  Object.assign(draftOf(id), blank());
}

/** Comments and edits as one text, for when they can no longer go with their lines. */
export function inWords(comments: DraftComment[], edits: { path: string; text: string }[]): string {
  return [
    ...comments
      .filter(({ text }) => text.trim())
      .map(({ path, quote, text }) => `${path}\n> ${quote}\n${text}`),
    ...edits.map(({ path, text }) => `${path}\n${text}`),
  ].join('\n\n');
}
