<script lang="ts">
  import { api } from '../api';
  import { leisurely, live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import Covered from './Covered.svelte';
  import { draftOf } from './draft.svelte';
  import Form from './Form.svelte';
  import Lines from './Lines.svelte';

  const draft = draftOf('protected');
  const lists = [
    ['secret', 'config/*.local.json'],
    ['sensitive', 'deploy/**'],
    ['exempt', 'testdata/example.pem'],
  ] as const;
  const coverage = live(
    ['files'],
    () => {
      const patterns = $state.snapshot(draft.values.protected);
      const any = lists.some(([list]) => patterns[list]?.length);
      return any && bridge.root ? api.CoverPatterns(patterns) : undefined;
    },
    leisurely,
  );
</script>

<p class="muted">{t('settings.protected')}</p>
<Form {draft}>
  {#each lists as [list, example] (list)}
    <Lines
      label={t(`settings.${list}`)}
      help={t(`settings.${list}.help`)}
      {example}
      fault={draft.faultIn(`protected.${list}`)}
      bind:items={draft.values.protected[list]}
    />
    <Covered
      patterns={(bridge.root && draft.values.protected[list]) || []}
      counts={coverage.value?.[list] ?? []}
      partial={coverage.value?.partial}
      exempt={list === 'exempt'}
    />
  {/each}
  {#if bridge.settings?.protected.not_secret?.length}
    <Lines
      label={t('settings.not_secret')}
      help={t('settings.not_secret.help')}
      example=""
      bind:items={draft.values.protected.not_secret}
    />
  {/if}
</Form>
