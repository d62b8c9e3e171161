<!-- @component A command's output as a terminal draws it, followed live. It takes no input. -->
<script lang="ts">
  import { FitAddon } from '@xterm/addon-fit';
  import { Terminal } from '@xterm/xterm';
  import '@xterm/xterm/css/xterm.css';
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { bytesOf } from '../api/output';
  import { t } from '../i18n/index.svelte';
  import Problem from '../ui/Problem.svelte';

  interface Props {
    id: string;
    /** The program draws for a screen of a set size, so its lines can't be wrapped anew. */
    fixed?: boolean;
  }
  let { id, fixed = false }: Props = $props();

  Terminal.strings.promptLabel = t('command.output');
  const terminal = new Terminal({
    disableStdin: true,
    convertEol: true,
    cursorInactiveStyle: 'none',
    fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--mono'),
    fontSize: 11,
    lineHeight: 1.15,
    minimumContrastRatio: 4.5,
    scrollback: 10_000,
    theme: {
      background: '#0e1116',
      foreground: '#dfe4ec',
      red: '#ff959b',
      green: '#6bd68d',
      yellow: '#edc161',
      blue: '#94aeff',
      magenta: '#cdb4ff',
      cyan: '#7fdbd6',
    },
  });
  // Output can't make links, and Tab must be able to leave.
  terminal.parser.registerOscHandler(8, () => true);
  terminal.attachCustomKeyEventHandler(() => false);

  function show(element: HTMLElement) {
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    terminal.open(element);
    const observer = new ResizeObserver(() => fixed || fit.fit());
    observer.observe(element);
    return () => {
      observer.disconnect();
      terminal.dispose();
    };
  }

  // A screen of a set size can be taller than the pane. Its newest line is kept in sight, unless the operator has scrolled away.
  const cursorRow = () =>
    terminal.element?.querySelector('.xterm-rows')?.children[terminal.buffer.active.cursorY];

  const follow = () => fixed && cursorRow()?.scrollIntoView({ block: 'nearest', inline: 'start' });

  function inSight(row: Element | undefined) {
    const pane = row?.closest('.scroll')?.getBoundingClientRect();
    return !row || !pane || row.getBoundingClientRect().top < pane.bottom;
  }

  let offset = 0;
  const output = live(['output', 'actions'], async () => {
    const { base64, next, columns, rows } = await api.Output({ id, offset });
    if (fixed) terminal.resize(columns, rows);
    const following = offset === 0 || inSight(cursorRow());
    offset = next;
    await new Promise<void>((drawn) => terminal.write(bytesOf(base64), drawn));
    if (following) follow();
  });
</script>

<svelte:window onresize={follow} />

<Problem fault={output.fault} tone="neutral" />
<div class="frame"><div class={['screen', { fixed }]} {@attach show}></div></div>

<style>
  .frame {
    padding: 10px 4px 10px 12px;
    overflow: auto hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: #0e1116;
  }
  .frame:focus-within {
    outline: 2px solid var(--accent);
  }
  .screen {
    height: max(200px, 100vh - 480px);
  }
  .fixed {
    width: max-content;
    height: auto;
  }
  .screen :global(.xterm-viewport) {
    overflow: hidden;
    background: none;
  }
</style>
