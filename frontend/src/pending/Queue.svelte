<!-- @component What waits or runs, oldest first. Its height is fixed, so an arrival moves nothing below it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { kindOf } from '../actions/kinds';
  import type { Action } from '../api/types.gen';
  import { plain } from '../code/hidden';
  import { t } from '../i18n/index.svelte';
  import { cautions } from '../review/decide';
  import { draftOf } from '../review/draft.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import { isShortcut } from '../ui/keys';
  import ApproveSeveral from './ApproveSeveral.svelte';
  import Card from './Card.svelte';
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

  const tickable = $derived(
    bridge.actions.filter(
      ({ status, traits, patch }) => status === 'pending' && traits.in_batches && !patch?.stale,
    ),
  );
  /** Whatever carries a warning is opened, as it is now, before it can go in a batch. */
  const unread = (action: Action) => cautions(action) > 0 && draftOf(action.id).opened !== action.digest;
  // A tick is for the digest that the action had. If its lines change, the tick is gone.
  const ticked = $derived(
    tickable.filter((action) => draftOf(action.id).ticked === action.digest && !unread(action)),
  );
  let batch = $state.raw<Action[]>();

  function shortcut(event: KeyboardEvent) {
    if (!isShortcut(event) || event.ctrlKey || event.metaKey) return;
    if (event.key === 'j') review.step(1);
    if (event.key === 'k') review.step(-1);
    const open = tickable.find(({ id }) => id === view.reviewing);
    if (event.key === 'x' && open) tick(open, !ticked.includes(open));
  }

  const tick = ({ id, digest }: Action, on: boolean) => (draftOf(id).ticked = on ? digest : '');

  let now = $state(Date.now());
  $effect(() => {
    const clock = setInterval(() => (now = Date.now()), 20_000);
    return () => clearInterval(clock);
  });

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
      {const { headline } = $derived(kindOf(action.kind))}
      {const open = $derived(action.id === view.reviewing)}
      <li class={['card row', { open }]} {@attach open && reveal}>
        <button
          class="grow"
          aria-current={open}
          title={tickable.includes(action) && unread(action) ? t('queue.openFirst') : undefined}
          onclick={() => (view.reviewing = action.id)}
        >
          <Card {action} ended={!current.has(action.id)} {now} />
        </button>
        {#if tickable.includes(action)}
          <input
            type="checkbox"
            aria-label={t('queue.tick', { title: plain(headline(action)) })}
            disabled={unread(action)}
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
    height: 86px;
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
    position: relative;
    width: 264px;
    height: 65px;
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
    padding: 3px 10px;
  }
  input {
    position: absolute;
    top: 7px;
    right: 9px;
  }
  input:disabled {
    border-style: dashed;
    pointer-events: none; /* a click goes to the card, and opens it */
  }
</style>
