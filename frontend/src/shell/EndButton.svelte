<!-- @component A button that takes access away. If that would cancel unfinished actions, or cost more than its verb says, it asks first. -->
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
    /** What else would be lost. */
    cost?: string;
    onend: () => Promise<unknown>;
    class: string;
    disabled?: boolean;
  }
  let { verb, question, cancels, cost, onend, ...button }: Props = $props();

  let asking = $state(false);

  function end() {
    if (cancels.length > 0 || cost) asking = true;
    else void toasts.watch(onend());
  }
</script>

<button {...button} onclick={end}>{verb}</button>

{#if asking}
  <Confirm title={question} {verb} danger onconfirm={onend} onclose={() => (asking = false)}>
    <ul class="bulleted">
      {#if cost}<li>{cost}</li>{/if}
      <Cancelled actions={cancels} />
    </ul>
  </Confirm>
{/if}
