<!-- @component A text field that grows with its lines, up to a limit. -->
<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLTextareaAttributes, 'value'> {
    value: string;
    label: string;
    /** The most pixels that it grows to, before it scrolls. */
    tallest?: number;
    field?: HTMLTextAreaElement;
  }
  let { value = $bindable(), field = $bindable(), label, tallest = 120, ...rest }: Props = $props();

  function fit(area: HTMLTextAreaElement) {
    const text = value;
    area.style.height = '';
    if (text) area.style.height = `${Math.min(area.scrollHeight + 2, tallest)}px`;
  }
</script>

<textarea rows="1" aria-label={label} placeholder={label} {...rest} bind:this={field} bind:value {@attach fit}
></textarea>

<style>
  textarea {
    display: block;
    width: 100%;
    min-height: 32px;
    padding-block: 5px;
  }
  textarea:placeholder-shown {
    overflow: hidden;
  }
  textarea[rows='1']::placeholder {
    white-space: nowrap;
  }
</style>
