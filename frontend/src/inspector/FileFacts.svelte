<!-- @component What agents have had to do with a file. -->
<script lang="ts">
  import { api } from '../api';
  import { leisurely, live } from '../api/live.svelte';
  import Path from '../files/Path.svelte';
  import { askerOf } from '../grants/name';
  import { named, t } from '../i18n/index.svelte';
  import Problem from '../ui/Problem.svelte';
  import Happenings from './Happenings.svelte';

  let { path }: { path: string } = $props();

  const loaded = live(['events'], async () => ({ of: path, ...(await api.FileHistory(path)) }), leisurely);
  const history = $derived(loaded.value?.of === path ? loaded.value : undefined);
  const happenings = $derived(
    (history?.latest ?? []).map((event) => ({
      ...event,
      what: named('file', event.relation === 'changed' && event.kind === 'command' ? 'ran' : event.relation),
      who: askerOf(event),
    })),
  );
</script>

<section>
  <h3 class="break"><Path {path} /></h3>
  <Problem fault={loaded.fault} />
  {#if history}
    <p class="muted">
      {history.shown ? t('inspector.shown', { n: history.shown }) : t('inspector.untouched')}
    </p>
  {/if}
</section>
<Happenings {happenings} />
