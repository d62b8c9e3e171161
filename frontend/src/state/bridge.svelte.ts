import { api } from '../api';
import type { Fault } from '../api/fault';
import { live } from '../api/live.svelte';
import type { Topic } from '../api/platform';
import type { Action } from '../api/types.gen';

async function unfinished(): Promise<Action[]> {
  const all = (await Promise.all([api.Pending(), api.Running()])).flatMap((list) => list ?? []);
  // One that started between the two answers is in both.
  return all
    .filter((action, i) => all.findLastIndex(({ id }) => id === action.id) === i)
    .sort((a, b) => Date.parse(a.created) - Date.parse(b.created));
}

/** What the backend says of itself, kept current for every view. */
class Bridge {
  #status = live(['status', 'settings'], () => api.Status());
  #settings = live(['settings'], () => api.Settings());
  // A change on disk can make a patch stale.
  #actions = this.#ofFolder(['status', 'actions', 'files'], unfinished);
  #grants = this.#ofFolder(['status', 'grants'], () => api.Grants());
  #codes = this.#ofFolder(['status', 'grants'], () => api.Codes());
  #absentees = this.#ofFolder(['status', 'grants'], () => api.Absentees());
  #work = live(['status', 'tasks', 'models'], () => api.Work());

  /** A list of the open folder's. After a switch it is empty until the new folder's has come. */
  #ofFolder<T>(topics: Topic[], load: () => Promise<T[] | null>) {
    const answer = live(topics, async () => ({ root: this.root, items: await load() }));
    return {
      items: (): T[] => (answer.value?.root === this.root && answer.value?.items) || [],
      fault: () => answer.fault,
    };
  }

  readonly status = $derived(this.#status.value);
  readonly root: string | undefined = $derived(this.status?.workspace?.path);
  /** Changes whenever a folder is opened, also one that took the open one's place on disk. */
  readonly serial = $derived(this.status?.serial);
  readonly connection = $derived(this.status?.connection);
  readonly connected = $derived(
    ['starting', 'online', 'reconnecting'].includes(this.connection?.state ?? ''),
  );
  readonly settings = $derived(this.#settings.value?.values);
  readonly settingsFile = $derived(this.#settings.value?.path ?? '');
  /** Why that file can't be read. The settings are then the defaults, and no folder is served. */
  readonly settingsFault = $derived(this.#settings.value?.error);
  readonly grants = $derived(this.#grants.items());
  readonly codes = $derived(this.#codes.items());
  /** The agents that Continue would let back in. */
  readonly absentees = $derived(this.#absentees.items());

  /** The actions that wait or run, oldest first. */
  readonly actions = $derived(this.#actions.items());
  readonly waiting = $derived(this.actions.filter(({ status }) => status === 'pending').length);
  /** How many tasks an agent or a model is on. */
  readonly tasks = $derived(this.#work.value?.tasks ?? 0);
  /** How many answers the gateway is passing on. They outlast a switch of folders. */
  readonly relaying = $derived(this.#work.value?.requests ?? 0);
  /** Whether closing the workspace would cut something short. */
  readonly working = $derived(this.connected || this.actions.length > 0 || this.tasks > 0);

  /** Set while the console can't reach the bridge. */
  lost = $state.raw<Fault>();
  readonly fault = $derived(this.lost ?? this.#status.fault ?? this.#actions.fault() ?? this.#grants.fault());
}

/** Makes something whose effects last as long as the page. */
function forever<T>(make: () => T): T {
  let made!: T;
  $effect.root(() => {
    made = make();
  });
  return made;
}

export const bridge = forever(() => new Bridge());
