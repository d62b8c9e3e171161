<!-- @component Opens the guide at the part about what is on screen. -->
<script lang="ts">
  import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark';
  import { t } from '../i18n/index.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { view } from '../state/view.svelte';
  import IconButton from '../ui/IconButton.svelte';

  function open() {
    if (view.tab === 'settings') view.guide = view.section;
    else if (view.tab === 'pending' && !view.reviewing && bridge.grants.length === 0) view.guide = 'start';
    else view.guide = view.tab;
  }

  function shortcut(event: KeyboardEvent) {
    if (event.key !== 'F1') return;
    event.preventDefault();
    if (!view.guide) open();
  }
</script>

<svelte:window onkeydown={shortcut} />
<IconButton icon={CircleQuestionMark} label={t('guide.open')} onclick={open} />
