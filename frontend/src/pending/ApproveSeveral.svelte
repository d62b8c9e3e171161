<!-- @component Approves the ticked patches in turn, after listing their files and warnings, and tells what failed. -->
<script lang="ts">
  import FileList from '../actions/FileList.svelte';
  import { api } from '../api';
  import { toFault } from '../api/fault';
  import type { Action, FaultNotice } from '../api/types.gen';
  import { named, t } from '../i18n/index.svelte';
  import { answerFor, approve, tookEffect } from '../review/decide';
  import { draftOf } from '../review/draft.svelte';
  import PatchCautions from '../review/PatchCautions.svelte';
  import Warnings from '../review/Warnings.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { review } from './review.svelte';

  let { actions, onclose }: { actions: Action[]; onclose: () => void } = $props();

  let busy = $state(false);
  /** Set once all have been tried. */
  let failures = $state.raw<{ action: Action; why: FaultNotice }[]>();

  function marked({ id }: Action): boolean {
    const { skipped, edits, comments } = draftOf(id);
    return Object.keys({ ...skipped, ...edits, ...comments }).length > 0;
  }

  /** Returns why a patch was not approved, if it wasn't. */
  async function tryOne(action: Action): Promise<FaultNotice | undefined> {
    const because = (message: string) => ({ message, hint: '' });
    try {
      const shown = marked(action) ? await api.Show(action.id) : action;
      const answer = answerFor(shown);
      if (shown.digest !== action.digest || answer.outdated.length > 0) return because(t('decision.revised'));
      if (answer.only && answer.taken === 0) return because(t('several.nothingTicked'));
      const outcome = await approve(action, answer);
      if (tookEffect(outcome)) return undefined;
      return (
        outcome.error ??
        because(outcome.status === 'pending' ? t('decision.revised') : named('standing', outcome.status))
      );
    } catch (error) {
      const fault = toFault(error);
      return fault.key === 'action.changed' ? because(t('decision.revised')) : fault;
    }
  }

  async function approveAll() {
    busy = true;
    const failed: NonNullable<typeof failures> = [];
    for (const action of actions) {
      const why = await tryOne(action);
      if (why) failed.push({ action, why });
      else review.leave(action);
    }
    [busy, failures] = [false, failed];
    if (failed.length === 0) onclose();
  }
</script>

{#snippet name({ patch, title }: Action)}
  <strong class="clip">
    {#if patch?.summary}<q title={t('claim')}><Text value={patch.summary} /></q>{:else}<Text
        value={title}
      />{/if}
  </strong>
{/snippet}

<Dialog
  title={failures
    ? t('several.result', { done: actions.length - failures.length, total: actions.length })
    : t('several.title', { n: actions.length })}
  wide
  {busy}
  {onclose}
>
  {#if failures}
    <p class="muted">{t('several.failed', { n: failures.length })}</p>
    {#each failures as { action, why } (action.id)}
      <div class="stack tight">{@render name(action)}<Problem fault={why} /></div>
    {/each}
  {:else}
    <p class="muted">{t('several.text')}</p>
    {#each actions as action (action.id)}
      <div class="stack tight">
        {#if action.patch?.summary}{@render name(action)}{/if}
        <Warnings id={action.id} warnings={action.warnings} />
        {#if action.patch}<PatchCautions {action} patch={action.patch} />{/if}
        <FileList files={action.patch?.files ?? []} />
        {#if marked(action) || draftOf(action.id).note}<p class="small">{t('several.marked')}</p>{/if}
      </div>
    {/each}
  {/if}
  {#snippet buttons()}
    <button class="button" disabled={busy} onclick={onclose}>{t(failures ? 'close' : 'cancel')}</button>
    {#if !failures}
      <button class="button primary" disabled={busy} onclick={approveAll}>{t('several.approve')}</button>
    {/if}
  {/snippet}
</Dialog>
