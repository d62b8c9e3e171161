import { toFault, type Fault } from '../api/fault';
import { explain } from '../i18n/index.svelte';
import type { Tone } from './types';

/** Word of a step that has no place of its own to report in. Good news goes by itself; the rest stays. */
class Toasts {
  current = $state.raw<{ tone: Tone; text: string; hint?: string }>();

  say(text: string) {
    const toast = (this.current = { tone: 'good', text });
    setTimeout(() => this.current === toast && this.dismiss(), 4000);
  }

  warn(text: string) {
    this.current = { tone: 'warn', text };
  }

  fail(fault: Fault) {
    const { message, hint } = explain(fault);
    this.current = { tone: 'bad', text: message, hint };
  }

  /** Reports the failure of a step. */
  async watch(step: Promise<unknown>) {
    await step.catch((error) => this.fail(toFault(error)));
  }

  dismiss() {
    this.current = undefined;
  }
}

export const toasts = new Toasts();
