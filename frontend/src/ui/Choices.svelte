<!-- @component A choice whose options each need a sentence. -->
<script lang="ts">
  import { choose } from './radio';

  interface Props {
    label: string;
    value: string;
    options: { value: string; title: string; text: string; disabled?: boolean }[];
    columns?: number;
  }
  let { label, value = $bindable(), options, columns = 1 }: Props = $props();
  const name = $props.id();
</script>

<div class="choices" role="radiogroup" aria-label={label} style:--columns={columns}>
  {#each options as option (option.value)}
    <label class={['card', { chosen: option.value === value, disabled: option.disabled }]}>
      <input
        type="radio"
        {name}
        value={option.value}
        disabled={option.disabled}
        checked={option.value === value}
        onchange={(event) =>
          choose(
            event,
            () => (value = option.value),
            () => value,
          )}
      />
      <strong>{option.title}</strong>
      <span class="muted small break">{option.text}</span>
    </label>
  {/each}
</div>

<style>
  .choices {
    display: grid;
    grid-template-columns: repeat(var(--columns), 1fr);
    gap: 8px;
  }
  label {
    display: grid;
    grid-template-columns: auto 1fr;
    align-content: start;
    align-items: center;
    gap: 0 9px;
    padding: 9px 12px;
    cursor: pointer;
  }
  label:hover {
    border-color: var(--line-strong);
  }
  label.chosen {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  .disabled {
    border-style: dashed;
    color: var(--muted);
    cursor: default;
  }
  span {
    grid-column: 2;
  }
</style>
