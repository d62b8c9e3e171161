/** The encodings that people pick for a file that is not UTF-8: each one's WHATWG label, and its usual name. */
export const encodings = [
  ['GB18030', 'GBK / GB18030'],
  ...['Big5', 'Shift_JIS', 'EUC-KR', 'windows-1251', 'windows-1252'].map((name) => [name, name] as const),
] as const;

/** How a diff spells a byte that is not valid UTF-8. */
const escape = /\\x([89A-F][0-9A-F])/;

const bytesOf = (text: string) =>
  Uint8Array.from(
    text
      .split(escape)
      .flatMap((part, i) => (i % 2 ? parseInt(part, 16) : [...new TextEncoder().encode(part)])),
  );

/** Reads the spelled-out bytes of a diff's text in an encoding. A line that is not valid in it stays as it is. */
export function readAs(encoding: string, text: string): string {
  return text.replace(/[^\n␍␀]+/g, (line) => {
    try {
      return escape.test(line) ? new TextDecoder(encoding, { fatal: true }).decode(bytesOf(line)) : line;
    } catch {
      return line;
    }
  });
}
