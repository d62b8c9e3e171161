import type { LogEvent } from '../api/types.gen';

/** One row of the timeline: a lone event, or all the events of one action. */
export interface Entry {
  /** An action's first event, which says what it is. */
  event: LogEvent;
  status?: string;
  /** The event that approved or denied it. */
  decision?: LogEvent;
  outcome?: LogEvent;
  /** The most secrets that one of its answers hid. */
  masked?: number;
}

const statusAfter: Record<string, string> = {
  'action.proposed': 'pending',
  'action.revised': 'pending',
  'action.approved': 'approved',
  'action.started': 'running',
};

/** Folds each action's events into one entry, placed where the action began. Both lists are newest first. */
export function entries(events: LogEvent[]): Entry[] {
  const list: Entry[] = [];
  const actions = new Map<string | undefined, Entry>();
  for (const event of events.toReversed()) {
    if (event.tool === 'wait_for') continue; // it tells nothing that its action's row doesn't
    if (event.type === 'secrets.hidden') {
      const entry = actions.get(event.action_id);
      if (entry) entry.masked = Math.max(entry.masked ?? 0, event.masked ?? 0);
      continue;
    }
    // A model's answer takes the place of the request for it.
    if (event.type === 'model.finished' && list.at(-1)?.event.type === 'model.requested') list.pop();
    if (!event.action_id || !/^(action|undo|redo)\./.test(event.type)) {
      list.push({ event });
      continue;
    }
    const entry = actions.get(event.action_id) ?? { event };
    if (entry.event === event) list.push(entry);
    actions.set(event.action_id, entry);
    if (event.type === 'action.approved' || event.status === 'denied') entry.decision = event;
    if (event.type === 'action.revised') entry.decision = undefined;
    if (event.type === 'action.finished') entry.outcome = event;
    // The first release recorded an action as running while it was being undone.
    if (event.type !== 'undo.started') {
      entry.status = event.status ?? statusAfter[event.type];
    }
  }
  return list.reverse();
}
