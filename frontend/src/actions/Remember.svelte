<!-- @component The choice to let an approval stand for later requests too. -->
<script lang="ts">
  import type { BodyProps } from './kinds';

  let {
    label,
    help,
    terms,
    onterms,
  }: { label: string; help: string } & Pick<BodyProps, 'terms' | 'onterms'> = $props();
</script>

<div>
  <label class="row">
    <input type="checkbox" bind:checked={() => !!terms.remember, (remember) => onterms({ remember })} />
    {label}
  </label>
  <p class="muted small">{help}</p>
</div>

<style>
  p {
    margin-left: 23px;
  }
</style>
