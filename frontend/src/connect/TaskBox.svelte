<!-- @component What the agent should do. It goes into the prompt, so that one paste starts the work. -->
<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import GrowingText from '../ui/GrowingText.svelte';
  import { task } from './task.svelte';
</script>

<GrowingText label={t('prompt.task')} placeholder={t('prompt.task.hint')} rows={2} bind:value={task.value} />
