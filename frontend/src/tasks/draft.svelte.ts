import type { tiers } from '../connect/scope';
import { keep } from '../state/kept.svelte';

/** A task that is being written. */
class Draft {
  text = $state('');
  taker = $state('agent');
  lowest = $state<(typeof tiers)[number]>('ask');
  alias = $state<string>();
  run = $state({ tier: 'code', commands: 'approve', max_steps: 50, max_tokens: 1_000_000 });
}

const drafts: Record<string, Draft | undefined> = {};

const kept = (root: string, draft: Draft, restore = true) =>
  keep(`task.${root}`, draft, ['text', 'taker', 'lowest', 'alias', 'run'], restore);

/** A folder's draft. It outlasts its dialog, so that a stray Escape loses nothing. */
export const draftIn = (root: string) => (drafts[root] ??= kept(root, new Draft()));

export const dropDraft = (root: string) => (drafts[root] = kept(root, new Draft(), false));
