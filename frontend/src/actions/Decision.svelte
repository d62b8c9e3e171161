<!-- @component Approve or deny. An approval names the digest of what is on screen, and is void for any other. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Attempt } from '../api/attempt.svelte';
  import type { Action } from '../api/types.gen';
  import { isOwn } from '../grants/name';
  import { t } from '../i18n/index.svelte';
  import * as decide from '../review/decide';
  import Outdated from '../review/Outdated.svelte';
  import type { PatchReview } from '../review/patchReview.svelte';
  import { arming } from '../ui/armed.svelte';
  import GrowingText from '../ui/GrowingText.svelte';
  import { commandKey, isShortcut } from '../ui/keys';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import { toasts } from '../ui/toasts.svelte';

  interface Props {
    action: Action;
    review: PatchReview;
    /** The caller shows its failure, which may come after the action has stopped waiting. */
    attempt: Attempt;
    ondone?: (action: Action) => void;
  }
  let { action, review, attempt, ondone }: Props = $props();

  const delay = arming();
  const answer = $derived(review.answer);
  const stale = $derived(action.patch?.stale);
  const ready = $derived(delay.armed && !attempt.busy && answer.outdated.length === 0);
  const approvable = $derived(ready && !stale && (answer.taken > 0 || !answer.only));
  const draft = $derived(review.draft);
  const tally = $derived(
    [
      answer.only && t('review.tally.taken', { taken: answer.taken, total: answer.total }),
      answer.edits.length > 0 && t('review.tally.edits', { n: answer.edits.length }),
      answer.comments.length > 0 && t('review.tally.comments', { n: answer.comments.length }),
    ].filter(Boolean),
  );
  let field = $state<HTMLTextAreaElement>();
  /** The field was entered with D. Only then does Enter deny, since a note may be meant for an approval. */
  let denying = $state(false);

  async function approve() {
    const [decided, done] = [action, ondone];
    if (!approvable) return;
    await attempt.run(async () => {
      const outcome = await decide.approve(decided, answer);
      const commit = outcome.commit?.result;
      if (commit) toasts.say(t('commit.made', { id: commit.id.slice(0, 10) }));
      // A failure stays open to be read.
      if (!decided.traits.lasting && decide.tookEffect(outcome)) done?.(decided);
    });
  }

  async function deny() {
    const [decided, done] = [action, ondone];
    if (ready && (await attempt.run(() => decide.deny(decided, answer)))) done?.(decided);
  }

  function shortcut(event: KeyboardEvent) {
    const inField = event.target === field && !event.isComposing;
    if ((!inField && !isShortcut(event)) || event.repeat) return;
    const command = event.ctrlKey || event.metaKey;
    if (command && event.key === 'Enter') void (denying ? deny() : approve());
    else if (inField && denying && event.key === 'Enter' && !event.shiftKey) void deny();
    else if (inField && event.key === 'Escape') field?.blur();
    else if (field && !inField && !command && (event.key === 'd' || event.key === 'r')) {
      field?.focus();
      denying = event.key === 'd';
    } else return;
    event.preventDefault();
  }
</script>

<svelte:window onkeydown={shortcut} />

{#if stale}
  <Note tone="bad">
    <strong><Text value={t('decision.stale', { paths: stale.join(', ') })} /></strong>
    {t('decision.stale.next')}
  </Note>
{:else if action.revision > 0}
  <Note tone="warn">{t('decision.revised')}</Note>
{:else if !action.asked}
  <Note>{t('decision.preview')}</Note>
{/if}
<Outdated {review} />
{#if tally.length > 0}<p class="small" role="status">{tally.join(' · ')}</p>{/if}
<div class="row decision">
  {#if isOwn(action)}<span class="grow"></span>{:else}
    <GrowingText
      label={t('decision.note')}
      placeholder={t(denying ? 'decision.reason' : 'decision.note')}
      aria-keyshortcuts="r d"
      bind:field
      bind:value={draft.note}
      onblur={() => (denying = false)}
    />
  {/if}
  <button class="button danger" disabled={!ready} onclick={deny}>
    {t(isOwn(action) ? 'cancel' : 'decision.deny')}{#if denying}<kbd aria-hidden="true">↵</kbd>{/if}
  </button>
  <button
    class="button primary good"
    aria-keyshortcuts="Control+Enter"
    disabled={!approvable}
    onclick={approve}
  >
    <Check />{t(answer.only ? 'decision.approvePart' : 'decision.approve')}
    {#if !denying}<kbd aria-hidden="true">{commandKey} ↵</kbd>{/if}
  </button>
</div>

<style>
  .decision {
    align-items: end;
  }
  .button {
    height: 32px;
    padding: 0 16px;
  }
  kbd {
    margin-left: 2px;
    padding: 1px 5px;
    border-radius: 4px;
  }
  .primary kbd {
    background: #0003;
  }
</style>
