import { api } from '../api';
import type { Action } from '../api/types.gen';
import { t } from '../i18n/index.svelte';
import { answerOf, type Answer } from './answer';
import { draftOf, forget } from './draft.svelte';
import { reviewFile } from './hunks';

/** What the draft of an action comes to. The action must have come with its diffs. */
export const answerFor = (action: Action): Answer =>
  answerOf(draftOf(action.id), action.kind === 'patch' ? (action.diffs ?? []).map(reviewFile) : []);

/** Approves an action as it was shown, with all that its draft holds. If it goes on waiting, so does the draft. */
export async function approve({ id, digest }: Action, { only, edits, comments }: Answer): Promise<Action> {
  const { terms, note } = draftOf(id);
  const outcome = await api.Approve({ id, digest, ...terms, note, only, edits, comments });
  if (outcome.status !== 'pending') forget(id);
  return outcome;
}

export async function deny({ id, patch }: Action, { comments }: Answer) {
  // With no reason, the agent would be told not to try again.
  const stale = patch?.stale?.length ? t('decision.stale.reason', { paths: patch.stale.join(', ') }) : '';
  await api.Deny({ id, reason: draftOf(id).note || stale, comments });
  forget(id);
}

/** Whether an approval has been taken up, rather than failed or sent back. */
export const tookEffect = ({ status }: Action) => ['approved', 'running', 'done'].includes(status);

/** Whether a patch adds invisible characters, and no warning says so already. */
export const hidesUnwarned = ({ warnings = [], patch }: Action) =>
  !!patch?.hidden && !warnings.some(({ notice }) => notice?.key === 'edit.hidden_characters');

/** How many things about an action a person should see before approving it. */
export function cautions(action: Action) {
  const { warnings = [], patch } = action;
  return (
    warnings.length +
    (patch?.warnings?.length ?? 0) +
    Number(!!patch?.sensitive) +
    Number(hidesUnwarned(action))
  );
}
