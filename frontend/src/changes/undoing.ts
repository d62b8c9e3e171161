import type { UndoRequest } from '../api/types.gen';
import { plain } from '../code/hidden';
import { t } from '../i18n/index.svelte';

/** An undo or a redo that waits to be confirmed, and the question that asks for it. */
export interface Undoing {
  request: UndoRequest;
  title: string;
}

export const undoOf = (id: string, kind: string): Undoing => ({
  request: { id },
  title: t(kind === 'patch' ? 'undo.askPatch' : kind === 'input' ? 'undo.askInput' : 'undo.askCommand'),
});

export const redoOf = (id: string): Undoing => ({ request: { id, redo: true }, title: t('redo.ask') });

export const goingBackTo = (id: string): Undoing => ({
  request: { id, since: true },
  title: t('undo.askSince'),
});

/** All that a grant changed, or with none, all that agents changed since the folder was opened. */
export const undoAll = (grant?: string, name = ''): Undoing => ({
  request: { grant },
  title: grant ? t('undo.askRun', { name }) : t('undo.askAll'),
});

export const undoFile = (path: string, grant?: string): Undoing => ({
  request: { path, grant },
  title: t('undo.askFile', { path: plain(path) }),
});
