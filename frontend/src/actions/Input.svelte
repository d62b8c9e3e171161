<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import Text from '../ui/Text.svelte';
  import Changes from './Changes.svelte';
  import Exact from './Exact.svelte';
  import type { BodyProps } from './kinds';

  let { action }: BodyProps = $props();
  const input = $derived(action.input);
</script>

{#if input}
  <Exact text={input.text} />
  <p class="break">
    <span class="muted">{t('input.to')}</span>
    <code><Text value={input.command} exact /></code>
  </p>
  {#await import('../code/Terminal.svelte') then { default: Terminal }}<Terminal
      id={input.terminal_id}
      fixed
    />{/await}
  <Changes diffs={action.diffs} />
{/if}
