<!-- @component A failure: what happened, and what to do next. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { FaultNotice } from '../api/types.gen';
  import { explain } from '../i18n/index.svelte';
  import Hint from './Hint.svelte';
  import Note from './Note.svelte';
  import Text from './Text.svelte';
  import type { Tone } from './types';

  let {
    fault,
    tone = 'bad',
    actions,
  }: { fault?: FaultNotice | null; tone?: Tone; actions?: Snippet } = $props();
</script>

{#if fault}
  {const { message, hint } = $derived(explain(fault))}
  <Note {tone} {actions}>
    <strong><Text value={message} multiline /></strong>
    <Hint value={hint} />
  </Note>
{/if}
