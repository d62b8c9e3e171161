import { api } from '../api';
import { leisurely, live, type Live } from '../api/live.svelte';
import { bridge } from '../state/bridge.svelte';

type Marks = Record<string, 'read' | 'changed'>;

async function marksOf(runs: string[]): Promise<Marks> {
  const marks: Marks = Object.create(null); // a file may be named "constructor"
  for (const { path, changed } of (await api.SeenOrChanged(runs)) ?? []) {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const name = path.slice(0, end);
      marks[name] = changed ? 'changed' : (marks[name] ?? 'read');
    }
  }
  return marks;
}

/** What the agents that have access now have seen or changed, by path. A folder takes its files' marks. */
export function agentMarks(): Live<Marks> {
  return live(['events'], () => marksOf(bridge.grants.map(({ id }) => id)), leisurely);
}
