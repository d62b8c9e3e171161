<!-- @component What was typed for an action that ended before it was sent. It can still go as a message. -->
<script lang="ts">
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import type { Action } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { draftOf, forget, inWords } from './draft.svelte';

  let { action }: { action: Action } = $props();

  const draft = $derived(draftOf(action.id));
  const words = $derived(
    [draft.note, inWords(Object.values(draft.comments), Object.values(draft.edits))].join('\n\n').trim(),
  );
  const attempt = new Attempt();

  async function send() {
    const { id, owner_id: grant } = action;
    if (await attempt.run(() => api.Say({ text: words, grant }))) forget(id);
  }
</script>

{#if words}
  <Note tone="neutral">
    {t('review.unsent')}
    <pre><Text value={words} multiline /></pre>
    {#snippet actions()}
      {#if bridge.grants.some(({ id }) => id === action.owner_id)}
        <button class="button small" disabled={attempt.busy} onclick={send}>{t('review.unsent.send')}</button>
      {/if}
      <button class="button small" onclick={() => forget(action.id)}>{t('review.discard')}</button>
    {/snippet}
  </Note>
  <Problem fault={attempt.fault} />
{/if}
