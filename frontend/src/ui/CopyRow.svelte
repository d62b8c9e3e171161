<script lang="ts">
  import CopyButton from './CopyButton.svelte';

  let {
    label,
    value,
    shown = value,
    oncopy,
  }: { label: string; value: string; shown?: string; oncopy?: () => void } = $props();
</script>

<div class="well row" role="group" aria-label={label}>
  <div class="grow">
    <p class="caption">{label}</p>
    <p class="mono break">{shown}</p>
  </div>
  <CopyButton text={value} {oncopy} />
</div>
