<script lang="ts">
  import { t } from '../i18n/index.svelte';
  import { draftOf } from './draft.svelte';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import Storage from './Storage.svelte';

  const draft = draftOf('retention');
  /** What isn't a whole number is sent as 0, which is refused with the range that is allowed. */
  const whole = (typed: number | null) => (Number.isSafeInteger(typed) ? Number(typed) : 0);
  /** Leaves alone what is being typed. */
  const show = (n: number) => (input: HTMLInputElement) => {
    if (whole(input.valueAsNumber) !== n) input.valueAsNumber = n;
  };
</script>

<p class="muted">{t('settings.retention')}</p>
<Form {draft}>
  {#each ['days', 'megabytes'] as const as limit (limit)}
    <Field label={t(`settings.${limit}`)} fault={draft.faultIn(`retention.${limit}`)}>
      {#snippet children(control)}
        <input
          {...control}
          type="number"
          min="1"
          {@attach show(draft.values.retention[limit])}
          oninput={(event) => (draft.values.retention[limit] = whole(event.currentTarget.valueAsNumber))}
        />
      {/snippet}
    </Field>
  {/each}
</Form>
<Storage />

<style>
  input {
    width: 120px;
  }
</style>
