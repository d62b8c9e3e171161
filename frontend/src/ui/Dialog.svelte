<!-- @component A modal dialog, open for as long as it is mounted. Escape closes it, unless it is busy. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    wide?: boolean;
    /** It fills most of the window. */
    full?: boolean;
    /** Its step is under way, and closing would not call that off. */
    busy?: boolean;
    onclose: () => void;
    children: Snippet;
    /** Unless a field is marked data-first, the first of them takes the focus: it must change nothing. */
    buttons: Snippet;
  }
  let { title, wide = false, full = false, busy = false, onclose, children, buttons }: Props = $props();
  const id = $props.id();

  function open(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('[data-first], footer button')?.focus();
    return () => {
      dialog.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<!-- The key is stopped, not the cancel event: a browser lets that be refused only once. -->
<svelte:window onkeydown={(event) => busy && event.key === 'Escape' && event.preventDefault()} />

<dialog
  class={{ wide, full }}
  aria-labelledby={id}
  aria-busy={busy}
  oncancel={(event) => (busy ? event.preventDefault() : onclose())}
  {@attach open}
>
  <h2 {id}>{title}</h2>
  <div class="body"><div class="stack">{@render children()}</div></div>
  <footer class="row">{@render buttons()}</footer>
</dialog>

<style>
  dialog[open] {
    display: flex;
    flex-direction: column;
    width: 500px;
    max-height: calc(100vh - 40px);
    padding: 0;
    border: 0;
    border-radius: 12px;
    background: var(--page);
    color: inherit;
    box-shadow: var(--shadow);
  }
  dialog.wide {
    width: 660px;
  }
  dialog.full {
    width: 1040px;
  }
  dialog::backdrop {
    background: #0a0d1280;
  }
  h2 {
    padding: 18px 20px 8px;
    font-size: 16px;
  }
  .body {
    padding: 4px 20px 20px;
    overflow: auto;
  }
  footer {
    justify-content: flex-end;
    padding: 12px 20px;
    border-top: 1px solid var(--line);
    background: var(--pane);
  }
</style>
