<!-- @component Where an action stands once it no longer waits for a decision, and what can still be done. -->
<script lang="ts">
  import Square from '@lucide/svelte/icons/square';
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import type { Action } from '../api/types.gen';
  import UndoButtons from '../changes/UndoButtons.svelte';
  import { who } from '../events/describe';
  import { when } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';
  import { arming } from '../ui/armed.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';

  let { action, ondone }: { action: Action; ondone?: (action: Action) => void } = $props();

  const attempt = new Attempt();
  // These buttons take the place of Approve, so a double click must not reach them.
  const delay = arming();
  const cancel = () => attempt.run(() => api.Cancel(action.id));
</script>

<Problem fault={attempt.fault ?? action.error} tone={action.status === 'cancelled' ? 'neutral' : 'bad'} />
<fieldset class="row" disabled={!delay.armed || attempt.busy}>
  <p class="grow break">
    <strong>{named('standing', action.status)}</strong>
    {#if action.decided_by}
      <span class="muted">
        {t(action.status === 'denied' ? 'standing.deniedBy' : 'standing.approvedBy', {
          who: who(action.decided_by),
          time: when(action.decided),
        })}
      </span>
    {/if}
    {#if action.reason ?? action.note}<q>
        <Text value={action.reason ?? action.note ?? ''} multiline />
      </q>{/if}
  </p>
  {#if action.status === 'running' && action.kind === 'command'}
    <button class="button danger" onclick={cancel}><Square />{t('command.kill')}</button>
  {:else if action.status === 'running' && action.kind === 'call'}
    <button class="button danger" onclick={cancel}><Square />{t('call.cancel')}</button>
  {:else if action.status === 'approved' || action.status === 'running'}
    <button class="button danger" onclick={cancel}>{t('standing.withdraw')}</button>
  {:else}
    <UndoButtons {action} />
  {/if}
  {#if ondone}<button class="button" onclick={() => ondone(action)}>{t('standing.next')}</button>{/if}
</fieldset>

<style>
  fieldset {
    min-height: 32px;
  }
</style>
