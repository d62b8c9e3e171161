import { plain } from '../code/hidden';
import { t } from '../i18n/index.svelte';

/** The backend gives no other grant this name. */
const local = 'Local clients';

/**
 * What to call the agent of a grant. Its name is its own claim, which another may make too, so the end of the
 * grant's id goes with it. An agent that is still pairing has no id yet.
 */
export function partsOf({ name, id }: { name: string; id?: string }): { name: string; tag?: string } {
  if (id && name === local) return { name: t('grants.local') };
  return { name: plain(name), tag: id && `#${id.slice(-4)}` };
}

/** Those parts as one text. */
export function nameOf(agent: { name: string; id?: string }): string {
  const { name, tag } = partsOf(agent);
  return tag ? `${name} ${tag}` : name;
}

/** Whether the operator proposed an action, and no agent. */
export const isOwn = ({ owner_id }: { owner_id?: string }) => owner_id === 'operator';

/** What to call the agent that asked for an action. */
export const askerOf = ({
  agent,
  run_id,
  owner_id,
}: {
  agent: string;
  run_id?: string;
  owner_id?: string;
}) => (isOwn({ owner_id }) ? t('commit.you') : nameOf({ name: agent, id: run_id }));
