import type { Language } from '../i18n/index.svelte';
import type { Section } from '../settings/sections';
import type { Tab } from '../shell/tabs';

/** A page of the guide and, where only a part is meant, that part's anchor in each language. */
export type Topic = [page: string, anchors?: Record<Language, string>];

const record: Topic = ['access', { en: 'see-what-an-agent-did', zh: '查看智能体做过什么' }];

/** The part of the guide that explains each tab, each section of Settings, and a few other screens. */
export const topics = {
  start: ['first-patch'],
  trouble: ['troubleshooting'],
  continue: ['continue'],

  pending: ['review'],
  activity: record,
  files: ['secrets', { en: 'check-what-is-hidden', zh: '查看隐藏了什么' }],
  changes: ['undo'],
  grants: ['access'],
  tasks: ['extend', { en: 'tasks', zh: '任务' }],
  skills: ['extend', { en: 'skills', zh: '技能' }],
  events: record,

  general: ['README'],
  clients: ['clients', { en: 'an-editor-on-this-computer', zh: '本机的编辑器' }],
  tunnel: ['continue', { en: 'keep-the-same-address', zh: '使用固定地址' }],
  proxy: ['troubleshooting'],
  protected: ['secrets', { en: 'protect-more-files', zh: '保护更多文件' }],
  commands: ['commands'],
  models: ['extend', { en: 'models', zh: '模型' }],
  servers: ['extend', { en: 'other-mcp-servers', zh: '其他-mcp-服务器' }],
  navigation: ['extend', { en: 'code-navigation', zh: '代码导航' }],
  retention: ['undo', { en: 'what-cant-be-undone', zh: '哪些无法撤销' }],
  doctor: ['troubleshooting'],
} satisfies Record<Tab | Section | 'start' | 'trouble' | 'continue', Topic>;

export type TopicName = keyof typeof topics;

/** Where a topic is, as a path below docs. */
export function addressOf([page, anchors]: Topic, language: Language): string {
  return `guide/${language}/${page}.md${anchors ? `#${anchors[language]}` : ''}`;
}
