<!-- @component Copies text. If the clipboard doesn't then hold it, shows the text to copy by hand. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import { platform } from '../api';
  import { t } from '../i18n/index.svelte';
  import CopyByHand from './CopyByHand.svelte';
  import Dialog from './Dialog.svelte';

  let { text, label = t('copy'), oncopy }: { text: string; label?: string; oncopy?: () => void } = $props();

  let outcome = $state<'copied' | 'failed'>();

  async function copy() {
    outcome = (await platform.copy(text)) ? 'copied' : 'failed';
    oncopy?.();
    setTimeout(() => outcome === 'copied' && (outcome = undefined), 2000);
  }
</script>

<button type="button" class="button small" onclick={copy}>
  {#if outcome === 'copied'}
    <Check class="good toned" /><span class="unseen" role="status">{t('copied')}</span>
  {:else}
    <Copy />
  {/if}
  {label}
</button>

{#if outcome === 'failed'}
  <Dialog title={label} onclose={() => (outcome = undefined)}>
    <CopyByHand {text} />
    {#snippet buttons()}
      <button type="button" class="button" onclick={() => (outcome = undefined)}>{t('close')}</button>
    {/snippet}
  </Dialog>
{/if}
