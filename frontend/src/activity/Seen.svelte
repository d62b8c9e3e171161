<!-- @component Answers "which of my files has this agent seen?" -->
<script lang="ts">
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import { api } from '../api';
  import { leisurely, live } from '../api/live.svelte';
  import Path from '../files/Path.svelte';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import VirtualList from '../ui/VirtualList.svelte';

  let { run }: { run: string } = $props();

  const seen = live(['events'], async () => (await api.SeenOrChanged([run])) ?? [], leisurely);
</script>

<Problem fault={seen.fault} />
{#if seen.value?.length}
  <p class="padded">
    <strong>{t('seen.count', { n: seen.value.filter(({ reads }) => reads > 0).length })}</strong>
    <span class="muted">{t('seen.limits')}</span>
  </p>
  <VirtualList
    label={t('activity.seen')}
    items={seen.value}
    key={(file) => file.path}
    onpick={(file) => view.openFile(file.path)}
    onmove={(file) => (view.subject = { kind: 'file', path: file.path })}
  >
    {#snippet row(file)}
      <span class="grow clip"><Path path={file.path} /></span>
      {#if file.changed}<span class="badge good">{t('seen.changed')}</span>{/if}
      <span class="muted small">
        {file.reads ? `${t('seen.reads', { n: file.reads })} · ` : ''}{when(file.last)}
      </span>
    {/snippet}
  </VirtualList>
{:else if seen.value}
  <Empty icon={EyeOff} title={t('seen.none')} text={t('seen.limits')} />
{/if}
