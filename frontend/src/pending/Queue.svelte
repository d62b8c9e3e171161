<!-- @component What waits or runs, oldest first. Its height is fixed, so an arrival moves nothing below it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { kindOf } from '../actions/kinds';
  import type { Action } from '../api/types.gen';
  import { plain } from '../code/hidden';
  import { toneOf } from '../events/describe';
  import { askerOf } from '../grants/name';
  import { named, t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import { isShortcut } from '../ui/keys';
  import Text from '../ui/Text.svelte';
  import ApproveSeveral from './ApproveSeveral.svelte';
  import { review } from './review.svelte';

  // An action that has ended keeps its place while it is open or the pointer is here: nothing slides under it.
  let pointed = $state(false);
  let cards = $state.raw<Action[]>([]);
  const current = $derived(new Map(bridge.actions.map((action) => [action.id, action])));
  $effect.pre(() => {
    const shown = untrack(() => cards);
    const kept = shown.filter(({ id }) => current.has(id) || pointed || id === view.reviewing);
    const arrived = bridge.actions.filter(({ id }) => !shown.some((card) => card.id === id));
    cards = [...kept.map((card) => current.get(card.id) ?? card), ...arrived];
  });

  /** The digest that each action had when it was ticked. If it is computed again, the tick is gone. */
  const ticks = new SvelteMap<string, string>();
  const tickable = $derived(
    bridge.actions.filter(
      ({ status, traits, patch }) => status === 'pending' && traits.in_batches && !patch?.stale,
    ),
  );
  const ticked = $derived(tickable.filter(({ id, digest }) => ticks.get(id) === digest));
  let batch = $state.raw<Action[]>();

  function shortcut(event: KeyboardEvent) {
    if (!isShortcut(event) || event.ctrlKey || event.metaKey) return;
    if (event.key === 'j') review.step(1);
    if (event.key === 'k') review.step(-1);
    const open = tickable.find(({ id }) => id === view.reviewing);
    if (event.key === 'x' && open) tick(open, !ticked.includes(open));
  }

  const tick = ({ id, digest }: Action, on: boolean) => (on ? ticks.set(id, digest) : ticks.delete(id));
  const reveal = (card: HTMLElement) => card.scrollIntoView({ inline: 'nearest', block: 'nearest' });
</script>

<svelte:window onkeydown={shortcut} />

<div class="queue">
  <ul
    class="grow"
    aria-label={t('queue')}
    onpointerenter={() => (pointed = true)}
    onpointerleave={() => (pointed = false)}
    onwheel={(event) => (event.currentTarget.scrollLeft += event.deltaY)}
  >
    {#each cards as action (action.id)}
      {const { icon: Art, headline } = $derived(kindOf(action.kind))}
      {const open = $derived(action.id === view.reviewing)}
      <li class={['card row', { open }]} {@attach open && reveal}>
        <button class="grow" aria-current={open} onclick={() => (view.reviewing = action.id)}>
          <span class="clip title"><Text value={headline(action)} /></span>
          <span class="row small muted">
            <Art />
            {#if !current.has(action.id)}
              {t('queue.ended')}
            {:else if action.status !== 'pending'}
              <span class="clip toned {toneOf(action.status)}">{named('status', action.status)}</span>
            {:else}
              <span class="clip">{named('kind', action.kind)} · <Text value={askerOf(action)} /></span>
            {/if}
          </span>
        </button>
        {#if tickable.includes(action)}
          <input
            type="checkbox"
            aria-label={t('queue.tick', { title: plain(headline(action)) })}
            bind:checked={() => ticked.includes(action), (on) => tick(action, on)}
          />
        {/if}
      </li>
    {/each}
  </ul>
  {#if ticked.length > 0}
    <button class="button" onclick={() => (batch = ticked)}>
      {t('queue.approve', { n: ticked.length })}
    </button>
  {/if}
</div>

{#if batch}<ApproveSeveral actions={batch} onclose={() => (batch = undefined)} />{/if}

<style>
  .queue {
    display: flex;
    flex: none;
    align-items: center;
    height: 68px;
    border-bottom: 1px solid var(--line);
    background: var(--pane);
  }
  .queue > button {
    margin: 0 16px 0 8px;
  }
  ul {
    display: flex;
    align-self: stretch;
    gap: 8px;
    padding: 10px 16px 0;
    overflow: auto hidden;
    scroll-padding: 16px;
  }
  li {
    flex: none;
    width: 200px;
    height: 47px;
    padding-right: 10px;
    background: var(--page);
  }
  li:hover {
    border-color: var(--line-strong);
  }
  li.open {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  li button {
    padding: 3px 0 3px 10px;
  }
  li .row {
    gap: 5px;
  }
  li :global(.lucide) {
    width: 13px;
    height: 13px;
  }
  .title {
    display: block;
    font-weight: 500;
  }
</style>
