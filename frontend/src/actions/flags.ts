import type { ChangeDiff, EditFileChange } from '../api/types.gen';
import { t } from '../i18n/index.svelte';
import type { Tone } from '../ui/types';

/** A file of a changeset. A patch's has a few more facts than a command's. */
export type ChangedFile = Omit<ChangeDiff, 'hunks' | 'moved_hunks' | 'texts'> &
  Partial<Pick<EditFileChange, 'sensitive' | 'splits_link'>>;

export interface Flag {
  tone: Tone;
  label: string;
}

/** All that sets a file apart from an ordinary edit. */
export function flags(file: ChangedFile): Flag[] {
  const mode = [file.old_mode, file.new_mode].filter(Boolean).join(' → ');
  const all: [applies: unknown, Tone, string][] = [
    [file.op === 'create' && !file.overwrites, 'good', t('flag.create')],
    [file.op === 'rename', 'accent', t('flag.rename')],
    [file.op === 'delete', 'bad', t('flag.delete')],
    [file.old_kind === 'link' || file.new_kind === 'link', 'neutral', t('flag.link')],
    [file.old_kind === 'folder' || file.new_kind === 'folder', 'neutral', t('flag.folder')],
    [file.overwrites, 'bad', t('flag.overwrite')],
    [file.sensitive, 'warn', t('flag.sensitive')],
    [mode, 'warn', t('flag.mode', { mode })],
    [file.splits_link, 'warn', t('flag.hardLink')],
    [file.binary, 'neutral', t('flag.binary')],
    [file.encoding, 'neutral', file.encoding ?? ''],
  ];
  return all.filter(([applies]) => applies).map(([, tone, label]) => ({ tone, label }));
}
