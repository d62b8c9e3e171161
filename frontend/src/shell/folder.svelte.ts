import { api, platform } from '../api';
import { Attempt } from '../api/attempt.svelte';
import { t } from '../i18n/index.svelte';
import { bridge } from '../state/bridge.svelte';
import { view } from '../state/view.svelte';
import { toasts } from '../ui/toasts.svelte';

/** The ways to change the workspace. Each asks first if that would cut work short. */
class Folder extends Attempt {
  /** The console has no native dialog, and asks for the path instead. */
  typing = $state(false);
  /** The change that waits for the operator's word. */
  unconfirmed = $state.raw<() => Promise<unknown>>();

  async pick() {
    if (!platform.pickFolder) return void (this.typing = true);
    if (this.busy) return;
    let path = '';
    await this.#try(async () => (path = (await platform.pickFolder?.(t('folder.dialog'))) ?? ''));
    if (path) this.open(path);
  }

  open(path: string) {
    void this.#change(
      () => api.IsOpen(path),
      () => api.OpenWorkspace(path),
    );
  }

  openSample() {
    void this.#change(api.IsSampleOpen, api.OpenSample);
  }

  /** Drops whatever belonged to the last workspace. */
  forget() {
    this.unconfirmed = this.fault = undefined;
  }

  /** Nobody is asked to end work for a switch that would be refused, or would change nothing. */
  #change(isOpen: () => Promise<boolean>, step: () => Promise<unknown>) {
    const change = () => step().then(() => (view.tab = 'pending'));
    return this.#try(async () => {
      if (await isOpen()) toasts.say(t('folder.already'));
      else if (bridge.working) this.unconfirmed = change;
      else await change();
    });
  }

  /** A failure is shown on the first screen, or if that is out of sight, in a toast. */
  async #try(step: () => Promise<unknown>) {
    await this.run(step);
    if (!this.fault || (view.tab === 'pending' && !view.reviewing)) return;
    toasts.fail(this.fault);
    this.fault = undefined;
  }
}

export const folder = new Folder();
