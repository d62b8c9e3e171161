import { keep } from '../state/kept.svelte';

/** The message being written, and the grant that it is for. With none, it is for all. */
export const unsent = $state({ text: '', grant: '' });
keep('message', unsent, ['text', 'grant']);

/** Set to move the focus to the message box, as soon as that is on screen. */
export const wanted = $state({ focus: false });
