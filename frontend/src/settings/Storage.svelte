<!-- @component What the state folder holds, by kind, and a way to free each. -->
<script lang="ts">
  import { api } from '../api';
  import { leisurely, live } from '../api/live.svelte';
  import type { StorageUse } from '../api/types.gen';
  import { size } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import Problem from '../ui/Problem.svelte';

  const storage = live(['actions', 'settings'], () => api.Storage(), leisurely);
  let asking = $state.raw<StorageUse>();
</script>

<Problem fault={storage.fault} />
{#if storage.value}
  {const { counted, budget, uses } = $derived(storage.value)}
  <section class="stack" aria-labelledby="storage-title">
    <h3 id="storage-title">{t('storage.title')}</h3>
    <label>
      <span class="muted">{t('storage.counted', { used: size(counted), budget: size(budget) })}</span>
      <progress max={budget} value={counted}></progress>
    </label>
    <ul>
      {#each uses ?? [] as use (use.kind)}
        <li>
          <div>
            <div>{named('storage', use.kind)}</div>
            <div class="muted small">{named('storage', `${use.kind}.help`)}</div>
          </div>
          <span class="size">{size(use.bytes)}</span>
          {#if use.freeable > 0}
            <button class="button" onclick={() => (asking = use)}>
              {t('storage.free', { size: size(use.freeable) })}
            </button>
          {/if}
        </li>
      {/each}
    </ul>
  </section>
{/if}
{#if asking}
  {const use = $derived(asking)}
  <Confirm
    title={t('storage.ask', { size: size(use.freeable) })}
    verb={t('storage.verb')}
    danger
    onconfirm={() => api.FreeStorage(use.kind)}
    onclose={() => (asking = undefined)}
  >
    <p>{named('storage', `${use.kind}.effect`)}</p>
  </Confirm>
{/if}

<style>
  section {
    margin-top: 12px;
  }

  progress {
    display: block;
    width: 100%;
    height: 6px;
    margin-top: 6px;
    overflow: hidden;
    border: 0;
    border-radius: 3px;
    appearance: none;
  }

  progress::-webkit-progress-bar {
    background: var(--line);
  }

  progress::-webkit-progress-value {
    background: var(--accent);
  }

  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  li {
    display: grid;
    grid-template-columns: 1fr auto 124px;
    gap: 14px;
    align-items: center;
    padding: 8px 0;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  button {
    justify-content: center;
  }

  .size {
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
</style>
