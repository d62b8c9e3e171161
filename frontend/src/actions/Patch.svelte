<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import Amendment from '../review/Amendment.svelte';
  import Keys from '../review/Keys.svelte';
  import PatchCautions from '../review/PatchCautions.svelte';
  import Claim from '../ui/Claim.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import BothVersions from './BothVersions.svelte';
  import Changeset from './Changeset.svelte';
  import type { BodyProps } from './kinds';

  let { action, review }: BodyProps = $props();

  const patch = $derived(action.patch);
</script>

{#if patch}
  {#if patch.summary}
    <Claim><h2 class="break"><Text value={patch.summary} /></h2></Claim>
  {/if}
  {#each patch.diverged ?? [] as file (file.path)}<BothVersions {file} />{/each}
  <PatchCautions {action} {patch} />
  {#if patch.left || patch.edited}<Note>{t('review.amended')}</Note>{/if}

  <Changeset files={patch.files ?? []} diffs={action.diffs} {review} />
  <Amendment {patch} />
  <Keys {review} />
{/if}
