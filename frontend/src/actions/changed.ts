import type { ShellResult } from '../api/types.gen';

type Lists = Partial<ShellResult>;

/** Every file that a command is known to have changed, the protected ones that are ignored too. */
export function changesOf(result: Lists) {
  const list = <How>(how: How, ...lists: (string[] | undefined)[]) =>
    Array.from(new Set(lists.flatMap((paths) => paths ?? [])), (path) => ({ how, path }));
  return [
    ...list('deleted' as const, result.deleted_protected, result.deleted),
    ...list('created' as const, result.new_protected, result.created),
    ...list('changed' as const, result.changed_protected, result.changed),
  ];
}

/** Whether the lists can be taken as whole. In an older record, only its notes would say that they aren't. */
export function compared({ changes_unknown, notes, warnings, remarks }: Lists): boolean {
  return !changes_unknown && !(notes && !warnings && !remarks);
}
