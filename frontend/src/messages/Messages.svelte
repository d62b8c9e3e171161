<!-- @component A box for speaking to the agents at work, under the latest messages and what became of each. -->
<script lang="ts">
  import SendHorizontal from '@lucide/svelte/icons/send-horizontal';
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import { live } from '../api/live.svelte';
  import { nameOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import GrowingText from '../ui/GrowingText.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Problem from '../ui/Problem.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import Text from '../ui/Text.svelte';
  import { unsent, wanted } from './outbox.svelte';

  const sent = live(['status', 'grants'], () => api.Messages());
  const messages = $derived(sent.value ?? []);
  const gone = $derived(!!unsent.grant && !bridge.grants.some(({ id }) => id === unsent.grant));
  const attempt = new Attempt();
  let field = $state<HTMLTextAreaElement>();

  $effect(() => {
    if (!wanted.focus || !field) return;
    field.focus();
    wanted.focus = false;
  });

  async function send() {
    const { text, grant } = unsent;
    if (!text.trim() || attempt.busy || gone) return;
    // More may have been typed while it was on its way.
    if (await attempt.run(() => api.Say({ text, grant }))) unsent.text = unsent.text.replace(text, '');
  }

  function keydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === 'Escape') field?.blur();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    void send();
  }

  const reveal = (item: HTMLElement) => item.scrollIntoView({ block: 'nearest' });
</script>

{#if bridge.grants.length > 0 || messages.length > 0 || unsent.text}
  <section class="stack" aria-label={t('messages')}>
    {#if messages.length > 0}
      <Scroll label={t('messages.sent')}>
        <ul class="stack">
          {#each messages as { id, text, agent, grant_id, delivered, lost }, i (id)}
            {const name = $derived(nameOf({ name: agent, id: grant_id }))}
            <li {@attach i === messages.length - 1 && reveal}>
              <p class="said break"><Text value={text} multiline /></p>
              <p class="small toned {delivered ? 'good' : lost ? 'bad' : 'neutral'}" role="status">
                {delivered
                  ? t('messages.delivered', { name, time: when(delivered, true) })
                  : t(lost ? 'messages.lost' : 'messages.waiting', { name })}
              </p>
            </li>
          {/each}
        </ul>
      </Scroll>
    {/if}
    <Problem fault={attempt.fault} />
    {#if bridge.grants.length > 1 || gone}
      <select aria-label={t('messages.to')} bind:value={unsent.grant}>
        <option value="">{t('messages.toAll')}</option>
        {#each bridge.grants as grant (grant.id)}<option value={grant.id}>{nameOf(grant)}</option>{/each}
        {#if gone}<option value={unsent.grant} disabled>{t('messages.toGone')}</option>{/if}
      </select>
    {/if}
    <div class="row box">
      <GrowingText
        label={t('messages.write')}
        aria-keyshortcuts="m"
        bind:field
        bind:value={unsent.text}
        onkeydown={keydown}
      />
      <IconButton
        icon={SendHorizontal}
        label={t('messages.send')}
        disabled={!unsent.text.trim() || attempt.busy || gone}
        onclick={send}
      />
    </div>
  </section>
{/if}

<style>
  section {
    flex: none;
    gap: 8px;
    max-height: 50%;
    padding: 11px 8px 11px 14px;
    border-top: 1px solid var(--line);
  }
  section > :global(.scroll) {
    flex: 0 1 auto;
  }
  ul {
    gap: 8px;
  }
  .said {
    white-space: pre-wrap;
  }
  .box {
    align-items: end;
    gap: 4px;
  }
  select {
    margin-right: 6px;
  }
</style>
