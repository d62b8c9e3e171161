<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { api } from '../api';
  import { Review } from '../api/review.svelte';
  import type { InstallRequest, SkillsOffer, SkillsPreview } from '../api/types.gen';
  import { plain } from '../code/hidden';
  import { explain, t } from '../i18n/index.svelte';
  import Browse from '../settings/Browse.svelte';
  import TextField from '../settings/TextField.svelte';
  import { pathOf } from '../settings/typed';
  import Card from '../ui/Card.svelte';
  import Choices from '../ui/Choices.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import LongText from '../ui/LongText.svelte';
  import About from './About.svelte';

  let { onclose }: { onclose: () => void } = $props();

  let path = $state('');
  let chosen = $state('');
  let listed = $state.raw<{ path: string; offers: SkillsOffer[] }>();
  const installed = new SvelteSet<string>();
  const offers = $derived(listed?.path === pathOf(path) ? listed.offers : []);
  const several = $derived(offers.length > 1);
  const review = new Review<InstallRequest, SkillsPreview>(
    () => ({ path: pathOf(path), skill: several ? chosen : '' }),
    api.InspectSkill,
    (request): Promise<unknown> => api.InstallSkill({ ...request, digest: review.shown?.digest }),
  );
  /** What was shown is void once the skill is found to have changed. */
  const skill = $derived(review.fault?.code === 'conflict' ? undefined : review.shown);

  /** Shows the skill, or if there are several, lists them to choose from. */
  async function look() {
    const source = pathOf(path);
    const found = await review.run(async () => {
      listed = { path: source, offers: (await api.SkillsIn(source)) ?? [] };
      chosen = '';
      installed.clear();
    });
    if (found && !several) await review.check();
  }

  function choose(folder: string) {
    chosen = folder;
    void review.check();
  }

  async function onsubmit() {
    if (!skill) await (several ? review.check() : look());
    else if (await review.advance()) {
      if (!several) return true;
      // The list stays, so that another can be installed.
      installed.add(chosen);
      chosen = '';
    }
    return false;
  }

  function onpick(picked: string) {
    path = picked;
    void look();
  }

  function describe({ folder, name, description, error }: SkillsOffer) {
    const done = installed.has(folder);
    const twin = offers.some((other) => other.name === name && other.folder !== folder);
    const text = done ? t('skills.installed') : error ? explain(error).message : description;
    return {
      value: folder,
      title: plain(twin ? `${name} (${folder})` : name),
      text: plain(text.length > 140 ? `${text.slice(0, 139)}…` : text),
      disabled: done || !!error,
    };
  }
</script>

{#snippet preview()}
  {#if skill}
    <Card name={skill.name}>
      <About {skill} />
      <div class="well mono"><LongText value={skill.body.replaceAll('\r\n', '\n').trim()} /></div>
    </Card>
  {/if}
{/snippet}

<FormDialog
  title={t('skills.install.title')}
  verb={t(skill || several ? 'skills.install.verb' : 'check')}
  disabled={review.busy || !path.trim() || (several && !chosen)}
  fault={review.fault}
  preview={skill && preview}
  dismissal={installed.size > 0 ? t('close') : undefined}
  {onsubmit}
  {onclose}
>
  <TextField label={t('skills.source')} help={t('skills.source.help')} first bind:value={path}>
    {#snippet buttons()}
      <Browse label={t('browse.folder')} title={t('skills.pick.folder')} {onpick} />
      <Browse
        label={t('skills.browse.zip')}
        title={t('skills.pick.zip')}
        patterns="*.zip;*.ZIP;*.skill"
        {onpick}
      />
    {/snippet}
  </TextField>
  {#if several}
    <p class="muted">{t('skills.choose', { n: offers.length })}</p>
    <Choices
      label={t('tab.skills')}
      columns={2}
      options={offers.map(describe)}
      bind:value={() => chosen, choose}
    />
  {/if}
</FormDialog>
