/**
 * Has some fields of an object outlast a reload of the page, and no longer than the window or the tab.
 * Keep no token or key this way.
 */
export function keep<T extends object>(name: string, state: T, fields: (keyof T)[], restore = true): T {
  const key = `arenabridge.kept.${name}`;
  if (restore) Object.assign(state, JSON.parse(sessionStorage.getItem(key) ?? '{}'));
  // Saving only as the page goes costs nothing at each key press.
  saves.set(key, () => JSON.stringify(Object.fromEntries(fields.map((field) => [field, state[field]]))));
  return state;
}

/** A reactive value that outlasts a reload. */
export function keptValue<T>(name: string, initial: T): { value: T } {
  const state = $state({ value: initial });
  return keep(name, state, ['value']);
}

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
const saves = new Map<string, () => string>();

addEventListener('pagehide', () => saves.forEach((text, key) => sessionStorage.setItem(key, text())));
