import { toFault, type Fault } from './fault';
import { topics as allTopics, type Topic } from './platform';

const versions = $state(Object.fromEntries(allTopics.map((topic) => [topic, 0])) as Record<Topic, number>);

/** Makes every view of these topics ask again. With no topics, changes may have been missed: all do. */
export function changed(topics: Topic[]) {
  for (const topic of topics.length > 0 ? topics : allTopics) versions[topic]++;
}

/** A rest between requests, for an answer that is costly and whose topic a busy agent keeps changing. */
export const leisurely = 500;

export interface Live<T> {
  readonly value: T | undefined;
  readonly fault: Fault | undefined;
}

/**
 * Keeps an answer of the backend current, for as long as the calling component lives. It asks again when
 * a topic is announced, or when state that `load` reads before its first await changes. One request is in
 * flight at a time, so a burst of changes costs two requests and answers never arrive out of order.
 */
export function live<T>(topics: Topic[], load: () => Promise<T> | undefined, restMs = 0): Live<T> {
  let value = $state.raw<T>();
  let fault = $state.raw<Fault>();
  let round = $state(0);
  let busy = false;
  let behind = false;

  async function ask() {
    busy = true;
    try {
      value = await load();
      fault = undefined;
    } catch (error) {
      fault = toFault(error);
    }
    if (restMs > 0) await new Promise((rested) => setTimeout(rested, restMs));
    busy = false;
    if (behind) round++;
  }

  $effect(() => {
    void [round, ...topics.map((topic) => versions[topic])];
    behind = busy;
    if (!busy) void ask();
  });

  return {
    get value() {
      return value;
    },
    get fault() {
      return fault;
    },
  };
}

/**
 * Polls for what no topic announces. A `load` that calls the result is asked again at each interval at which
 * `wanted` holds, for as long as the calling component lives.
 */
export function every(ms: number, wanted: () => boolean = () => true): () => number {
  let round = $state(0);
  $effect(() => {
    const timer = setInterval(() => {
      if (wanted()) round++;
    }, ms);
    return () => clearInterval(timer);
  });
  return () => round;
}
