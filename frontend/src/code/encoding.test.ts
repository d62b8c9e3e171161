import { expect, test } from 'vitest';
import { readAs } from './encoding';

test('spelled-out bytes are read in the chosen encoding', () => {
  expect(readAs('GB18030', 'a \\xC4\\xE3\\xBA\\xC3␍\n')).toBe('a 你好␍\n');
  // The bytes of 说 happen to be valid UTF-8.
  expect(readAs('GB18030', '˵\\xC3\\xF7')).toBe('说明');
  expect(readAs('Big5', '\\xB1K\\xBDX')).toBe('密碼');
});

test('a line in UTF-8, or one that the encoding can’t read, stays as it is', () => {
  expect(readAs('GB18030', '你好\n\\xC4\n\\xC4\\xE3')).toBe('你好\n\\xC4\n你');
});
