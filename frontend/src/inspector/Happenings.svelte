<!-- @component Some events of the ledger, oldest first. -->
<script lang="ts">
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import Text from '../ui/Text.svelte';

  let { happenings }: { happenings: { seq: number; time: string; what: string; who: string }[] } = $props();
</script>

{#if happenings.length > 0}
  <section>
    <h3>{t('inspector.events')}</h3>
    <ol class="small">
      {#each happenings as { seq, time, what, who }, i (`${seq} ${i}`)}
        <li>
          <span class="time muted">{when(time, true)}</span>
          <span class="break"><Text value={what} /> <span class="muted">· <Text value={who} /></span></span>
        </li>
      {/each}
    </ol>
  </section>
{/if}

<style>
  li {
    display: flex;
    gap: 10px;
    padding: 2px 0;
  }
  .time {
    flex: none;
    font-variant-numeric: tabular-nums;
  }
</style>
