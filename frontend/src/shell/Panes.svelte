<script lang="ts">
  import Tree from '../files/Tree.svelte';
  import { t } from '../i18n/index.svelte';
  import Inspector from '../inspector/Inspector.svelte';
  import { bridge } from '../state/bridge.svelte';
  import { Remembered } from '../ui/remembered.svelte';
  import Splitter from '../ui/Splitter.svelte';
  import Centre from './Centre.svelte';
  import Switcher from './Switcher.svelte';

  const left = new Remembered<number>('left', 230);
  const right = new Remembered<number>('right', 270);
  const inspector = new Remembered<boolean>('inspector', true);
</script>

<div class="panes">
  <nav aria-label={t('workspace')} style:width="{left.value}px">
    <Switcher />
    {#key bridge.serial}
      {#if bridge.root}<Tree />{:else}<p class="padded muted">{t('tree.noFolder')}</p>{/if}
    {/key}
    <Splitter label={t('resize.left')} side="left" bind:width={left.value} />
  </nav>
  <main class="fill"><Centre bind:inspector={inspector.value} /></main>
  {#if inspector.value}
    <aside aria-label={t('inspector')} style:width="{right.value}px">
      <Splitter label={t('resize.right')} side="right" bind:width={right.value} />
      <Inspector />
    </aside>
  {/if}
</div>

<style>
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  nav,
  aside {
    position: relative;
    display: flex;
    flex-direction: column;
    min-width: 170px;
    background: var(--pane);
  }
  nav {
    border-right: 1px solid var(--line);
  }
  aside {
    border-left: 1px solid var(--line);
  }
  /* In a small window the side panes give way, not the review. */
  main {
    min-width: min(620px, 60vw);
    container-type: inline-size;
  }
</style>
