/** Splits a hint around the parts in backticks. A backtick with no partner on its line stays text. */
export function splitCode(hint: string): { text: string; code: boolean }[] {
  return hint.split(/`([^`\n]+)`/).flatMap((text, i) => (text ? { text, code: i % 2 === 1 } : []));
}
