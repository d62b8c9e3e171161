import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { topics } from '../api/platform';
import { chineseErrors, messages } from './catalogue';

const placeholders = (text: string) => [...new Set(text.match(/\{\w+\}/g))].sort();

function sources(folder: string, wanted: RegExp): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => wanted.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8'));
}

describe('messages', () => {
  test('no key is in two files, where one would hide the other', () => {
    const files = import.meta.glob<object>('./messages/*.ts', { eager: true, import: 'default' });
    expect(Object.values(files).flatMap(Object.keys).sort()).toEqual(Object.keys(messages).sort());
  });

  test('each has both languages, with the same placeholders', () => {
    for (const [key, [english, chinese]] of Object.entries(messages)) {
      expect.soft(english, key).not.toBe('');
      expect.soft(placeholders(chinese), key).toEqual(placeholders(english));
      if (english !== chinese) expect.soft(chinese, key).toMatch(/[\p{Script=Han}：，。（]/u);
    }
  });
});

describe('errors', () => {
  const go = ['../app', '../internal'].flatMap((folder) => sources(folder, /(?<!_test)\.go$/)).join('\n');
  const code = go.replace(/^\s*\/\/.*$/gm, '');
  const literal = String.raw`(?:"(?:[^"\\]|\\.)*"|\x60[^\x60]*\x60)`;
  const text = String.raw`(${literal}(?:\s*\+\s*${literal})*|\w+)`;
  const call = /(?<!func )\bDefine(?:Notice|Reason)?\((?!key,)/;
  const definition = new RegExp(
    String.raw`${call.source}(?:[\w.]+,)?\s*"([\w.]+)",\s*${text}(?:,\s*${text})?`,
    'g',
  );
  /** A text may be a named constant. */
  const resolve = (argument = '') =>
    /^\w+$/.test(argument) ? (new RegExp(`\\b${argument}\\s*=\\s*${text}`).exec(code)?.[1] ?? '') : argument;
  const defined = Array.from(code.matchAll(definition), ([, key = '', message, hint]) => ({
    key,
    message: resolve(message),
    hint: resolve(hint),
  }));

  test('every definition in the Go source is understood, and has a key of its own', () => {
    expect(defined.length).toBeGreaterThan(0);
    expect(defined.length).toBe(code.split(call).length - 1);
    expect(defined.map(({ key }) => key).filter((key, i, keys) => keys.indexOf(key) !== i)).toEqual([]);
  });

  test('each has Chinese with the same placeholders', () => {
    const chinese = (key: string) => Object.values(chineseErrors[key] ?? {}).join(' ');
    expect(defined.map(({ key }) => key).filter((key) => !/[\p{Script=Han}：]/u.test(chinese(key)))).toEqual(
      [],
    );
    for (const { key, message, hint } of defined) {
      expect.soft(placeholders(chinese(key)), key).toEqual(placeholders(message + hint));
    }
  });

  test('none has the key of a message, which would be shown in its place', () => {
    expect(defined.filter(({ key }) => key in messages)).toEqual([]);
  });

  test('no translation has outlived its error', () => {
    expect(Object.keys(chineseErrors).filter((key) => !defined.some((error) => error.key === key))).toEqual(
      [],
    );
  });
});

test('every event type and action status in the Go source has a name', () => {
  const values = (folder: string, type: string) =>
    sources(`../internal/${folder}`, /(?<!_test)\.go$/).flatMap((source) =>
      Array.from(source.matchAll(new RegExp(`^\\t\\w+ +${type} += "(.+?)"`, 'gm')), (match) => match[1]),
    );
  const groups = {
    event: [...values('platform/ledger', 'Type'), ...values('', 'ledger.Type')],
    task: values('extension/tasks', 'Status'),
    child: [...values('extension/lsp', 'State'), ...values('extension/federation', 'State')],
    actor: values('platform/ledger', 'Actor'),
    door: values('platform/ledger', 'Door'),
    kind: values('action', 'Kind'),
    status: values('action', 'Status'),
    tier: values('access', 'Tier'),
    mode: values('access', 'CommandMode'),
  };
  for (const [group, found] of Object.entries(groups)) {
    expect.soft(found, group).not.toEqual([]);
    expect.soft(found.filter((value) => !(`${group}.${value}` in messages))).toEqual([]);
  }
});

test('every topic in the Go source is listened to', () => {
  const go = sources('../internal', /(?<!_test)\.go$/).join('\n');
  expect(Array.from(go.matchAll(/\bTopic += "(\w+)"/g), (match) => match[1]).sort()).toEqual(
    topics.toSorted(),
  );
});
