<!-- @component How ArenaBridge reaches the internet. The password can be set and removed, but never read back. -->
<script lang="ts">
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import { live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import Choices from '../ui/Choices.svelte';
  import Note from '../ui/Note.svelte';
  import { draftOf } from './draft.svelte';
  import Form from './Form.svelte';
  import TextField from './TextField.svelte';

  const draft = draftOf('proxy');
  const manual = $derived(draft.values.proxy.mode === 'manual');
  const signsIn = $derived(manual && draft.values.proxy.user !== '');
  const modes = $derived(
    (['system', 'manual', 'none'] as const).map((value) => ({
      value,
      title: t(`proxy.${value}`),
      text: t(`proxy.${value}.text`),
    })),
  );

  const attempt = new Attempt();
  const stored = live([], () => (signsIn && !attempt.busy ? api.ProxyPassword() : undefined));
  const source = $derived(stored.value?.source);
  let password = $state('');

  async function store(value: string) {
    const done = await attempt.run(() => api.SetProxyPassword(value));
    if (done) password = '';
    return done;
  }
  const typed = $derived({
    changed: signsIn && password !== '',
    busy: attempt.busy,
    save: () => store(password),
    reset: () => (password = ''),
  });
</script>

<p class="muted">{t('proxy.text')}</p>
<Form {draft} also={typed}>
  <Choices label={t('section.proxy')} options={modes} bind:value={draft.values.proxy.mode} />
  {#if manual || draft.faultIn('proxy.url')}
    <TextField
      label={t('proxy.url')}
      help={t('proxy.url.help')}
      example="127.0.0.1:7890"
      fault={draft.faultIn('proxy.url')}
      bind:value={draft.values.proxy.url}
    />
    <TextField label={t('proxy.user')} help={t('proxy.user.help')} bind:value={draft.values.proxy.user} />
  {/if}
  {#if signsIn}
    <TextField
      secret
      label={t('proxy.secret')}
      help={t(source === 'keyring' ? 'proxy.secret.kept' : 'proxy.secret.help')}
      fault={attempt.fault}
      bind:value={password}
    >
      {#snippet buttons()}
        {#if source === 'keyring'}
          <button type="button" class="button danger" onclick={() => store('')}>
            {t('proxy.secret.remove')}
          </button>
        {/if}
      {/snippet}
    </TextField>
    {#if source === 'environment'}<Note>{t('proxy.secret.environment')}</Note>{/if}
  {/if}
</Form>
