<!-- @component A dialog of fields. Enter submits it, or in a box of several lines, Ctrl+Enter. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Fault } from '../api/fault';
  import { t } from '../i18n/index.svelte';
  import Dialog from './Dialog.svelte';
  import Problem from './Problem.svelte';

  interface Props {
    title: string;
    verb: string;
    /** The other button's label, where there is nothing left to cancel. */
    dismissal?: string;
    disabled: boolean;
    fault?: Fault;
    /** Reports whether the dialog's work is done. */
    onsubmit: () => Promise<boolean>;
    onclose: () => void;
    children: Snippet;
    /** What going ahead would do. It is brought into view when it appears. */
    preview?: Snippet;
  }
  let { title, verb, dismissal, disabled, fault, onsubmit, onclose, children, preview }: Props = $props();
  const id = $props.id();

  let busy = $state(false);

  async function submit(event: Event) {
    event.preventDefault();
    if (disabled || busy) return;
    busy = true;
    if (await onsubmit().finally(() => (busy = false))) onclose();
  }

  function shortcut(event: KeyboardEvent) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void submit(event);
  }

  const bringIntoView = (element: HTMLElement) => element.scrollIntoView({ block: 'nearest' });
</script>

<svelte:window onkeydown={shortcut} />

<Dialog {title} wide {busy} {onclose}>
  <form {id} class="stack" novalidate onsubmit={submit}>{@render children()}</form>
  {#if preview}<div class="stack outcome" {@attach bringIntoView}>{@render preview()}</div>{/if}
  {#if fault}<div class="outcome" {@attach bringIntoView}><Problem {fault} /></div>{/if}
  {#snippet buttons()}
    <button class="button" disabled={busy} onclick={onclose}>{dismissal ?? t('cancel')}</button>
    <button class="button primary" form={id} disabled={disabled || busy}>{verb}</button>
  {/snippet}
</Dialog>

<style>
  .outcome {
    scroll-margin: 20px;
  }
</style>
