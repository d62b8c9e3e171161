import FileDiff from '@lucide/svelte/icons/file-diff';
import GitCommit from '@lucide/svelte/icons/git-commit-horizontal';
import Keyboard from '@lucide/svelte/icons/keyboard';
import KeyRound from '@lucide/svelte/icons/key-round';
import Plug from '@lucide/svelte/icons/plug';
import Terminal from '@lucide/svelte/icons/terminal';
import type { Component } from 'svelte';
import type { Action } from '../api/types.gen';
import { t } from '../i18n/index.svelte';
import type { PatchReview } from '../review/patchReview.svelte';
import Call from '../servers/Call.svelte';
import type { Icon } from '../ui/types';
import Command from './Command.svelte';
import Commit from './Commit.svelte';
import Input from './Input.svelte';
import Pairing from './Pairing.svelte';
import Patch from './Patch.svelte';

/** What an approval may say besides yes. */
export interface Terms {
  tier?: string;
  remember?: boolean;
  always?: boolean;
  message?: string;
}

export interface BodyProps {
  action: Action;
  /** The terms of the approval. They stay with the action until it is decided. */
  terms: Terms;
  onterms: (terms: Terms) => void;
  review: PatchReview;
}

export interface Kind {
  icon: Icon;
  Body: Component<BodyProps>;
  /** One line that tells it from others in the queue. */
  headline: (action: Action) => string;
}

const byTitle = (action: Action) => action.title;

/** How each kind of action is shown. Each is named by the message "kind.NAME"; what it allows is in `action.traits`. */
const kinds: Record<string, Kind> = {
  pairing: {
    icon: KeyRound,
    Body: Pairing,
    headline: (action) => t('pairing.headline', { name: action.agent }),
  },
  patch: { icon: FileDiff, Body: Patch, headline: byTitle },
  command: { icon: Terminal, Body: Command, headline: byTitle },
  commit: { icon: GitCommit, Body: Commit, headline: byTitle },
  input: { icon: Keyboard, Body: Input, headline: ({ title }) => title.replace(/\n$/, '↵') },
  call: { icon: Plug, Body: Call, headline: byTitle },
};

export function kindOf(name: string): Kind {
  const kind = kinds[name];
  if (!kind) throw new Error(`actions of the kind "${name}" have no view`);
  return kind;
}
