<script lang="ts">
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import type { Model, ModelTest } from '../api/types.gen';
  import { t } from '../i18n/index.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import LongText from '../ui/LongText.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Remove from '../ui/Remove.svelte';
  import IdeSettings from './IdeSettings.svelte';
  import ModelForm from './ModelForm.svelte';

  let { model }: { model: Model } = $props();

  const attempt = new Attempt();
  let answer = $state.raw<ModelTest>();
  let copying = $state(false);
  let editing = $state(false);

  /** A test says nothing of what the model is changed to. */
  function edit() {
    answer = attempt.fault = undefined;
    editing = true;
  }

  async function test() {
    answer = undefined;
    answer = await api.TestModel(model.alias);
  }
</script>

<Card name={model.alias}>
  {#snippet badges()}
    <span class="badge {model.local ? 'good' : 'warn'}">
      {t(model.local ? 'models.local' : 'models.remote')}
    </span>
  {/snippet}
  {#snippet buttons()}
    <button class="button small" disabled={attempt.busy} onclick={() => attempt.run(test)}>
      {t('models.test')}
    </button>
    <button class="button small" onclick={() => (copying = true)}>{t('models.ide')}</button>
    <button class="button small" onclick={edit}>{t('edit')}</button>
    <Remove name={model.alias} effect={t('models.remove')} onremove={() => api.RemoveModel(model.alias)} />
  {/snippet}
  <Facts
    facts={[
      [t('models.url'), model.base_url, true],
      [t('models.id'), model.model, true],
      [
        t('models.key'),
        model.key_env
          ? t('models.inVariable', { name: model.key_env })
          : t(model.keyring ? 'models.inKeyring' : 'models.source.none'),
      ],
      [t('models.extra'), model.extra && JSON.stringify(model.extra), true],
    ]}
  />
  <Problem fault={model.warning} tone="warn" />
  <Problem fault={attempt.fault} />
  {#if attempt.busy}
    <Note tone="neutral">{t('models.testing')}</Note>
  {:else if answer}
    <Note tone="good">
      <strong>{t('models.answered', { n: answer.duration_ms })}</strong>
      <LongText value={answer.reply} first={200} />
    </Note>
  {/if}
</Card>

{#if editing}<ModelForm editing={model} onclose={() => (editing = false)} />{/if}
{#if copying}<IdeSettings alias={model.alias} onclose={() => (copying = false)} />{/if}
