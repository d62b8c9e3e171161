<!-- @component What to do next. What stands between backticks is something to type, and is drawn as code. -->
<script lang="ts">
  import { splitCode } from './hint';
  import Text from './Text.svelte';

  let { value }: { value: string } = $props();
</script>

<!-- prettier-ignore -->
<span>{#each splitCode(value) as { text, code }, i (i)}{#if code}<code><Text value={text} exact /></code>{:else}<Text value={text} multiline />{/if}{/each}</span>

<style>
  code {
    padding: 1px 4px;
    border-radius: 4px;
    background: color-mix(in srgb, currentColor 8%, transparent);
  }
</style>
