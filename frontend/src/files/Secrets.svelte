<!-- @component Says what agents don't see of a file, and lets the operator lift a mask. -->
<script lang="ts">
  import { api } from '../api';
  import type { File } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import { toasts } from '../ui/toasts.svelte';

  let { file }: { file: File } = $props();

  const mostListed = 8;

  /** Each different secret, at its first place. The lines of a private key are one. */
  const secrets = $derived.by(() => {
    const lines = file.hidden?.length ? file.text.split('\n') : [];
    const list: { line: number; start: string; ids: string[] }[] = [];
    const listed: Record<string, true> = {};
    for (const { id, line, from, to, later } of file.hidden ?? []) {
      const key = later ? list.at(-1) : undefined;
      if (key) key.ids.push(id);
      else if (!listed[id]) {
        const start = lines[line - 1]?.slice(from, from + Math.min(8, (to - from) / 2)) ?? '';
        list.push({ line, start, ids: [id] });
      }
      listed[id] = true;
    }
    return list;
  });

  async function dismiss(click: MouseEvent, ids: string[]) {
    // The second click of a double click lands on the next secret, which has moved up.
    if (click.detail > 1) return;
    await api.NotSecret(ids);
    toasts.say(t('secrets.falseAlarm.done', { id: ids[0] ?? '' }));
  }
</script>

{#if file.exempt}
  <Note tone="warn">
    {t('secrets.exempted')}
    {#snippet actions()}
      <button class="button small" onclick={() => view.openSettings('protected')}>
        {t('secrets.exemptions')}
      </button>
    {/snippet}
  </Note>
{:else if secrets.length > 0}
  <Note tone="accent">
    <div class="row wrap">
      <span class="grow">{t('secrets.inFile', { n: secrets.length })}</span>
      {#if file.class !== 'sensitive'}
        <button class="button small" onclick={() => toasts.watch(api.ExemptFile(file.path))}>
          {t('secrets.exempt')}
        </button>
      {/if}
    </div>
    <ul aria-label={t('secrets.list')}>
      {#each secrets.slice(0, mostListed) as { line, start, ids } (ids[0])}
        <li>
          <span>{t('secrets.line', { n: line })}</span>
          <span class="mono"><Text value="{start}…" exact /></span>
          <button
            class="link small"
            aria-label={t('secrets.falseAlarm.on', { n: line })}
            onclick={(click) => toasts.watch(dismiss(click, ids))}
          >
            {t('secrets.falseAlarm')}
          </button>
        </li>
      {/each}
    </ul>
    {#if secrets.length > mostListed}{t('secrets.more', { n: secrets.length - mostListed })}{/if}
  </Note>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(3, max-content);
    gap: 4px 16px;
    margin-top: 4px;
  }
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: baseline;
  }
</style>
