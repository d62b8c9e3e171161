<!-- @component The commands that run without asking in the open folder. -->
<script lang="ts">
  import Exact from '../actions/Exact.svelte';
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { nameOf } from '../grants/name';
  import { when } from '../i18n/format';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { toasts } from '../ui/toasts.svelte';

  const permits = live(['remembered', 'grants', 'status'], () => api.RememberedCommands());

  function holder(id: string): string {
    const grant = bridge.grants.find((grant) => grant.id === id);
    return grant ? nameOf(grant) : id;
  }
</script>

<section class="stack" aria-label={t('remembered.title')}>
  <h3>{t('remembered.title')}</h3>
  <Problem fault={permits.fault} />
  {#if permits.value?.length && bridge.status?.unattended?.on}
    <Note tone="warn">{t('remembered.paused')}</Note>
  {/if}
  {#each permits.value ?? [] as permit (permit.id)}
    <div class="card stack">
      <Exact text={permit.command} />
      <div class="row wrap">
        <span class="badge {permit.grant_id ? 'neutral' : 'warn'}">
          <Text
            value={permit.grant_id
              ? t('remembered.only', { name: holder(permit.grant_id) })
              : t('remembered.everyAgent')}
          />
        </span>
        {#if permit.terminal}<span class="badge neutral">{t('command.terminal')}</span>{/if}
        {#if permit.cwd !== '.'}
          <span class="muted">{t('command.folder')}</span>
          <span class="mono break"><Text value={permit.cwd} exact /></span>
        {/if}
        <span class="muted small grow">{when(permit.since)}</span>
        <button class="button small" onclick={() => toasts.watch(api.ForgetCommand(permit.id))}>
          {t('remembered.forget')}
        </button>
      </div>
    </div>
  {:else}
    {#if permits.value}<p class="muted">{t('remembered.none')}</p>{/if}
  {/each}
</section>

<style>
  .card {
    gap: 8px;
    padding: 10px 12px;
  }
</style>
