<!-- @component What ArenaBridge has to say of a patch or of a command's run. -->
<script lang="ts">
  import type { FaultNotice } from '../api/types.gen';
  import { explain } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import type { Tone } from '../ui/types';

  interface Props {
    of: { warnings?: (FaultNotice | null)[]; remarks?: (FaultNotice | null)[] };
    /** The tone of a warning. */
    grave: Tone;
  }
  let { of, grave }: Props = $props();

  const said = (faults: (FaultNotice | null)[] = []) =>
    faults.flatMap((fault) => (fault ? explain(fault).message : []));
</script>

{#each said(of.warnings) as text, i (i)}<Note tone={grave}>
    <strong><Text value={text} /></strong>
  </Note>{/each}
{#each said(of.remarks) as text, i (i)}<Note tone="neutral"><Text value={text} /></Note>{/each}
