import type { ServerRequest } from '../api/types.gen';
import { t } from '../i18n/index.svelte';
import { linesOf, pairsOf, pathOf } from '../settings/typed';

const lines = (pairs: Record<string, string | undefined> | null | undefined, joint: string) =>
  Object.entries(pairs ?? {})
    .map((pair) => pair.join(joint))
    .join('\n');

/** A server as its form holds it: empty, or as it is saved. */
export const formOf = (saved?: ServerRequest) => ({
  name: saved?.name ?? '',
  tier: saved?.tier ?? 'code',
  transport: saved?.url ? 'http' : 'stdio',
  program: saved?.command?.[0] ?? '',
  args: saved?.command?.slice(1).join('\n') ?? '',
  cwd: saved?.cwd ?? '',
  env: lines(saved?.env, '='),
  url: saved?.url ?? '',
  headers: lines(saved?.headers, ': '),
  sse: saved?.sse ?? false,
});

export type ServerForm = ReturnType<typeof formOf>;

export const complete = (form: ServerForm) =>
  !!form.name.trim() && !!(form.transport === 'http' ? form.url : form.program).trim();

/** Arguments that were not touched stay as they are saved, since lines can't hold an empty one, or one of two lines. */
export function requestOf(form: ServerForm, saved?: ServerRequest): ServerRequest {
  const common = { name: form.name.trim(), tier: form.tier };
  if (form.transport === 'http')
    return { ...common, url: form.url, sse: form.sse, headers: pairsOf(form.headers, t('servers.headers')) };
  const args = form.args === formOf(saved).args ? (saved?.command?.slice(1) ?? []) : linesOf(form.args);
  const command = [pathOf(form.program), ...args];
  return { ...common, command, cwd: pathOf(form.cwd), env: pairsOf(form.env, t('servers.env')) };
}
