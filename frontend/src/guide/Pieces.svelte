<!-- @component Draws the pieces of a page of the manual. -->
<script lang="ts">
  import { pageOf, pages, pictures, resolve } from './manual';
  import { anchorOf, plainText, type Piece } from './markdown';
  import Pieces from './Pieces.svelte';

  let { pieces, page, go }: { pieces: Piece[]; page: string; go: (address: string) => void } = $props();

  /** Following a link in the usual way would replace the whole interface. */
  function follow(event: MouseEvent, address: string) {
    event.preventDefault();
    go(address);
  }
</script>

{#each pieces as piece, i (i)}
  {#if typeof piece === 'string'}
    {piece}
  {:else}
    {const address = $derived(piece.target && resolve(page, piece.target))}
    {#if piece.tag === 'img'}
      <img src={pictures[address ?? '']} alt={plainText(piece)} width="1100" height="700" />
    {:else if address && pages[pageOf(address)]}
      <a href="#/{address}" onclick={(event) => follow(event, address)}>{plainText(piece)}</a>
    {:else if piece.target}
      {plainText(piece)}{address ? '' : ` (${piece.target})`}
    {:else}
      <svelte:element this={piece.tag} data-anchor={/^h\d/.test(piece.tag) ? anchorOf(piece) : undefined}>
        <Pieces pieces={piece.children} {page} {go} />
      </svelte:element>
    {/if}
  {/if}
{/each}
