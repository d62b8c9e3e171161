<!-- @component Prepares a commit of some files, and opens it in Pending, where it gets its message. -->
<script lang="ts">
  import GitCommit from '@lucide/svelte/icons/git-commit-horizontal';
  import { api } from '../api';
  import type { Attempt } from '../api/attempt.svelte';
  import { t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';

  /** The caller shows the attempt's failure. */
  let { paths, attempt }: { paths: string[]; attempt: Attempt } = $props();

  const propose = () =>
    attempt.run(async () => {
      view.reviewing = (await api.ProposeCommit({ paths })).id;
      view.tab = 'pending';
    });
</script>

<button class="button" disabled={attempt.busy || !paths.length} onclick={propose}>
  <GitCommit />{t('commit.start')}
</button>
