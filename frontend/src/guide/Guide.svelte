<!-- @component The manual, in a dialog over whatever the operator was doing. -->
<script lang="ts">
  import { language, t } from '../i18n/index.svelte';
  import { view } from '../state/view.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Scroll from '../ui/Scroll.svelte';
  import { pageOf, pages, resolve } from './manual';
  import { find, parse, plainText } from './markdown';
  import Pieces from './Pieces.svelte';
  import { addressOf, topics } from './topics';

  const home = $derived(addressOf(['README'], language()));
  const contents = $derived(find(find(parse(pages[home] ?? ''), 'ol'), 'a'));

  /** The addresses reached by links since the dialog opened. */
  let trail = $state<string[]>([]);
  const address = $derived(trail.at(-1) ?? addressOf(topics[view.guide ?? 'start'], language()));
  const page = $derived(pageOf(address));
  const pieces = $derived(parse(pages[page] ?? ''));

  const go = (next: string) => trail.push(next);
  const close = () => (view.guide = undefined);

  function reveal(article: HTMLElement) {
    const anchor = address.split('#')[1];
    // The dialog has no layout until it has opened.
    requestAnimationFrame(() => {
      (article.querySelector(`[data-anchor="${anchor}"]`) ?? article).scrollIntoView();
      article.focus({ preventScroll: true });
    });
  }
</script>

<Dialog title={t('guide')} full onclose={close}>
  <div class="guide">
    <nav aria-label={t('guide.contents')}>
      {#each contents as entry (entry.target)}
        {const target = $derived(resolve(home, entry.target ?? '') ?? home)}
        <button aria-current={target === page ? 'page' : undefined} onclick={() => go(target)}>
          {plainText(entry)}
        </button>
      {/each}
    </nav>
    <Scroll label={t('guide')}>
      {#key page}
        <article
          tabindex="-1"
          class={{ part: address !== page }}
          lang={page.startsWith('guide/zh') ? 'zh-CN' : 'en'}
          {@attach reveal}
        >
          <Pieces {pieces} {page} {go} />
        </article>
      {/key}
    </Scroll>
  </div>
  {#snippet buttons()}
    {#if trail.length > 0}<button class="button" onclick={() => trail.pop()}>{t('guide.back')}</button>{/if}
    <button class="button" onclick={close}>{t('close')}</button>
  {/snippet}
</Dialog>

<style>
  .guide {
    display: flex;
    gap: 16px;
    height: calc(100vh - 180px);
  }
  nav {
    flex: none;
    width: 220px;
    overflow: auto;
  }
  nav button {
    display: block;
    width: 100%;
    padding: 6px 10px;
    border-radius: var(--radius);
    text-align: start;
    outline-offset: -2px;
  }
  nav button:hover {
    background: var(--hover);
  }
  nav [aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
  }
  article {
    padding: 4px 16px 16px 8px;
    font-size: 14px;
    line-height: 1.65;
    outline: none;
    overflow-wrap: break-word;
  }
  /* Room below, so that even a page's last part opens at the top. */
  article.part {
    padding-bottom: calc(100vh - 340px);
  }
  article :global {
    :is(p, ul, ol, pre, table, blockquote) {
      margin: 10px 0;
    }
    :is(h2, h3, h4) {
      margin-top: 24px;
    }
    h2 {
      font-size: 17px;
    }
    :is(ul, ol) {
      padding-left: 26px;
      list-style: revert;
    }
    :is(li, blockquote) p {
      margin: 3px 0;
    }
    a {
      color: var(--accent);
    }
    :is(code, pre, blockquote, th) {
      background: var(--pane);
    }
    :is(pre, blockquote) {
      padding: 8px 12px;
      border-radius: var(--radius);
    }
    blockquote {
      border-left: 3px solid var(--warn);
    }
    table {
      border-collapse: collapse;
    }
    :is(th, td) {
      padding: 5px 10px;
      border: 1px solid var(--line);
      text-align: start;
      vertical-align: top;
    }
    img {
      max-width: 100%;
      height: auto;
      border: 1px solid var(--line);
      border-radius: var(--radius);
    }
  }
</style>
