import { untrack } from 'svelte';
import { api } from '../api';
import { Attempt } from '../api/attempt.svelte';
import type { SettingsSettings as Settings } from '../api/types.gen';
import { bridge } from '../state/bridge.svelte';
import { keep } from '../state/kept.svelte';
import { rebase } from './rebase';

/** Changes some settings, and keeps the rest as they are in their file. */
export async function saveSettings(to: Partial<Settings>, from: Partial<Settings> = {}): Promise<Settings> {
  const { values } = await api.Settings();
  return (await api.EditSettings({ from: { ...values, ...from }, to: { ...values, ...to } })).values;
}

/** A section's edits of some settings, until they are saved or discarded. */
class Draft<K extends keyof Settings> extends Attempt {
  values = $state() as Pick<Settings, K>;
  /** What the edits began from. Only the difference is saved, so a change made elsewhere meanwhile stays. */
  base = $state.raw<Partial<Settings>>({});
  #keys: K[];

  constructor(keys: K[]) {
    super();
    this.#keys = keys;
    this.reset();
  }

  #ownOf(settings = bridge.settings) {
    return Object.fromEntries(this.#keys.map((key) => [key, settings?.[key]]));
  }

  /** Takes in the settings that are now in force, and keeps the edits. */
  follow(settings = bridge.settings) {
    const { base, edited } = rebase(this.base, $state.snapshot(this.values), this.#ownOf(settings));
    this.base = base as Partial<Settings>;
    this.values = edited as Pick<Settings, K>;
  }

  reset(settings = bridge.settings) {
    const base = this.#ownOf(settings);
    this.base = base;
    this.values = structuredClone(base) as Pick<Settings, K>;
    this.fault = undefined;
  }

  get changed(): boolean {
    return JSON.stringify(this.values) !== JSON.stringify(this.base);
  }

  /** The refusal of one field, named by its path in settings.json. */
  faultIn(field: string) {
    return this.fault?.args?.field === field ? this.fault : undefined;
  }

  save(): Promise<boolean> {
    const edited = $state.snapshot(this.values) as Partial<Settings>;
    // The backend tidies some values, such as an address without its scheme.
    return this.run(async () => this.reset(await saveSettings(edited, this.base)));
  }
}

const drafts: Record<string, unknown> = {};

/** The draft of some settings. Edits outlast the calling component; the other fields follow what is in force. */
export function draftOf<K extends keyof Settings>(...keys: K[]): Draft<K> {
  const draft = (drafts[keys.join()] ??= keep(`settings.${keys.join()}`, new Draft(keys), [
    'base',
    'values',
  ])) as Draft<K>;
  $effect.pre(() => {
    const { settings } = bridge;
    untrack(() => (draft.changed ? draft.follow(settings) : draft.reset(settings)));
  });
  return draft;
}
