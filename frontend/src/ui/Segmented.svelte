<!-- @component A choice between a few short options. -->
<script lang="ts" generics="T extends string">
  import { choose } from './radio';

  interface Props {
    label: string;
    value: T;
    options: [value: T, label: string][];
  }
  let { label, value = $bindable(), options }: Props = $props();
  const name = $props.id();
</script>

<div class="segmented" role="radiogroup" aria-label={label}>
  {#each options as [option, text] (option)}
    <label class={{ chosen: option === value }}>
      <input
        type="radio"
        {name}
        value={option}
        checked={option === value}
        onchange={(event) =>
          choose(
            event,
            () => (value = option),
            () => value,
          )}
      />{text}
    </label>
  {/each}
</div>

<style>
  .segmented {
    display: inline-flex;
    flex: none;
    width: fit-content;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--hover);
  }
  label {
    position: relative;
    padding: 0 10px;
    border-radius: 5px;
    color: var(--muted);
    line-height: 24px;
    cursor: pointer;
  }
  label input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    opacity: 0;
  }
  .chosen {
    background: var(--chosen);
    color: var(--text);
    box-shadow: 0 0 0 1px var(--line);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
</style>
