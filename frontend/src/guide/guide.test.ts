import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chineseErrors, messages } from '../i18n/catalogue';
import { pageOf, pages, resolve } from './manual';
import { anchorOf, find, parse, plainText } from './markdown';
import { addressOf, topics } from './topics';

const linesOf = (folder: string) =>
  readdirSync(join('../internal', folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!_test)\.(go|py)$/.test(name))
    .flatMap((name) => readFileSync(join('../internal', folder, name), 'utf8').split('\n'));

const goSource = linesOf('.');
/** What an agent is told, and passes on, is English in either language. */
const toAgents = ['access', 'tools', 'agent/pairing/client'].flatMap(linesOf);

/** Whether a message holds all parts of a quote, in which … stands for what varies. */
const quotes = (quote: string, message: string) =>
  quote.split('…').every((part) => message.includes(part.trim()));

const languages = [
  { language: 'en', column: 0, errors: goSource },
  { language: 'zh', column: 1, errors: Object.values(chineseErrors).map(({ message }) => message) },
] as const;

describe.each(languages)('the guide in $language', ({ language, column, errors }) => {
  const labels = Object.values(messages).map((message) => message[column]);
  const guide = Object.entries(pages).flatMap(([page, source = '']) =>
    page.startsWith(`guide/${language}/`) ? parse(source) : [],
  );
  const texts = (tag: string) => find(guide, tag).map((piece) => plainText(piece).replace(/\s+/g, ' '));

  test('has in bold only what the window says', () => {
    const bare = (label: string) => label.replace(/[….。]$/, '');
    const known = new Set(labels.map(bare));
    expect(texts('strong')).not.toEqual([]);
    expect(texts('strong').filter((text) => !known.has(bare(text)))).toEqual([]);
  });

  test('quotes only messages that exist', () => {
    const said = [...labels, ...errors, ...toAgents];
    const exists = (quote: string) => said.some((message) => quotes(quote, message));
    expect(texts('blockquote')).not.toEqual([]);
    expect(texts('blockquote').filter((quote) => !exists(quote))).toEqual([]);
  });

  test('quotes every way in which a connection can fail', () => {
    // A key with no hint is only the cause within another's message.
    const typingErrors = ['tunnel.bad_token', 'tunnel.bad_url', 'proxy.address'];
    const failures = Object.keys(chineseErrors).filter(
      (key) => /^(tunnel|proxy)\./.test(key) && chineseErrors[key]?.hint && !typingErrors.includes(key),
    );
    // In Go, a message stands on the line after its key.
    const wording = (key: string) =>
      language === 'zh'
        ? chineseErrors[key]?.message
        : goSource[goSource.findIndex((line) => line.includes(`"${key}",`)) + 1];
    const quoted = texts('blockquote');
    expect(failures).not.toEqual([]);
    expect(failures.filter((key) => !quoted.some((quote) => quotes(quote, wording(key) ?? '')))).toEqual([]);
  });

  test('has the part that each view links to', () => {
    for (const topic of Object.values(topics)) {
      const address = addressOf(topic, language);
      const page = pageOf(address);
      const headings = find(parse(pages[page] ?? ''), 'h1', 'h2');
      expect
        .soft(headings.map((heading) => (heading.tag === 'h1' ? page : `${page}#${anchorOf(heading)}`)))
        .toContain(address);
    }
  });
});

test('a page loses no text, and its HTML stays text', () => {
  const pieces = parse('<b>a</b> [b] `c`\n\n| | d |\n|---|---|\n| e \\| f | |\n');
  expect(find(pieces, 'p').map(plainText)).toEqual(['<b>a</b> [b] c']);
  expect(find(pieces, 'th', 'td').map(plainText)).toEqual(['', 'd', 'e | f', '']);
});

test('a link is resolved from its page', () => {
  expect(resolve('guide/zh/undo.md', '#撤销')).toBe('guide/zh/undo.md#撤销');
  expect(resolve('guide/zh/undo.md', '../../reference/undo.md')).toBe('reference/undo.md');
  expect(resolve('guide/zh/undo.md', 'https://example.com/docs/')).toBeUndefined();
});
