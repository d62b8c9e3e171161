<!-- @component An image on a chequered ground, with its size. The backend has made sure that it is no SVG. -->
<script lang="ts">
  import { size } from '../i18n/format';
  import { t } from '../i18n/index.svelte';

  interface Props {
    src: string;
    label: string;
    /** Sets the label above it, as one side of a change. */
    side?: 'before' | 'after';
    bytes?: number;
  }
  let { src, label, side, bytes }: Props = $props();

  let width = $state(0);
  let height = $state(0);
  let failed = $state('');
</script>

<figure class={side}>
  <figcaption class="small">
    {#if side}<strong>{label}</strong>{/if}
    {#if width}<span class="muted">{width} × {height}</span>{/if}
    {#if bytes}<span class="muted">{size(bytes)}</span>{/if}
  </figcaption>
  {#if failed === src}
    <p class="muted">{t('picture.damaged')}</p>
  {:else}
    <img
      {src}
      alt={label}
      bind:naturalWidth={width}
      bind:naturalHeight={height}
      onerror={() => (failed = src)}
    />
  {/if}
</figure>

<style>
  figure {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 8px;
    align-items: center;
    min-width: 0;
    margin: 0;
    padding: 12px 16px 16px;
  }
  figcaption {
    display: flex;
    gap: 10px;
  }
  img {
    max-width: 100%;
    background: repeating-conic-gradient(#8884 0 25%, transparent 0 50%) 0 0 / 16px 16px;
    outline: 1px solid var(--line);
  }
  .before img {
    outline-color: var(--bad);
  }
  .after img {
    outline-color: var(--good);
  }
  :is(.before, .after) img {
    max-height: 60vh;
  }
</style>
