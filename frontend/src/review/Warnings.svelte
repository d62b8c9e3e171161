<!-- @component An action's warnings, before anything else of it. One about a line leads there. -->
<script lang="ts">
  import type { ActionWarning } from '../api/types.gen';
  import GiveBack from '../changes/GiveBack.svelte';
  import { explain, t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';

  interface Props {
    /** Of their action. */
    id: string;
    warnings?: ActionWarning[];
    onshow?: (warning: ActionWarning) => void;
  }
  let { id, warnings = [], onshow }: Props = $props();
</script>

{#if warnings.length > 0}
  <Note tone="warn">
    <ul class="stack tight">
      {#each warnings as warning, i (i)}
        <li>
          {#if warning.notice}<Text value={explain(warning.notice).message} />{/if}
          {#if onshow && warning.line}
            <button class="link" onclick={() => onshow(warning)}>{t('review.showLine')}</button>
          {/if}
          {#if warning.notice?.args?.copy}<GiveBack {id} warning={i} path={warning.path} />{/if}
        </li>
      {/each}
    </ul>
  </Note>
{/if}

<style>
  .link {
    text-decoration: underline;
  }
</style>
