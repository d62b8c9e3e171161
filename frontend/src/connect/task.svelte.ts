import { keptValue } from '../state/kept.svelte';

/** What the next agent should do. It stays until a prompt has taken it. */
export const task = keptValue('prompt.task', '');
