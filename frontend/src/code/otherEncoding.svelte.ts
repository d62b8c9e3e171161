import { Remembered } from '../ui/remembered.svelte';

/** The encoding that the operator last picked for a file that is not UTF-8, or "". Diffs of such files are read in it. */
export const otherEncoding = new Remembered<string>('encoding', '');
