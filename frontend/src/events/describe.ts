import type { LogEvent } from '../api/types.gen';
import { nameOf } from '../grants/name';
import { named, t } from '../i18n/index.svelte';
import type { Tone } from '../ui/types';

const tones: Record<string, Tone> = {
  pending: 'warn',
  approved: 'accent',
  running: 'accent',
  starting: 'accent',
  done: 'good',
  ready: 'good',
  blocked: 'warn',
  interrupted: 'warn',
  denied: 'bad',
  conflict: 'bad',
  failed: 'bad',
  unknown: 'bad',
};

export const toneOf = (status: string | undefined): Tone => tones[status ?? ''] ?? 'neutral';

/** Who acted, and for the operator, through which door. */
export function who({ actor, door }: { actor: string; door?: string }): string {
  return door
    ? t('by.door', { actor: named('actor', actor), door: named('door', door) })
    : named('actor', actor);
}

export function what(event: LogEvent): string {
  if (event.type === 'action.finished') return named('status', event.status);
  if (event.type === 'tool.called') {
    const tool = named('tool', event.tool);
    return event.code ? t('activity.inVain', { tool }) : tool;
  }
  if (event.type === 'task.finished') return named('task.ended', event.status);
  if (event.type === 'model.finished') return named('model.ended', event.status);
  return named('event', event.type);
}

function cost({ model, input_tokens, output_tokens, duration_ms = 0 }: LogEvent): string {
  const tokens =
    input_tokens !== undefined && t('usage.tokens', { input: input_tokens, output: output_tokens ?? 0 });
  return [model, tokens, t('usage.ms', { n: duration_ms })].filter(Boolean).join(' · ');
}

/** The bridge's own reasons are translated. That for a denial is what the operator typed. */
export const reasonOf = ({ status, reason }: LogEvent) =>
  status === 'denied' ? (reason ?? '') : named('reason', reason);

const nameIn = ({ type, name, run_id }: LogEvent) =>
  name && type.startsWith('grant.') ? nameOf({ name, id: run_id }) : name;

/** The one detail that tells an event from others of its type. */
export function about(event: LogEvent): string {
  if (event.kind === 'call' && event.tool) return event.tool;
  if (event.type === 'model.finished') return cost(event);
  // A name that was refused must not stand among those that were read.
  const paths = event.paths ?? event.refused ?? [];
  const subject =
    event.type === 'tool.called' ? '' : (nameIn(event) ?? event.model ?? event.url ?? reasonOf(event));
  return event.command?.replace(/\n$/, '') ?? event.query ?? (paths.slice(0, 8).join(', ') || subject);
}
