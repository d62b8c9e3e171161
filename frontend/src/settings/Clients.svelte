<script lang="ts">
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { rank } from '../connect/scope';
  import ScopePicker from '../connect/ScopePicker.svelte';
  import { t } from '../i18n/index.svelte';
  import Cancelled from '../shell/Cancelled.svelte';
  import { bridge } from '../state/bridge.svelte';
  import CopyButton from '../ui/CopyButton.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import { draftOf } from './draft.svelte';
  import Form from './Form.svelte';

  const draft = draftOf('local_tier', 'local_commands');
  const configs = live(['settings'], () => (bridge.root ? api.ClientConfigs() : undefined));
  let client = $state<string>();
  let preferred = $state<'stdio' | 'http'>('stdio');
  const config = $derived(configs.value?.find((known) => known.client === client) ?? configs.value?.[0]);
  const httpOnly = $derived(config?.client === 'TRAE' && /"command": "[^"]* /.test(config.stdio));
  const transport = $derived(httpOnly ? 'http' : preferred);

  /** Only taking reach away ends a grant at once, and its work with it. */
  const ending = $derived.by(() => {
    const { local_tier, local_commands } = draft.values;
    return bridge.grants.filter(
      ({ origin, tier, commands }) =>
        origin === 'local' &&
        (rank(local_tier) < rank(tier) || (tier === 'exec' && commands !== local_commands)),
    );
  });
  const ends = (grant?: string) => draft.changed && ending.some(({ id }) => id === grant);
  const cancelled = $derived(bridge.actions.filter(({ owner_id }) => ends(owner_id)));

  const tasks = live(['tasks'], () => (bridge.tasks > 0 ? api.Tasks() : undefined));
  /** The next grant takes over the tasks that its tier reaches. */
  const interrupted = $derived(
    (tasks.value ?? []).filter(
      ({ status, run_id, tier }) =>
        status === 'running' && ends(run_id) && !!tier && rank(tier) > rank(draft.values.local_tier),
    ).length,
  );
</script>

<p class="muted">{t('settings.clients')}</p>
<Problem fault={configs.fault} />
{#if config}
  <div class="stack">
    <div class="row wrap">
      <Segmented
        label={t('settings.client')}
        bind:value={() => config.client, (chosen) => (client = chosen)}
        options={configs.value?.map((known) => [known.client, known.client]) ?? []}
      />
      {#if !httpOnly}
        <Segmented
          label={t('settings.transport')}
          bind:value={preferred}
          options={[
            ['stdio', 'stdio'],
            ['http', 'HTTP'],
          ]}
        />{/if}
    </div>
    {#if httpOnly}<Note>{t('settings.client.space')}</Note>{/if}
    <!-- The token is copied, but not shown to whoever sees the screen. -->
    <pre class="well">{config[transport].replace(/Bearer \w+/, 'Bearer ••••••••')}</pre>
    <div class="row">
      <CopyButton text={config[transport]} label={t('settings.client.copy')} />
      <span class="muted small">{t(`transport.${transport}`)}</span>
    </div>
  </div>
{:else if !bridge.root}
  <Note>{t('settings.clients.noFolder')}</Note>
{/if}

<Form {draft}>
  <div class="stack">
    <h3>{t('settings.localTier')}</h3>
    <ScopePicker bind:tier={draft.values.local_tier} bind:commands={draft.values.local_commands} />
    <Problem fault={draft.faultIn('local_commands')} />
    {#if cancelled.length + interrupted > 0}
      <Note tone="warn">
        <strong>{t('settings.localTier.cancels')}</strong>
        <ul class="bulleted">
          <Cancelled actions={cancelled} />
          {#if interrupted > 0}<li>{t('live.taken', { n: interrupted })}</li>{/if}
        </ul>
      </Note>
    {/if}
  </div>
</Form>
