<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import Facts from '../ui/Facts.svelte';
  import { commandKey } from '../ui/keys';

  let { ofPatch }: { ofPatch: boolean } = $props();

  const reviewing: [string, string][] = $derived([
    ['N / P', t('keys.hunks')],
    ['] / [', t('keys.files')],
    ['↓ / ↑', t('keys.lines')],
    ['W', t('keys.warning')],
    [`${t('keys.space')} / F`, t('keys.take')],
    ['C / E', t('keys.comment')],
    ['V / O', t('keys.view')],
  ]);
</script>

<section>
  <h3>{t('keys')}</h3>
  <Facts
    facts={[
      [`${commandKey} ↵`, t('decision.approve')],
      ['D, ↵', t('decision.deny')],
      ['R', t('keys.note')],
      ...(ofPatch ? reviewing : []),
      ['M', t('keys.message')],
      ['J / K', t('keys.move')],
      ['X', t('keys.tick')],
      [`${commandKey} 1…8`, t('keys.tabs')],
      ['F1', t('guide')],
    ]}
  />
</section>
