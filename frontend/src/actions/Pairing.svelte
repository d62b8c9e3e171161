<script lang="ts">
  import { rank, tiers } from '../connect/scope';
  import { named, t } from '../i18n/index.svelte';
  import Note from '../ui/Note.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import Text from '../ui/Text.svelte';
  import type { BodyProps } from './kinds';

  let { action, terms, onterms }: BodyProps = $props();

  const pairing = $derived(action.pairing);
  const asked = $derived(pairing?.tier ?? '');
  const tier = $derived(terms.tier ?? asked);
  const offered = $derived(tiers.slice(0, rank(asked) + 1));
</script>

<div class="pairing stack">
  <div>
    <h1 class="break"><Text value={t('pairing.headline', { name: action.agent })} /></h1>
    <p class="muted">{t('pairing.name')}</p>
  </div>

  <div class="well check">
    <p class="digits mono">{pairing?.check}</p>
    <p>{t('pairing.check')}</p>
  </div>

  {#if pairing?.redirect_host}
    <Note tone={pairing.unfamiliar ? 'warn' : 'accent'}>
      {t('pairing.redirect')}
      <strong class="mono"><Text value={pairing.redirect_host} exact /></strong>
      {#if pairing.unfamiliar}<br />{t('pairing.unfamiliar')}{/if}
    </Note>
  {/if}

  {#if action.status === 'pending'}
    <div class="row">
      <strong>{t('pairing.tier')}</strong>
      <Segmented
        label={t('pairing.tier')}
        options={offered.map((name) => [name, t(`tier.${name}`)])}
        bind:value={() => tier, (chosen) => onterms({ tier: chosen })}
      />
    </div>
    <p class="muted">{named(`tier.${tier}`, 'reach')}</p>
    {#if tier === 'exec'}
      <Note tone={pairing?.commands === 'open' ? 'bad' : 'warn'}>
        <strong>{named('mode', pairing?.commands)}</strong><br />
        {named(`mode.${pairing?.commands}`, 'reach')}
      </Note>
    {/if}
  {/if}
</div>

<style>
  .pairing {
    width: 100%;
    max-width: 520px;
    margin: 12px auto;
  }
  .check {
    padding: 14px 24px 18px;
    text-align: center;
  }
  .digits {
    font-size: 36px;
    font-weight: 600;
    letter-spacing: 0.18em;
  }
</style>
