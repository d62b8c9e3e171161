const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Brings each field that has not been edited up to date, in the edits and in what they began from. */
export function rebase(base: unknown, edited: unknown, now: unknown): { base: unknown; edited: unknown } {
  if (JSON.stringify(base) === JSON.stringify(edited)) return { base: now, edited: structuredClone(now) };
  if (!isGroup(base) || !isGroup(edited) || !isGroup(now)) return { base, edited };
  const fields = Object.keys({ ...base, ...edited, ...now }).map(
    (name) => [name, rebase(base[name], edited[name], now[name])] as const,
  );
  const side = (which: 'base' | 'edited') =>
    Object.fromEntries(fields.map(([name, field]) => [name, field[which]]));
  return { base: side('base'), edited: side('edited') };
}
