import type { FaultNotice } from '../api/types.gen';
import { chineseErrors, messages, type Key } from './catalogue';

export type { Key };
export type Language = 'en' | 'zh';
type Args = Record<string, string | number>;

const system: Language = navigator.language.toLowerCase().startsWith('zh') ? 'zh' : 'en';
let current = $state<Language>(system);

export const language = () => current;
export const locale = () => (current === 'zh' ? 'zh-CN' : 'en');

/** Takes the language setting, which may defer to the system. */
export function setLanguage(setting: string | undefined) {
  current = setting === 'en' || setting === 'zh' ? setting : system;
}

/** One pass over the template, so that braces in a value stay text. */
function fill(template: string, args: Args): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => {
    const value = args[name] ?? whole;
    return typeof value === 'number' ? value.toLocaleString('en') : value;
  });
}

/** A message in the current language. English of the form "one|many" is chosen by the argument n. */
export function t(key: Key, args: Args = {}): string {
  const [one = '', many = one] = messages[key][current === 'zh' ? 1 : 0].split('|');
  return fill(args.n === 1 ? one : many, args);
}

const known = (key: string): key is Key => key in messages;

/** The name of one of the backend's values, such as a tier. One that has no name yet is shown as it is. */
export function named(group: string, value: string | undefined, args?: Args): string {
  const key = `${group}.${value}`;
  return known(key) ? t(key, args) : (value ?? '');
}

/** The arguments that hold one of the backend's values, and the group that names them. */
const terms = { state: 'link', status: 'status', kind: 'kind', tier: 'tier' };

function termsIn(args: Record<string, string>): Record<string, string> {
  const present = Object.entries(terms).filter(([name]) => name in args);
  return Object.fromEntries(present.map(([name, group]) => [name, named(group, args[name])]));
}

/** A notice's or a fault's message and next step, in the current language. */
export function explain({ key = '', args = {}, message, hint, cause }: FaultNotice): {
  message: string;
  hint: string;
} {
  if (known(key)) return { message: t(key, args), hint: named(key, 'hint', args) };
  const chinese = current === 'zh' && chineseErrors[key];
  if (!chinese) return { message, hint };
  const inner = cause && explain(cause);
  const values: Record<string, string> = {
    ...args,
    ...termsIn(args),
    ...(inner && { cause: inner.message + inner.hint }),
  };
  // A cause that is a fault brings its own full stop.
  const template = values.cause?.endsWith('。')
    ? chinese.message.replace('{cause}。', '{cause}')
    : chinese.message;
  return { message: fill(template, values), hint: fill(chinese.hint, values) };
}
