<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import Text from '../ui/Text.svelte';
  import Changes from './Changes.svelte';
  import Exact from './Exact.svelte';
  import type { BodyProps } from './kinds';

  let { action }: BodyProps = $props();
  const input = $derived(action.input);
  const typed = $derived(action.status === 'done' || action.status === 'undone');
</script>

{#if input}
  <Exact text={input.text} />
  <p class="break">
    <span class="muted">{t(typed ? 'input.typed' : 'input.to')}</span>
    <code><Text value={input.command} exact /></code>
  </p>
  <Changes diffs={action.diffs} />
  {#await import('../code/Terminal.svelte') then { default: Terminal }}<Terminal
      id={input.terminal_id}
      fixed
    />{/await}
{/if}
