<!-- @component Puts back a file that was taken back from the sandbox, for the person who made it. -->
<script lang="ts">
  import { api } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import { plain } from '../code/hidden';
  import { t } from '../i18n/index.svelte';
  import Problem from '../ui/Problem.svelte';

  /** `warning` is the index of the one that tells of the file. */
  let { id, warning, path }: { id: string; warning: number; path: string } = $props();

  const attempt = new Attempt();
  let given = $state(false);
  const giveBack = async () => (given = await attempt.run(() => api.GiveBack({ id, warning })));
</script>

<div>
  {#if given}
    <strong role="status">{t('giveBack.done', { path: plain(path) })}</strong>
  {:else}
    <button class="button small" disabled={attempt.busy} onclick={giveBack}>{t('giveBack')}</button>
  {/if}
  <Problem fault={attempt.fault} />
</div>

<style>
  div {
    display: grid;
    gap: 6px;
    justify-items: start;
    margin-top: 6px;
  }
</style>
