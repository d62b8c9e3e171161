import { SvelteSet } from 'svelte/reactivity';
import { api } from '../api';
import { live } from '../api/live.svelte';
import { bridge } from './bridge.svelte';
import { view } from './view.svelte';

const wanted = new SvelteSet<() => string[]>();

/** Has some folders watched on disk for as long as the calling component lives. */
export function keepWatched(folders: () => string[]) {
  $effect(() => {
    wanted.add(folders);
    return () => wanted.delete(folders);
  });
}

const parent = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/'))) || '.';

/** Tells the backend what to watch: also the open file, and those that waiting patches would change. */
export function watchFolders() {
  const folders = $derived.by(() => {
    const patched = bridge.actions.flatMap(({ patch }) => patch?.files ?? []);
    const files = [view.file, ...patched.flatMap((file) => [file.path, file.old_path])];
    const all = [
      ...[...wanted].flatMap((list) => list()),
      ...files.flatMap((file) => (file ? parent(file) : [])),
    ];
    // As text, so that the same folders again are no change.
    return JSON.stringify(all.sort().filter((folder, i) => folder !== all[i - 1]));
  });
  return live([], () => (bridge.serial ? api.WatchFolders(JSON.parse(folders)) : undefined));
}
