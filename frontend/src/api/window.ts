import { Refusal, type Fault } from './fault';
import type { Platform, Topic } from './platform';
import type { Desktop } from './types.gen';

/** What Wails puts on the page. */
export interface Wails {
  go: {
    /** Missing if the bridge could not start. */
    operator?: { Operator: Record<string, (...args: unknown[]) => Promise<unknown>> };
    main: { Desktop: Desktop };
  };
  runtime: {
    EventsOn(name: string, handler: (topics: Topic[]) => void): void;
    BrowserOpenURL(url: string): void;
  };
}

/** Wails makes an Error's message of whatever Go returns, so a fault travels as JSON inside one. */
function refuse(error: Error): never {
  throw error.message.startsWith('{') ? new Refusal(JSON.parse(error.message) as Fault) : error;
}

export function windowPlatform({ go, runtime }: Wails): Platform {
  const desktop = go.main.Desktop;
  void desktop.Fit({ width: screen.availWidth, height: screen.availHeight });
  let titled = Promise.resolve();
  return {
    async call(method, args) {
      const bound = go.operator?.Operator[method] ?? (() => desktop.Failure());
      return bound(...args).catch(refuse);
    },
    listen(listener) {
      runtime.EventsOn('changed', listener.changed);
      runtime.EventsOn('closing', () => {
        listener.closing();
        void desktop.AskingToClose();
      });
    },
    copy: (text) => desktop.Copy(text),
    save: (name, text) => desktop.Save({ name, text }).catch(refuse),
    browse: (url) => runtime.BrowserOpenURL(url),
    // Wails runs each call in a goroutine of its own, so an older title could land last.
    setTitle: (title) => void (titled = titled.then(() => desktop.SetTitle(title))),
    // Without a notification service, the count in the title still tells.
    notify: (text) => void desktop.Notify(text).catch(() => undefined),
    pickFolder: (title) => desktop.PickFolder(title).catch(refuse),
    pickFile: (title, patterns) => desktop.PickFile({ title, patterns }).catch(refuse),
    quit: () => void desktop.Quit(),
  };
}
