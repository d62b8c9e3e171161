<!-- @component The text of one line. It wraps, so that nothing can hide beyond the right edge. -->
<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import type { Line } from './diff';
  import { changedWords, spans, type Mark } from './spans';
  import type { Colours } from './syntax';

  let { line, colours, marks = [] }: { line: Line; colours?: Colours; marks?: Mark[] } = $props();

  const words = $derived(line.twin ? changedWords(line.text, line.twin.text) : []);
  const parts = $derived(spans(line.text, colours?.(line.before ?? line.after ?? 0) ?? [], words, marks));
</script>

<!-- prettier-ignore -->
<span class="text {line.kind}">{#each parts as part, i (i)}<span class={part.style}>{part.text}</span>{/each}{#if line.twin && line.crlf !== line.twin.crlf}<span class="ending">{line.crlf ? 'CRLF' : 'LF'}</span>{/if}{#if line.unterminated && line.kind !== 'same'}<span class="ending">{t('diff.unterminated')}</span>{/if}</span>
