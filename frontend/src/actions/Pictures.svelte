<!-- @component An image before and after a change, side by side. -->
<script lang="ts">
  import type { ChangeDiff } from '../api/types.gen';
  import Picture from '../files/Picture.svelte';
  import { t } from '../i18n/index.svelte';

  let { diff }: { diff: ChangeDiff } = $props();
  const sides = ['before', 'after'] as const;
</script>

<div>
  {#each sides as side (side)}
    {const src = $derived(diff.pictures?.[side])}
    {#if src}
      <Picture {src} {side} label={t(`picture.${side}`)} bytes={diff.sizes?.[side]} />
    {:else if diff.sizes?.[side]}
      <p class="muted">{t(`picture.${side}.none`)}</p>
    {/if}
  {/each}
</div>

<style>
  div {
    display: flex;
  }
  p {
    flex: 1;
    align-self: center;
    padding: 12px;
    text-align: center;
  }
</style>
