<!-- @component An agent's name in a narrow row. The name gives way, and not the tag that tells it from another's. -->
<script lang="ts">
  import Text from '../ui/Text.svelte';
  import { partsOf } from './name';

  let agent: { name: string; id?: string } = $props();
  const { name, tag } = $derived(partsOf(agent));
</script>

<span class="clip"><Text value={name} /></span>
{#if tag}<span>{tag}</span>{/if}
