import { expect, test } from 'vitest';
import type { LogEvent } from '../api/types.gen';
import { entries } from './entries';

/** Takes the events oldest first, as a story is told. */
function timeline(...events: Partial<LogEvent>[]) {
  const whole = events.map((event, seq) => ({ seq, time: '', type: '', actor: 'agent', hash: '', ...event }));
  return entries(whole.reverse());
}

const applied = [
  { type: 'action.proposed', action_id: 'a' },
  { type: 'tool.called', tool: 'read_files' },
  { type: 'tool.called', tool: 'wait_for', action_id: 'a' },
  { type: 'action.approved', action_id: 'a', actor: 'auto_unattended' },
  { type: 'action.started', action_id: 'a' },
  { type: 'action.finished', action_id: 'a', status: 'done' },
];
const undoing = { type: 'undo.started', action_id: 'a', status: 'running' };

test('an action is one row, where it began, with who allowed it', () => {
  expect(timeline(...applied)).toMatchObject([
    { event: { tool: 'read_files' } },
    { event: { seq: 0 }, status: 'done', decision: { actor: 'auto_unattended' } },
  ]);
});

test.each(['undone', 'done', 'unknown'])('an undo can leave a patch %s', (status) => {
  expect(timeline(...applied, undoing, { type: 'undo.finished', action_id: 'a', status })[1]?.status).toBe(
    status,
  );
});

test('a patch that is computed again has lost its approval', () => {
  const [entry] = timeline(
    { type: 'action.proposed', action_id: 'a' },
    { type: 'action.approved', action_id: 'a' },
    { type: 'action.revised', action_id: 'a' },
  );
  expect([entry?.status, entry?.decision]).toEqual(['pending', undefined]);
});

test('a request to a model is one row, also while it is unanswered', () => {
  const rows = timeline({ type: 'model.requested' }, { type: 'model.finished' }, { type: 'model.requested' });
  expect(rows.map(({ event }) => event.type)).toEqual(['model.requested', 'model.finished']);
});
