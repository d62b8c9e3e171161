<!-- @component Which of the folder's files hold secrets. They are sought in the background, and Connect doesn't wait. -->
<script lang="ts">
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import Problem from '../ui/Problem.svelte';
  import Text from '../ui/Text.svelte';

  /** The agent's commands will run outside the sandbox. */
  let { unconfined }: { unconfined: boolean } = $props();

  const survey = live(['files'], () => api.SurveySecrets());
  const files = $derived(survey.value?.files ?? []);
</script>

<li>
  <EyeOff />
  <div class="grow" role="status">
    <Problem fault={survey.fault} />
    {#if files.length > 0}
      <details>
        <summary><strong>{t('survey.found', { n: files.length })}</strong></summary>
        <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so a keyboard must reach it) -->
        <ul tabindex="0" aria-label={t('secrets.list')}>
          {#each files as { path, secrets } (path)}
            <li class="row">
              <span class="mono grow break"><Text value={path} exact /></span>
              <span class="muted small">
                {secrets ? t('secrets.hidden', { n: secrets }) : t('survey.whole')}
              </span>
            </li>
          {/each}
        </ul>
      </details>
      {#if unconfined}<p>{t('survey.unconfined')}</p>{/if}
    {:else if !survey.fault && !survey.value?.partial}
      <p>{t(survey.value?.running === false ? 'survey.none' : 'survey.running')}</p>
    {/if}
    {#if survey.value?.partial}<p class="muted">{t('survey.partial')}</p>{/if}
  </div>
</li>

<style>
  li {
    display: flex;
    gap: 12px;
  }
  li :global(.lucide) {
    width: 18px;
    height: 18px;
    margin-top: 1px;
    color: var(--muted);
  }
  summary {
    cursor: pointer;
  }
  ul {
    max-height: 120px;
    margin-top: 6px;
    overflow-y: auto;
  }
  .small {
    flex: none;
  }
</style>
