<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../i18n/index.svelte';
  import Hint from './Hint.svelte';
  import IconButton from './IconButton.svelte';
  import Note from './Note.svelte';
  import Text from './Text.svelte';
  import { toasts } from './toasts.svelte';
</script>

{#snippet dismiss()}<IconButton icon={X} label={t('dismiss')} onclick={() => toasts.dismiss()} />{/snippet}

<div aria-live="polite">
  {#if toasts.current}
    <div class="toast">
      <Note tone={toasts.current.tone} actions={toasts.current.tone === 'good' ? undefined : dismiss}>
        <Text value={toasts.current.text} multiline />
        {#if toasts.current.hint}<Hint value={toasts.current.hint} />{/if}
      </Note>
    </div>
  {/if}
</div>

<style>
  /* In the corner, clear of the buttons that decide. */
  .toast {
    position: fixed;
    bottom: 70px;
    left: 16px;
    z-index: 10;
    max-width: 420px;
    border-radius: var(--radius);
    box-shadow: var(--shadow);
  }
</style>
