import { structuredPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { layOut, numberLines, sideBySide, splitLines } from './diff';
import { hasHidden, plain, reveal } from './hidden';
import { changedWords, spans } from './spans';
import { colour } from './syntax';

describe('hidden characters', () => {
  test.each([
    ['\u202e', 'U+202E'],
    ['\u2066', 'U+2066'],
    ['\u200b', 'U+200B'],
    ['\ufeff', 'U+FEFF'],
    ['\u00a0', 'U+00A0'],
    ['\u3164', 'U+3164'],
    ['\u2028', 'U+2028'],
    ['\u009b', 'U+009B'],
    ['\u{e0041}', 'U+E0041'],
    ['\x1b', 'ESC'],
    ['\r', 'CR'],
  ])('%j is shown as %s', (character, label) => {
    expect(reveal(`a${character}b`).map((piece) => piece.text)).toEqual(['a', label, 'b']);
  });

  test('ordinary text is left alone', () => {
    expect(hasHidden('func 主函数() {\n\t// café\u3000שלום 🙂 ⚠️\n}')).toBe(false);
  });

  test('a selector is hidden anywhere but once after a symbol', () => {
    expect(plain('a\ufe0f ⚠\ufe0f\ufe0f')).toBe('a‹U+FE0F› ⚠\ufe0f‹U+FE0F›');
  });

  test('a flood of them is still revealed, in few pieces', () => {
    const pieces = reveal('a\u200b'.repeat(10_000));
    expect(pieces.length).toBeLessThan(600);
    expect(pieces.some(({ text }) => hasHidden(text))).toBe(false);
  });

  test('a name has no room for a line break', () => {
    expect(plain('a.txt\nb.txt')).toBe('a.txt‹LF›b.txt');
  });
});

/** Makes a hunk of lines that each begin with their sign. */
function hunk(lines: string[], old = 1, fresh = 1) {
  const kind = (line: string) => ({ '+': 'added', '-': 'removed' })[line.charAt(0)] ?? 'same';
  return { old, new: fresh, runs: lines.map((line) => ({ kind: kind(line), lines: [line.slice(1)] })) };
}

describe('a diff', () => {
  test('with its gaps filled gives both files, each line at its number', () => {
    let seed = 1;
    const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
    // Lines that look like a diff's own syntax are among them.
    const line = () => ['-- a', '++ b', '@@ -1 +1 @@', '', `line ${random(99)}`][random(5)] ?? '';
    const file = (lines: string[]) => lines.map((text) => `${text}\n`).join('');

    for (let round = 0; round < 300; round++) {
      const before = Array.from({ length: random(60) }, line);
      const after = before.flatMap((text) => [[], [line()], [text, line()]][random(25)] ?? [text]);
      if (random(4) === 0) after.unshift(line());
      const { hunks } = structuredPatch('f', 'f', file(before), file(after), '', '', { context: random(4) });
      const diff = numberLines(
        hunks.map((h) =>
          hunk(
            h.lines.map((text) => `${text}\n`),
            h.oldStart,
            h.newStart,
          ),
        ),
      );
      const everyGap = Object.fromEntries(Array.from({ length: 61 }, (_, line) => [line, Infinity]));
      const rows = layOut(diff, splitLines(file(before)), everyGap, false);
      const lines = rows.flatMap((row) => ('line' in row ? row.line : []));
      const side = (name: 'before' | 'after') => lines.filter((l) => l[name]).map((l) => [l[name], l.text]);
      expect(side('before')).toEqual(before.map((text, i) => [i + 1, text]));
      expect(side('after')).toEqual(after.map((text, i) => [i + 1, text]));
    }
  });

  test('pairs removed lines with the added ones that follow', () => {
    const lines = numberLines([hunk(['-a', '-b', '+A', ' c', '+D', '-e', '+E'])]).hunks[0]?.lines ?? [];
    const pairs = sideBySide(lines).map(([left, right]) => `${left?.text ?? '_'}${right?.text ?? '_'}`);
    expect(pairs).toEqual(['aA', 'b_', 'cc', '_D', 'eE']);
  });

  test('keeps how each line ends', () => {
    expect(numberLines([hunk(['-a\r\n', '+a'])]).hunks[0]?.lines).toMatchObject([
      { text: 'a', crlf: true },
      { text: 'a', unterminated: true },
    ]);
  });
});

describe('a line', () => {
  test('marks the words that changed, unless nearly all did', () => {
    expect(changedWords('return a + c', 'return a + b')).toEqual([{ from: 11, to: 12, style: 'changed' }]);
    expect(changedWords('something else entirely', 'return a + b')).toEqual([]);
  });

  test('layers colours, changes and hidden characters', async () => {
    const colours = await colour('cmd/main.go', 'package main\n\nvar s = "a\u200bb"\n');
    const drawn = spans('var s = "a\u200bb"', colours?.(3) ?? [], [{ from: 11, to: 12, style: 'changed' }]);
    expect(drawn.map(({ text, style }) => `${text}:${style}`)).toEqual([
      'var:keyword',
      ' s = :',
      '"a:string',
      'U+200B:hidden-character',
      'b:string changed',
      '":string',
    ]);
  });
});
