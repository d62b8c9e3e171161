import { api } from '../api';
import type { LogEvent, LedgerQuery } from '../api/types.gen';

const limit = 1000;
/** No index finds a text, so one request for it reads only this many events. */
const textSpan = 50_000;

/** Every event that a query selects from one stretch of the ledger, newest first. */
export interface Page {
  query: LedgerQuery;
  events: LogEvent[];
  /** The events up to this seq have not been looked at. */
  floor: number;
  /** It is not full, although there is more to look at. */
  unfinished: boolean;
}

export async function newestSeq(): Promise<number> {
  return (await api.Events({ latest: true, limit: 1 }))?.[0]?.seq ?? 0;
}

/** Reads back from the event `top`, and no further than the one that follows `bottom`. */
export async function page(query: LedgerQuery, top: number, bottom = 0): Promise<Page> {
  const since = query.text ? Math.max(bottom, top - textSpan) : bottom;
  const events = (
    (await api.Events({ ...query, since, before: top + 1, latest: true, limit })) ?? []
  ).reverse();
  const last = events[limit - 1];
  return { query, events, floor: last ? last.seq - 1 : since, unfinished: !last && since > bottom };
}

/** Every event that a query selects, oldest first, as JSON Lines. */
export async function jsonLines(query: LedgerQuery): Promise<string> {
  let text = '';
  for (let since = 0; ;) {
    const events = (await api.Events({ ...query, since, limit })) ?? [];
    const last = events.at(-1);
    if (!last) return text;
    text += events.map((event) => `${JSON.stringify(event)}\n`).join('');
    since = last.seq;
  }
}
