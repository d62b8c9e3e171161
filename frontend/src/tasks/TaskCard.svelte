<script lang="ts">
  import { api } from '../api';
  import type { Task } from '../api/types.gen';
  import ScopeBadge from '../connect/ScopeBadge.svelte';
  import { toneOf } from '../events/describe';
  import { when } from '../i18n/format';
  import { explain, named, t } from '../i18n/index.svelte';
  import Report from '../inspector/Report.svelte';
  import { view } from '../state/view.svelte';
  import Card from '../ui/Card.svelte';
  import Claim from '../ui/Claim.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import Countdown from '../ui/Countdown.svelte';
  import LongText from '../ui/LongText.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';
  import { toasts } from '../ui/toasts.svelte';

  let { task }: { task: Task } = $props();

  const { status, progress, report } = $derived(task);
  const awaiting = $derived(task.awaiting ?? []);
  const said = $derived(status === 'running' ? progress.message : task.result);
  let requeuing = $state(false);

  function review() {
    view.reviewing = awaiting[0];
    view.tab = 'pending';
  }
</script>

<Card name={task.model ?? task.holder ?? t('tasks.anyone')}>
  {#snippet badges()}
    <span class="badge {toneOf(status)}">{named('task', status)}</span>
    {#if task.tier}<ScopeBadge tier={task.tier} commands={task.commands} />{/if}
    <span class="muted small">{when(task.ended ?? task.started ?? task.created)}</span>
  {/snippet}
  {#snippet buttons()}
    {#if task.run_id}
      <button class="button small" onclick={() => view.openRun(task.run_id)}>{t('tasks.activity')}</button>
    {/if}
    {#if status === 'queued' || status === 'running'}
      <button class="button small danger" onclick={() => toasts.watch(api.CancelTask(task.id))}>
        {t('tasks.cancel')}
      </button>
    {:else if status !== 'done'}
      <button class="button small" onclick={() => (requeuing = true)}>{t('tasks.requeue')}</button>
    {/if}
  {/snippet}

  <LongText value={task.text} />
  {#if report.message || report.todos?.length}<Report progress={report} />{/if}
  {#if said}<Claim><LongText value={said} /></Claim>{/if}
  <Problem fault={task.error} tone={status === 'failed' ? 'bad' : 'warn'} />
  <Problem fault={progress.warning} tone="warn" />
  {#if progress.retry?.cause && status === 'running'}
    <Note tone="warn">
      <strong><Text value={explain(progress.retry.cause).message} /></strong>
      {t('tasks.retry')}
      <Countdown until={progress.retry.at} />
    </Note>
  {/if}
  {#if awaiting.length > 0}
    <Note tone="warn">
      {t('tasks.awaiting', { n: awaiting.length })}
      {#snippet actions()}<button class="button small" onclick={review}>{t('tasks.review')}</button>{/snippet}
    </Note>
  {/if}
  {#if task.model && task.started}
    <p class="muted small break">
      {t('tasks.steps', { n: progress.steps, max: task.max_steps ?? '' })} ·
      {t(progress.estimated ? 'tasks.tokens.estimated' : 'tasks.tokens', { n: progress.tokens })}
      {#if status === 'running'}
        · <Text value={progress.tool ? t('tasks.calling', { tool: progress.tool }) : t('tasks.thinking')} />
      {/if}
    </p>
  {/if}
</Card>

{#if requeuing}
  <Confirm
    title={t('tasks.requeue.ask')}
    verb={t('tasks.requeue')}
    onconfirm={() => api.RequeueTask(task.id)}
    onclose={() => (requeuing = false)}
  >
    <p>{t('tasks.requeue.effect')}</p>
  </Confirm>
{/if}
