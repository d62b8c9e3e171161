<!-- @component A section's fields, saved together. A refusal that names no field is shown at the foot. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Attempt } from '../api/attempt.svelte';
  import { t } from '../i18n/index.svelte';
  import Problem from '../ui/Problem.svelte';
  import { toasts } from '../ui/toasts.svelte';

  interface Edits {
    changed: boolean;
    busy: boolean;
    save(): Promise<boolean>;
    reset(): void;
  }
  interface Props {
    draft: Attempt & Edits;
    /** Edits that are kept outside the settings, and saved after them. */
    also?: Edits;
    children: Snippet;
  }
  let { draft, also, children }: Props = $props();

  const edited = $derived([draft, also].flatMap((edits) => (edits?.changed ? edits : [])));
  const busy = $derived(draft.busy || !!also?.busy);

  function discard() {
    for (const edits of edited) edits.reset();
  }

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    for (const edits of edited) if (!(await edits.save())) return;
    toasts.say(t('saved'));
  }
</script>

<form class="stack" novalidate {onsubmit}>
  {@render children()}
  {#if !draft.fault?.args?.field}<Problem fault={draft.fault} />{/if}
  <div class="row">
    <button class="button primary" disabled={edited.length === 0 || busy}>{t('save')}</button>
    {#if edited.length > 0}
      <button type="button" class="button" disabled={busy} onclick={discard}>
        {t('settings.discard')}
      </button>
      <span class="muted small">{t('settings.unsaved')}</span>
    {/if}
  </div>
</form>

<style>
  form {
    gap: 18px;
  }
</style>
