<script lang="ts">
  import type { FaultNotice } from '../api/types.gen';
  import Problem from './Problem.svelte';

  let { faults }: { faults: FaultNotice[] | null } = $props();
</script>

{#each faults ?? [] as fault, i (i)}<Problem {fault} tone="warn" />{/each}
