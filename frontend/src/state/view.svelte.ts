import type { Action, LogEvent } from '../api/types.gen';
import type { Undoing } from '../changes/undoing';
import type { TopicName } from '../guide/topics';
import type { Section } from '../settings/sections';
import type { Tab } from '../shell/tabs';
import { keep } from './kept.svelte';

/** What the inspector describes. */
export type Subject =
  { kind: 'action'; action: Action } | { kind: 'event'; event: LogEvent } | { kind: 'file'; path: string };

/** Where the operator is looking. Only the operator changes it: nothing that arrives does. */
class View {
  tab = $state<Tab | 'settings'>('pending');
  subject = $state.raw<Subject>();
  /** The action open in Pending. */
  reviewing = $state<string>();
  /** The run shown in Activity, and the action opened from it. */
  run = $state<string>();
  action = $state<string>();
  runShows = $state<'timeline' | 'seen'>('timeline');
  undoing = $state.raw<Undoing>();
  /** The grant whose net change is shown in Changes, if not everyone's. */
  changesOf = $state<string>();
  file = $state<string>();
  section = $state<Section>('general');
  /** The part of the guide that is open. */
  guide = $state<TopicName>();

  openFile(path: string) {
    this.file = path;
    this.tab = 'files';
  }

  openRun(run: string | undefined, action?: string) {
    [this.run, this.action] = [run, action];
    this.tab = 'activity';
  }

  openSettings(section: Section) {
    this.section = section;
    this.tab = 'settings';
  }

  /** Drops whatever belonged to the last workspace. */
  forget() {
    this.subject =
      this.reviewing =
      this.run =
      this.action =
      this.undoing =
      this.changesOf =
      this.file =
        undefined;
  }
}

export const view = keep('view', new View(), [
  'tab',
  'section',
  'reviewing',
  'run',
  'action',
  'runShows',
  'changesOf',
  'file',
  'guide',
]);

/** Points the inspector at something for as long as the calling component lives. */
export function inspect(subject: () => Subject | undefined) {
  $effect(() => {
    view.subject = subject();
    return () => (view.subject = undefined);
  });
}
