import { expect, test } from 'vitest';
import { splitCode } from './hint';

test('what stands between backticks is code', () => {
  expect(splitCode('`git init`, or `git <b>`.')).toEqual([
    { text: 'git init', code: true },
    { text: ', or ', code: false },
    { text: 'git <b>', code: true },
    { text: '.', code: false },
  ]);
});

test.each(['Rename a`b.', 'Empty `` quotes.', 'One `\nand ` another.'])('%j stays text', (text) => {
  expect(splitCode(text)).toEqual([{ text, code: false }]);
});
