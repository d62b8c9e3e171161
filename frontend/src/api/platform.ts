import type { Fault } from './fault';

export const topics = [
  'status',
  'actions',
  'grants',
  'events',
  'files',
  'output',
  'settings',
  'tasks',
  'skills',
  'models',
  'servers',
  'navigation',
  'remembered',
] as const;

export type Topic = (typeof topics)[number];

export interface Listener {
  /** With no topics, anything may have changed. */
  changed(topics: Topic[]): void;
  /** The backend can't be reached, or with no fault, can be again. */
  lost(fault?: Fault): void;
  /** The operator asked to close the window while work is live. */
  closing(): void;
}

/** All that differs between the window and the browser console. */
export interface Platform {
  /** Calls a method of the operator package. It rejects with a Refusal. */
  call(method: string, args: unknown[]): Promise<unknown>;
  listen(listener: Listener): void;
  /** Reports whether the clipboard now holds the text. */
  copy(text: string): Promise<boolean>;
  /** Reports whether the operator went through with saving the file. */
  save(name: string, text: string): Promise<boolean>;
  /** Opens an address in the operator's own browser. */
  browse(url: string): void;
  setTitle(title: string): void;
  /** Shows a notification. The text must be our own, never an agent's: some desktops interpret it. */
  notify(text: string): void;
  /** A browser shows notifications only if it was asked at a click. */
  allowNotifications?(): void;
  /** The native folder dialog, which gives '' if cancelled. A browser has none for the bridge's machine. */
  pickFolder?(title: string): Promise<string>;
  /** The native dialog for a file that fits one of the patterns, which semicolons separate. */
  pickFile?(title: string, patterns: string): Promise<string>;
  quit?(): void;
}
