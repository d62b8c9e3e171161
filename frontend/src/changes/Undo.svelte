<!--
@component
Shows what an undo or a redo would write, and writes exactly that once confirmed.
It lives apart from its button, whose row may move meanwhile.
-->
<script lang="ts">
  import Changeset from '../actions/Changeset.svelte';
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import { live } from '../api/live.svelte';
  import Path from '../files/Path.svelte';
  import { t } from '../i18n/index.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import { toasts } from '../ui/toasts.svelte';
  import Conflict from './Conflict.svelte';
  import type { Undoing } from './undoing';

  let { undoing, onclose }: { undoing: Undoing; onclose: () => void } = $props();
  const { title, request } = $derived(undoing);

  const namedPaths = 5;

  // The preview changes only after a refusal, never under the pointer.
  let refusals = $state(0);
  const shown = live([], () => (refusals >= 0 ? api.PreviewUndo(request) : undefined));
  const preview = $derived(shown.fault ? undefined : shown.value);
  const conflicts = $derived(preview?.conflicts ?? []);
  const attempt = new Attempt();

  async function confirm() {
    const written = await attempt.run(async () => {
      const n = (await api.TakeBack({ ...request, digest: preview?.digest }))?.length ?? 0;
      toasts.say(t(request.redo ? 'redo.done' : request.path ? 'undo.fileDone' : 'undo.done', { n }));
    });
    if (written) onclose();
    else refusals++;
  }
</script>

<Dialog {title} wide busy={attempt.busy} {onclose}>
  <Problem fault={shown.fault ?? attempt.fault} />
  {#if conflicts.length > 0}
    <Note tone="warn">{t('undo.overlap')}</Note>
    {#each conflicts.slice(0, 50) as conflict (conflict.path)}<Conflict {conflict} />{/each}
    {#if conflicts.length > 50}<p class="muted">
        {t('undo.moreConflicts', { n: conflicts.length - 50 })}
      </p>{/if}
  {:else if preview}
    {const n = $derived(preview.actions?.length ?? 0)}
    <p>
      {#if n > 1}{t(request.redo ? 'redo.several' : 'undo.several', { n })}{/if}
      {t(request.redo ? 'redo.text' : 'undo.text')}
    </p>
    {#if preview.uncovered}
      <Note tone="warn">
        {t('undo.uncovered', { n: preview.uncovered.length })}
        {#each preview.uncovered.slice(0, namedPaths) as path (path)}<br /><Path {path} />{/each}
        {#if preview.uncovered.length > namedPaths}<br />…{/if}
      </Note>
    {/if}
    {#if preview.diffs}<Changeset diffs={preview.diffs} />{:else}<p class="muted">{t('undo.already')}</p>{/if}
  {:else if !shown.fault}
    <p class="muted">{t('undo.loading')}</p>
  {/if}
  {#snippet buttons()}
    <button class="button" disabled={attempt.busy} onclick={onclose}>{t('cancel')}</button>
    {#if preview && conflicts.length === 0}
      <button class="button primary" disabled={attempt.busy} onclick={confirm}>
        {t(request.redo ? 'redo' : 'undo')}
      </button>
    {/if}
  {/snippet}
</Dialog>
