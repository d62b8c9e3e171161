import actions from './messages/actions';
import changes from './messages/changes';
import commands from './messages/commands';
import connect from './messages/connect';
import controls from './messages/controls';
import continuity from './messages/continuity';
import forms from './messages/forms';
import guide from './messages/guide';
import history from './messages/history';
import models from './messages/models';
import navigation from './messages/navigation';
import remembered from './messages/remembered';
import project from './messages/project';
import secrets from './messages/secrets';
import review from './messages/review';
import servers from './messages/servers';
import settings from './messages/settings';
import shell from './messages/shell';
import skills from './messages/skills';
import storage from './messages/storage';
import tasks from './messages/tasks';
import terms from './messages/terms';

/** Each message stands beside its translation, so neither can be changed or added alone. */
export type Messages = Record<string, [english: string, chinese: string]>;

export const messages = {
  ...terms,
  ...shell,
  ...changes,
  ...connect,
  ...continuity,
  ...actions,
  ...commands,
  ...review,
  ...history,
  ...settings,
  ...controls,
  ...forms,
  ...guide,
  ...storage,
  ...tasks,
  ...skills,
  ...models,
  ...servers,
  ...secrets,
  ...remembered,
  ...navigation,
  ...project,
};

export type Key = keyof typeof messages;

type Errors = Record<string, { message: string; hint: string }>;

/** The Chinese of the backend's errors, a file for each Go package. Their English is in the Go source. */
export const chineseErrors: Errors = Object.assign(
  {},
  ...Object.values(import.meta.glob<Errors>('./errors/*.zh.json', { eager: true, import: 'default' })),
);
