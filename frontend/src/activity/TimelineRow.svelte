<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import BookOpen from '@lucide/svelte/icons/book-open';
  import Compass from '@lucide/svelte/icons/compass';
  import Cpu from '@lucide/svelte/icons/cpu';
  import Dot from '@lucide/svelte/icons/dot';
  import Eye from '@lucide/svelte/icons/eye';
  import Folder from '@lucide/svelte/icons/folder';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import ListTodo from '@lucide/svelte/icons/list-todo';
  import Redo2 from '@lucide/svelte/icons/redo-2';
  import Search from '@lucide/svelte/icons/search';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { kindOf } from '../actions/kinds';
  import { redoOf, undoOf } from '../changes/undoing';
  import { about, toneOf, what, who } from '../events/describe';
  import { when } from '../i18n/format';
  import { named, t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';
  import Text from '../ui/Text.svelte';
  import type { Icon } from '../ui/types';
  import type { Entry } from './entries';

  let { entry }: { entry: Entry } = $props();
  const { event, status, decision, outcome } = $derived(entry);
  const masked = $derived(entry.masked ?? event.masked);
  const id = $derived(event.action_id ?? '');

  /** By tool, or else by the first word of the event's type. */
  const icons: Record<string, Icon> = {
    read_files: Eye,
    search_files: Search,
    find_files: Search,
    list_directory: Folder,
    report_progress: ListChecks,
    list_skills: BookOpen,
    read_skill: BookOpen,
    lsp: Compass,
    next_task: ListTodo,
    finish_task: ListTodo,
    content: Eye,
    grant: KeyRound,
    task: ListTodo,
    model: Cpu,
  };
  const refused = $derived(!status && event.code !== undefined);
  // An agent chooses the tool's name, which could be one that every object has.
  const name = $derived(event.tool ?? event.type.replace(/\..*/, ''));
  const own = $derived((Object.hasOwn(icons, name) && icons[name]) || Dot);
  const Art = $derived(status && event.kind ? kindOf(event.kind).icon : refused ? Ban : own);

  function open() {
    if (status) view.openRun(event.run_id, event.action_id);
    else view.subject = { kind: 'event', event };
  }
</script>

<div class="row">
  <button
    class="item grow {refused ? 'bad' : toneOf(status)}"
    aria-current={view.subject?.kind === 'event' && view.subject.event.seq === event.seq}
    onclick={open}
  >
    <span class="time muted small">{when(event.time, true)}</span>
    <span class="art"><Art /></span>
    <span class={['verb clip', { major: status }]}>
      <Text value={status ? named('kind', event.kind) : what(event)} />
    </span>
    <span class="grow clip mono muted"><Text value={about(event)} exact /></span>
    {#if masked}<span class="badge accent">{t('secrets.hidden', { n: masked })}</span>{/if}
    {#if status}
      {#if decision}<span class="decider muted small">{who(decision)}</span>{/if}
      {#if outcome?.exit_code}<span class="badge warn">
          {t('command.exit', { code: `${outcome.exit_code}` })}
        </span>{/if}
      <span class="badge">{named('status', status)}</span>
    {:else if refused}
      <span class="badge">{named('code', event.code)}</span>
    {:else if event.refused}
      <span class="badge bad">{t('activity.refused', { n: event.refused.length })}</span>
    {:else if event.query && event.paths}
      <span class="muted small">{t('files', { n: event.paths.length })}</span>
    {/if}
  </button>
  {#if status === 'undone'}
    <button class="button small" onclick={() => (view.undoing = redoOf(id))}><Redo2 />{t('redo')}</button>
  {:else if outcome?.paths && (event.kind === 'patch' || event.kind === 'command')}
    <button class="button small" onclick={() => (view.undoing = undoOf(id, event.kind ?? ''))}>
      <Undo2 />{t('undo')}
    </button>
  {/if}
</div>

<style>
  .item {
    height: 36px;
    white-space: nowrap;
  }
  .time {
    font-variant-numeric: tabular-nums;
  }
  .art {
    display: grid;
    padding: 5px;
    border-radius: 50%;
    background: var(--tone-soft);
    color: var(--tone);
  }
  .verb {
    flex: none;
    max-width: 40%;
  }
  .major {
    font-weight: 600;
  }
  @container (width < 700px) {
    .decider {
      display: none;
    }
  }
</style>
