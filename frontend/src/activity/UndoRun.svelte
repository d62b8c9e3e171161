<script lang="ts">
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { api } from '../api';
  import type { LedgerRun } from '../api/types.gen';
  import { nameOf } from '../grants/name';
  import { t } from '../i18n/index.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import { toasts } from '../ui/toasts.svelte';

  let { run }: { run: LedgerRun } = $props();

  let asking = $state(false);

  async function undo() {
    toasts.say(t('undoRun.done', { n: (await api.UndoRun(run.id))?.length ?? 0 }));
  }
</script>

<button class="button" onclick={() => (asking = true)}><Undo2 />{t('undoRun')}</button>

{#if asking}
  <Confirm
    title={t('undoRun.ask', { name: nameOf(run) })}
    verb={t('undoRun')}
    danger
    onconfirm={undo}
    onclose={() => (asking = false)}
  >
    <p>{t('undoRun.text')}</p>
  </Confirm>
{/if}
