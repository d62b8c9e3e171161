<!-- @component What changed in the workspace while a command ran. -->
<script lang="ts">
  import type { ChangeDiff, ShellResult } from '../api/types.gen';
  import Blocks from '../code/Blocks.svelte';
  import Path from '../files/Path.svelte';
  import { t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import { changesOf, compared } from './changed';
  import Changeset from './Changeset.svelte';
  import Notes from './Notes.svelte';

  interface Props {
    /** Missing while it runs, and if ArenaBridge was killed meanwhile. */
    result?: ShellResult;
    /** Missing if no copies were kept, or they have been pruned. */
    diffs?: ChangeDiff[];
  }
  let { result, diffs }: Props = $props();

  const tones = { created: 'good', changed: 'accent', deleted: 'bad' };
  const changes = $derived(changesOf(result ?? {}));
</script>

{#if result?.new_protected}
  <Note tone="bad">
    <strong>{t('command.protected')}</strong>
    {#each result.new_protected as path (path)}<br /><Path {path} />{/each}
  </Note>
{/if}
{#if result?.changes_unknown}<Note tone="warn"><strong>{t('command.changesUnknown')}</strong></Note>{/if}
{#if result}<Notes of={result} grave="bad" />{/if}

{#if result?.uncovered}
  <details>
    <summary><strong>{t('command.notUndone', { n: result.uncovered.length })}</strong></summary>
    <p class="muted change">{t('command.notUndone.help')}</p>
    <Blocks items={result.uncovered} rowHeight={26} eager>
      {#snippet row(path)}<div class="row change"><span class="break"><Path {path} /></span></div>{/snippet}
    </Blocks>
  </details>
{/if}

{#if diffs?.length}
  <div class="row wrap">
    <h3>{t('command.whileItRan')}</h3>
    <span class="muted">{t('command.whileItRan.help')}</span>
  </div>
  <Changeset {diffs} />
{:else if changes.length > 0}
  <details open={changes.length <= 8}>
    <summary><strong>{t('command.changes', { n: changes.length })}</strong></summary>
    <Blocks items={changes} rowHeight={26} eager>
      {#snippet row({ how, path })}
        <div class="row change">
          <span class="badge {tones[how]}">{t(`change.${how}`)}</span>
          <span class="break"><Path {path} /></span>
        </div>
      {/snippet}
    </Blocks>
  </details>
{:else if result && compared(result)}
  <p class="muted">{t('command.noChanges')}</p>
{/if}

<style>
  .change {
    min-height: 26px;
    padding-left: 14px;
  }
</style>
