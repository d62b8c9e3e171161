<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import Plus from '@lucide/svelte/icons/plus';
  import { api } from '../api';
  import { live } from '../api/live.svelte';
  import { t } from '../i18n/index.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import ModelCard from './ModelCard.svelte';
  import ModelForm from './ModelForm.svelte';
  import Usage from './Usage.svelte';

  const models = live(['settings'], () => api.Models());
  let adding = $state(false);
</script>

{#snippet add()}
  <button class="button primary" onclick={() => (adding = true)}><Plus />{t('models.add')}</button>
{/snippet}

<p class="muted">{t('models.about')}</p>
<Problem fault={models.fault} />
{#if models.value?.length}
  <div class="stack">
    {#each models.value as model (model.alias)}<ModelCard {model} />{/each}
    <div class="row">{@render add()}</div>
  </div>
  <Usage />
{:else if models.value}
  <Empty icon={Cpu} title={t('models.none')} text={t('models.none.next')}>{@render add()}</Empty>
{/if}

{#if adding}<ModelForm onclose={() => (adding = false)} />{/if}
