<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import { api, platform } from '../api';
  import { Attempt } from '../api/attempt.svelte';
  import type { DoctorReport } from '../api/types.gen';
  import { named, t } from '../i18n/index.svelte';
  import Card from '../ui/Card.svelte';
  import CopyButton from '../ui/CopyButton.svelte';
  import Problem from '../ui/Problem.svelte';
  import { toasts } from '../ui/toasts.svelte';
  import type { Tone } from '../ui/types';

  const tones: Record<string, Tone> = { ok: 'good', warning: 'warn', failed: 'bad' };
  const attempt = new Attempt();
  let report = $state.raw<DoctorReport>();

  const examine = () => attempt.run(async () => (report = await api.Doctor()));

  async function save() {
    if (report && (await platform.save('arenabridge-doctor.txt', report.text))) toasts.say(t('saved'));
  }
</script>

<p class="muted">{t('doctor.text')}</p>
<div class="row">
  <button class="button primary" disabled={attempt.busy} onclick={examine}>
    {#if attempt.busy}<LoaderCircle class="spin" />{/if}{t('doctor.run')}
  </button>
  {#if report}<button class="button" onclick={() => toasts.watch(save())}>
      {t('doctor.save')}
    </button><CopyButton text={report.text} label={t('doctor.copy')} />{/if}
</div>
<Problem fault={attempt.fault} />
{#if report}
  <div class="stack">
    {#each report.checks ?? [] as { name, verdict, problem } (name)}
      {const tone = $derived(tones[verdict] ?? 'neutral')}
      <Card name={named('check', name)}>
        {#snippet badges()}<span class="badge {tone}">{named('verdict', verdict)}</span>{/snippet}
        <Problem fault={problem} {tone} />
      </Card>
    {/each}
  </div>
{/if}
