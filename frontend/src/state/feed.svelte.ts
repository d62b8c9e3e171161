import { live } from '../api/live.svelte';
import type { LogEvent, LedgerQuery } from '../api/types.gen';
import { toasts } from '../ui/toasts.svelte';
import { newestSeq, page, type Page } from './pages';

/** The events that a query selects, newest first. It follows the ledger, and goes back a page at a time. */
export function feed(query: () => LedgerQuery) {
  let events = $state.raw<LogEvent[]>([]);
  let oldest = $state.raw<Page>();
  let top = 0;
  let continued: Page | undefined;
  const wanted = $derived(query());

  const loaded = live(['events'], async () => {
    const asked = wanted;
    const newTop = await newestSeq();
    const bottom = oldest?.query === asked ? top : 0;
    const newest = await page(asked, newTop, bottom);
    top = newTop;
    // The page may not reach back to the events that we have.
    if (bottom === 0 || newest.floor > bottom) [events, oldest] = [newest.events, newest];
    else if (newest.events.length > 0) events = newest.events.concat(events);
  });

  async function continueFrom(last: Page) {
    continued = last;
    try {
      const next = await page(last.query, last.floor);
      if (oldest === last) [events, oldest] = [events.concat(next.events), next];
    } finally {
      if (continued === last) continued = undefined;
    }
  }

  function older() {
    if (oldest && oldest.floor > 0 && oldest !== continued) void toasts.watch(continueFrom(oldest));
  }

  $effect(() => {
    if (oldest?.unfinished) older();
  });

  return {
    get events() {
      return events;
    },
    get ready() {
      return oldest !== undefined;
    },
    get complete() {
      return !oldest?.floor;
    },
    /** How many events a search that is under way has yet to read. */
    get unsearched() {
      return oldest?.unfinished ? oldest.floor : 0;
    },
    get fault() {
      return loaded.fault;
    },
    older,
  };
}
