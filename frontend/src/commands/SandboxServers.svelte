<!-- @component The servers that listen in an agent's sandbox, each a click away from the operator's browser. -->
<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import { api, platform } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import { every, live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Problem from '../ui/Problem.svelte';

  let { grant }: { grant: string } = $props();

  // Nothing announces a new listener, and a server may start without a word.
  const poll = every(1000);
  const ports = live([], () => {
    poll();
    return api.SandboxServers(grant);
  });
  const opening = new Attempt();
  const open = (port: number) =>
    opening.run(async () => platform.browse((await api.BrowseSandbox({ grant, port })).url));
</script>

{#if ports.value?.length}
  <Note>
    <div class="stack">
      <span><strong>{t('sandbox.serving')}</strong> {t('sandbox.outside')}</span>
      <div class="row wrap">
        {#each ports.value as port (port)}
          <button class="button" disabled={opening.busy} onclick={() => open(port)}>
            <ExternalLink />{t('sandbox.open', { port: `${port}` })}
          </button>
        {/each}
      </div>
    </div>
  </Note>
{/if}
<Problem fault={opening.fault} />
