import type { Component } from 'svelte';
import Activity from '../activity/Activity.svelte';
import RawEvents from '../events/RawEvents.svelte';
import Viewer from '../files/Viewer.svelte';
import Grants from '../grants/Grants.svelte';
import Pending from '../pending/Pending.svelte';

export type View = Component | { load: () => Promise<{ default: Component }> };

/** The tabs, in order. Each is titled by the message "tab.NAME". */
export const tabs = {
  pending: Pending,
  activity: Activity,
  files: Viewer,
  changes: { load: () => import('../changes/Changes.svelte') },
  grants: Grants,
  tasks: { load: () => import('../tasks/Tasks.svelte') },
  skills: { load: () => import('../skills/Skills.svelte') },
  events: RawEvents,
} satisfies Record<string, View>;

export type Tab = keyof typeof tabs;
