<!-- @component One action at any point of its life, with what can be done about it at the foot. -->
<script lang="ts">
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import { live } from '../api/live.svelte';
  import type { Action } from '../api/types.gen';
  import { toneOf } from '../events/describe';
  import { askerOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';
  import { PatchReview } from '../review/patchReview.svelte';
  import Unsent from '../review/Unsent.svelte';
  import Warnings from '../review/Warnings.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { inspect } from '../state/view.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import Text from '../ui/Text.svelte';
  import Decision from './Decision.svelte';
  import { kindOf } from './kinds';
  import Standing from './Standing.svelte';

  let { id, ondone }: { id: string; ondone?: (action: Pick<Action, 'id' | 'digest'>) => void } = $props();

  // Showing a patch sends all its lines, so one that the list holds is fetched again only if it changes there.
  const listed = $derived(bridge.actions.find((action) => action.id === id));
  const version = $derived(listed ? JSON.stringify(listed) : bridge.actions);
  const shown = live([], () => (version ? api.Show(id) : undefined));
  const action = $derived(shown.value);
  const review = $derived(new PatchReview(id, () => action));
  const terms = $derived(review.draft.terms);
  $effect(() => {
    if (action?.status === 'pending') review.draft.opened = action.digest;
  });
  const deciding = new Attempt();
  inspect(() => action && { kind: 'action', action });
</script>

{#if action}
  {const { Body } = $derived(kindOf(action.kind))}
  <Scroll label={named('kind', action.kind)} eager>
    <div class="stack padded">
      <div class="row muted">
        <span class="badge {toneOf(action.status)}">{named('status', action.status)}</span>
        <span class="clip">
          {named('kind', action.kind)} · <Text value={askerOf(action)} /> · {when(action.created, true)}
        </span>
      </div>
      <Problem fault={shown.fault} />
      <Warnings
        {id}
        warnings={action.warnings}
        onshow={action.patch && (({ path, line }) => review.show(path, line))}
      />
      {#key action.digest}<Body
          {action}
          {terms}
          {review}
          onterms={(chosen) => (review.draft.terms = chosen)}
        />{/key}
    </div>
  </Scroll>
  <div class="foot stack">
    {#if deciding.fault && (terms.remember || terms.always) && action.decided_by && action.status !== 'denied'}
      <Note tone="warn">{t('decision.once')}</Note>
    {/if}
    <Problem fault={deciding.fault} />
    {#if action.status === 'pending'}
      {#key action.digest}<Decision {action} {review} attempt={deciding} {ondone} />{/key}
    {:else}
      {#if !deciding.busy}<Unsent {action} />{/if}
      <Standing {action} {ondone} />
    {/if}
  </div>
{:else if shown.fault}
  <div class="stack padded">
    <Problem fault={shown.fault} />
    {#if ondone}
      <div>
        <button class="button" onclick={() => ondone(listed ?? { id, digest: '' })}>
          {t('standing.next')}
        </button>
      </div>
    {/if}
  </div>
{/if}

<style>
  .foot {
    flex: none;
    gap: 8px;
    max-height: 45%;
    padding: 11px 16px;
    overflow: auto;
    border-top: 1px solid var(--line);
    background: var(--pane);
  }
</style>
