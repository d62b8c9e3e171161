<!-- @component Opens the guide at the part about what is on screen. -->
<script lang="ts">
  import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import type { TopicName } from './topics';

  function topic(): TopicName {
    if (view.tab === 'settings') return view.section;
    if (view.tab !== 'pending' || view.reviewing) return view.tab;
    if (bridge.connection?.error) return 'trouble';
    if (!bridge.connected && bridge.absentees.length > 0) return 'continue';
    return bridge.grants.length === 0 ? 'start' : 'pending';
  }

  const open = () => (view.guide = topic());

  function shortcut(event: KeyboardEvent) {
    if (event.key !== 'F1') return;
    event.preventDefault();
    if (!view.guide) open();
  }
</script>

<svelte:window onkeydown={shortcut} />
<IconButton icon={CircleQuestionMark} label={t('guide.open')} onclick={open} />
