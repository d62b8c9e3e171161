<!-- @component A call of another server's tool: all that is sent, and then what came back. -->
<script lang="ts">
  import Exact from '../actions/Exact.svelte';
  import type { BodyProps } from '../actions/kinds';
  import Remember from '../actions/Remember.svelte';
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import Claim from '../ui/Claim.svelte';
  import LongText from '../ui/LongText.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';

  let { action, terms, onterms }: BodyProps = $props();

  const call = $derived(action.call);
  const answered = $derived(action.status === 'done' || action.status === 'failed');
  const answer = live([], () => (answered ? read(action.id) : undefined));

  /** Output is meant for a terminal, so its lines end in CRLF. */
  async function read(id: string) {
    const { base64 } = await api.Output({ id, offset: 0 });
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    return new TextDecoder().decode(bytes).replace(/\r{1,2}\n/g, '\n');
  }
</script>

{#if call}
  <div class="row wrap">
    <h2 class="break"><Text value={t('call.title', { tool: call.tool, server: call.server })} /></h2>
    {#if call.read_only}<span class="badge neutral">{t('call.readOnly')}</span>{/if}
  </div>
  {#if call.description}<Claim caption={t('call.claim')}><LongText value={call.description} /></Claim>{/if}
  <h3>{t('arguments')}</h3>
  <Exact text={call.arguments} />
{/if}

{#if action.status === 'pending'}
  <Note tone="warn">{t('call.reach')}</Note>
  <Remember label={t('call.remember')} help={t('call.remember.help')} {terms} {onterms} />
{/if}

<Problem fault={answer.fault} />
{#if answer.value}
  <h3>{t('call.answer')}</h3>
  <div class="well mono"><LongText value={answer.value} first={4000} /></div>
{:else if answer.value === '' && action.status === 'done'}
  <p class="muted">{t('call.noAnswer')}</p>
{/if}
