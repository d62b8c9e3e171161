<!-- @component A button that takes access away. If that would cancel unfinished actions, it says which, and asks first. -->
<script lang="ts">
  import type { Action } from '../api/types.gen';
  import Confirm from '../ui/Confirm.svelte';
  import { toasts } from '../ui/toasts.svelte';
  import Cancelled from './Cancelled.svelte';

  interface Props {
    verb: string;
    question: string;
    /** The unfinished actions that would end with it. */
    cancels: Action[];
    onend: () => Promise<unknown>;
    class: string;
    disabled?: boolean;
  }
  let { verb, question, cancels, onend, ...button }: Props = $props();

  let asking = $state(false);

  function end() {
    if (cancels.length > 0) asking = true;
    else void toasts.watch(onend());
  }
</script>

<button {...button} onclick={end}>{verb}</button>

{#if asking}
  <Confirm title={question} {verb} danger onconfirm={onend} onclose={() => (asking = false)}>
    <ul class="bulleted"><Cancelled actions={cancels} /></ul>
  </Confirm>
{/if}
