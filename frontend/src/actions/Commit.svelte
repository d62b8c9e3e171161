<!-- @component A commit: its message, which can be edited while it waits, what it will run, and its changeset. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { hasHidden } from '../code/hidden';
  import { t } from '../i18n/index.svelte';
  import Facts from '../ui/Facts.svelte';
  import LongText from '../ui/LongText.svelte';
  import Note from '../ui/Note.svelte';
  import Text from '../ui/Text.svelte';
  import Changeset from './Changeset.svelte';
  import type { BodyProps } from './kinds';

  let { action, onterms }: BodyProps = $props();
  const id = $props.id();

  const commit = $derived(action.commit);
  const waiting = $derived(action.status === 'pending');
  const programs = $derived([
    ...(commit?.programs.hooks ?? []),
    ...(commit?.programs.filters ?? []).map((runs) => ({ name: t('commit.filter'), runs })),
  ]);

  // What was typed outlasts a change of tab, and a reload.
  const key = untrack(() => `arenabridge.commit.${action.id}`);
  let message = $state(sessionStorage.getItem(key) ?? untrack(() => commit?.message) ?? '');
  $effect(() => {
    if (!waiting) return sessionStorage.removeItem(key);
    sessionStorage.setItem(key, message);
    onterms({ message: message || ' ' }); // none at all would stand for the proposed one
  });
</script>

{#if commit}
  {#if commit.result}
    <Note tone="good">{t('commit.made', { id: commit.result.id.slice(0, 10) })}</Note>
  {/if}
  {#if waiting}
    <div class="message">
      <label for={id}><strong>{t('commit.message')}</strong></label>
      <textarea {id} rows="3" placeholder={t('commit.message.empty')} bind:value={message}></textarea>
    </div>
    {#if hasHidden(message)}<Note tone="warn">{t('command.hidden')}</Note>{/if}
  {:else if commit.result ?? commit.message}
    <div class="well"><LongText value={commit.result?.message ?? commit.message} /></div>
  {/if}
  <Facts
    facts={[
      [t('commit.branch'), commit.branch || t('commit.detached')],
      [t('commit.author'), commit.author + (commit.programs.signs ? ` · ${t('commit.signed')}` : '')],
    ]}
  />
  {#if waiting}
    {#if programs.length}
      <Note tone="warn">
        {t('commit.hooks')}
        <ul>
          {#each programs as { name, runs }, i (i)}
            <li><strong>{name}</strong> <span class="mono"><Text value={runs} exact /></span></li>
          {/each}
        </ul>
      </Note>
    {/if}
    <p class="muted">{t('commit.promise')} {programs.length ? '' : t('commit.noHooks')}</p>
  {/if}
  {#if commit.output}
    <h3>{t('commit.output')}</h3>
    <div class="well mono"><LongText value={commit.output} first={4000} /></div>
  {/if}
  <Changeset diffs={action.diffs} files={commit.files ?? []} />
{/if}

<style>
  .message {
    display: grid;
    gap: 6px;
  }
  .well {
    white-space: normal;
  }
  ul {
    margin: 4px 0 0;
    padding: 0;
    list-style: none;
  }
</style>
