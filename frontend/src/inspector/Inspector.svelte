<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import Messages from '../messages/Messages.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import ActionFacts from './ActionFacts.svelte';
  import EventFacts from './EventFacts.svelte';
  import FileFacts from './FileFacts.svelte';
  import Keys from './Keys.svelte';
  import Progress from './Progress.svelte';

  const subject = $derived(view.subject);
  const reporting = $derived(bridge.grants.filter(({ progress }) => progress.time));
</script>

<h2 class="caption">{t('inspector')}</h2>
<Scroll label={t('inspector')}>
  <div class="sections">
    {#if subject?.kind === 'action'}
      {#key subject.action.id}<ActionFacts action={subject.action} />{/key}
    {:else if subject?.kind === 'event'}
      <EventFacts event={subject.event} />
    {:else if subject?.kind === 'file'}
      <FileFacts path={subject.path} />
    {:else}
      <section><p class="muted">{t('inspector.none')}</p></section>
    {/if}
    {#each reporting as grant (grant.id)}<Progress {grant} />{/each}
    {#if view.tab === 'pending' && (subject?.kind === 'action' ? subject.action.status === 'pending' : bridge.connected)}
      <Keys ofPatch={subject?.kind === 'action' && subject.action.kind === 'patch'} />
    {/if}
  </div>
</Scroll>
<Messages />

<style>
  h2 {
    padding: 0 14px;
    border-bottom: 1px solid var(--line);
    line-height: 42px;
  }
  .sections > :global(section) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 14px;
  }
  .sections > :global(section + section) {
    border-top: 1px solid var(--line);
  }
</style>
