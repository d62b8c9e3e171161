import { api, platform } from '../api';
import { Attempt } from '../api/attempt.svelte';
import type { Grant, Invitation } from '../api/types.gen';
import { language, t } from '../i18n/index.svelte';
import { bridge } from '../state/bridge.svelte';
import { keep } from '../state/kept.svelte';
import { view } from '../state/view.svelte';
import { toasts } from '../ui/toasts.svelte';
import { task } from './task.svelte';

/** The way from a chosen tier to a prompt on the clipboard. */
class Connecting extends Attempt {
  tier = $state('code');
  commands = $state('approve');
  /** How long a grant lasts. Zero is until it is revoked or the connection ends. */
  minutes = $state(0);
  /** The confirmation is open, with the choice of tier in it if that hasn't been on screen. */
  asking = $state.raw<{ choose: boolean }>();
  /** The latest code, and whether its prompt reached the clipboard, if this page tried. */
  #latest = $state.raw<{ invitation: Invitation; copied?: boolean }>();
  /** That code, for as long as it can be used. */
  readonly open = $derived(
    !bridge.connection?.address_changed &&
      bridge.codes.some(({ id }) => id === this.#latest?.invitation.code_id) &&
      this.#latest,
  );
  /** It is shown in a dialog, since its usual place is out of sight. */
  overlaid = $state(false);

  /** The grant whose notes the new agent takes over, if any. */
  predecessor = $state('');
  /** The line for a new address, if it reached the clipboard. */
  copiedMove = $state('');

  ask(choose: boolean) {
    this.predecessor = '';
    this.asking = { choose };
  }

  /** Invites a successor, which is offered what this agent has rather than what the last code gave. */
  handOver({ id, tier, commands }: Grant) {
    this.ask(true);
    this.predecessor = id;
    this.tier = tier;
    this.commands = commands || 'approve';
  }

  /** Takes up a code that was issued before the page was reloaded, or while it was. */
  async recall() {
    const invitation = await api.Invitation();
    if (invitation && !this.busy && !this.open) this.#latest = { invitation };
  }

  /** Something else has taken the prompt's place on the clipboard. */
  noteOtherCopy() {
    if (this.#latest?.copied) this.#latest = { invitation: this.#latest.invitation };
  }

  /** Drops whatever belonged to the last workspace. */
  forget() {
    this.asking = this.#latest = this.fault = undefined;
    this.overlaid = false;
  }

  /** Connects, or if connected issues another code. It takes a while, and Status tells of each step. */
  async invite() {
    const request = {
      tier: this.tier,
      commands: this.tier === 'exec' ? this.commands : '',
      grant_ttl: this.minutes ? `${this.minutes}m` : '',
      language: language(),
      continue: this.predecessor,
      task: task.value,
    };
    view.tab = 'pending';
    view.reviewing = undefined;
    await this.run(async () => {
      const invitation = await (bridge.connected
        ? api.Pair(request)
        : api.Connect({ ...request, confirm: true }));
      task.value = '';
      this.#latest = { invitation, copied: await platform.copy(invitation.prompt) };
    });
    await this.#report();
  }

  /** Connects, and lets back in the agents that were paired when the folder was last closed. */
  async readmit() {
    await this.run(async () => {
      const { move } = await api.Connect({ tier: '', readmit: true, confirm: true, language: language() });
      if (!move) toasts.say(t('continue.done'));
      else if (await platform.copy(move)) this.copiedMove = move;
    });
    await this.#report();
  }

  /** Puts the outcome where the operator is looking. */
  async #report() {
    // The operator called it off, or the banner has it already.
    const shown = ['bridge.abandoned', (await api.Status()).connection.error?.key];
    if (this.fault?.key && shown.includes(this.fault.key)) this.fault = undefined;
    this.overlaid = view.tab !== 'pending' || view.reviewing !== undefined;
    if (this.overlaid && this.fault) toasts.fail(this.fault);
  }
}

export const connecting = keep('connecting', new Connecting(), ['tier', 'commands', 'minutes']);
