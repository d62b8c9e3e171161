<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import CodeView from '../code/CodeView.svelte';
  import { encodings } from '../code/encoding';
  import { otherEncoding } from '../code/otherEncoding.svelte';
  import { size } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { inspect } from '../state/view.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import Path from './Path.svelte';
  import Picture from './Picture.svelte';
  import Secrets from './Secrets.svelte';

  let { path }: { path: string } = $props();

  let encoding = $state('');
  function pick(label: string) {
    encoding = label;
    if (encodings.some(([other]) => other === label)) otherEncoding.value = label;
  }
  const viewed = live(['files', 'settings'], () => api.ViewFile({ path, encoding }));
  const file = $derived(viewed.fault ? undefined : viewed.value);
  const text = $derived(file?.text);
  inspect(() => ({ kind: 'file', path }));
</script>

<div class="toolbar">
  <span class="grow clip"><Path {path} /></span>
  {#if file}
    {#if file.invalid || encoding}
      <select aria-label={t('viewer.encoding')} bind:value={() => encoding, pick}>
        <option value="">UTF-8</option>
        {#each encodings as [label, name] (label)}<option value={label}>{name}</option>{/each}
        <option>UTF-16LE</option>
      </select>
    {/if}
    <span class="muted small">{size(file.size)}</span>
    <span class="badge neutral">{t('viewer.readOnly')}</span>
  {/if}
</div>
<Scroll label={t('tab.files')}>
  <div class="stack notes">
    {#if viewed.fault?.code === 'forbidden'}
      <Note tone="neutral">{t('viewer.forbidden')}</Note>
    {:else if viewed.fault?.code === 'not_found'}
      <Note tone="neutral">{t('viewer.gone')}</Note>
    {:else}
      <Problem fault={viewed.fault} />
    {/if}
    {#if file?.class === 'sensitive'}<Note tone="warn">{t('class.sensitive.text')}</Note>{/if}
    {#if file}<Secrets {file} />{/if}
    {#if file?.invalid}<Note tone="warn">{t('viewer.invalid', { encoding: encoding || 'UTF-8' })}</Note>{/if}
    {#if file?.truncated}<Note tone="neutral">{t('viewer.cut')}</Note>{/if}
    {#if file && !text && !file.picture}<Note tone="neutral">
        {t(file.binary ? 'viewer.binary' : 'viewer.empty')}
      </Note>{/if}
  </div>
  {#if text}<CodeView {path} {text} secrets={file?.hidden ?? []} />{/if}
  {#if file?.picture}<Picture src={file.picture} label={file.path} />{/if}
</Scroll>

<style>
  .notes {
    padding: 4px 16px;
  }
  .notes:has(:global(.note)) {
    padding-block: 12px;
  }
</style>
