<!-- @component Rows of any height, drawn a block at a time and only near the view, so length costs nothing. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';

  interface Props {
    items: T[];
    row: Snippet<[T]>;
    /** A guess, for rows that have not been drawn yet. */
    rowHeight?: number;
    /** Draw the first block at once, without waiting to learn whether it is in view. */
    eager?: boolean;
    /** The indexes of rows that are drawn wherever the view is, so that it can be scrolled to them. */
    pinned?: number[];
  }
  let { items, row, rowHeight = 20, eager = false, pinned = [] }: Props = $props();

  const size = 40;
  const count = $derived(Math.ceil(items.length / size));
  const near = $state<Record<number, boolean>>({});
  const measured = $state<Record<number, number>>({});

  let observer: IntersectionObserver | undefined;
  $effect(() => () => observer?.disconnect());

  function watch(block: HTMLElement) {
    observer ??= new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting, boundingClientRect } of entries) {
          const index = Number(target.getAttribute('data-block'));
          if (near[index] && !isIntersecting) measured[index] = boundingClientRect.height;
          near[index] = isIntersecting;
        }
      },
      { root: block.closest('.scroll'), rootMargin: '600px 0px' },
    );
    observer.observe(block);
    return () => observer?.unobserve(block);
  }
</script>

{#each { length: count }, index (index)}
  {const drawn = $derived(
    (near[index] ?? (eager && index === 0)) || pinned.some((row) => Math.floor(row / size) === index),
  )}
  {const height = $derived(measured[index] ?? Math.min(size, items.length - index * size) * rowHeight)}
  <div data-block={index} style:height={drawn ? undefined : `${height}px`} {@attach watch}>
    {#if drawn}
      {#each items.slice(index * size, (index + 1) * size) as item, i (i)}{@render row(item)}{/each}
    {/if}
  </div>
{/each}
