<script lang="ts">
  import { hasHidden } from '../code/hidden';
  import { t } from '../i18n/index.svelte';
  import Claim from '../ui/Claim.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import BothVersions from './BothVersions.svelte';
  import Changeset from './Changeset.svelte';
  import type { BodyProps } from './kinds';
  import Notes from './Notes.svelte';

  let { action }: BodyProps = $props();

  const files = $derived(action.patch?.files ?? []);
  const runs = $derived(
    (action.diffs ?? []).flatMap((diff) => diff.hunks ?? []).flatMap((h) => h.runs ?? []),
  );
  const hidden = $derived(
    files.some(({ path }) => hasHidden(path)) ||
      runs.some(
        ({ kind, lines }) => kind === 'added' && lines?.some((l) => hasHidden(l.replace(/\r?\n?$/, ''))),
      ),
  );
</script>

{#if action.patch?.summary}
  <Claim><h2 class="break"><Text value={action.patch.summary} /></h2></Claim>
{/if}

{#each action.patch?.diverged ?? [] as file (file.path)}<BothVersions {file} />{/each}
{#if action.patch?.sensitive}<Note tone="warn">{t('patch.sensitive')}</Note>{/if}
{#if hidden}<Note tone="warn">{t('patch.hidden')}</Note>{/if}
{#if action.patch}<Notes of={action.patch} grave="warn" />{/if}

<Changeset {files} diffs={action.diffs} />
