import { Refusal, toFault, type Fault } from './fault';
import type { Listener, Platform, Topic } from './platform';

const tokenKey = 'arenabridge.token';
const retryMs = 2000;

const unreachable: Fault = { code: 'unavailable', key: 'ui.unreachable', message: '', hint: '' };
const signedOut: Fault = { code: 'unauthorized', key: 'ui.signedOut', message: '', hint: '' };

async function send(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`/admin/v1/${path}`, init).catch(() => {
    throw new Refusal(unreachable);
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Refusal(signedOut);
  throw new Refusal(((await response.json()) as { error: Fault }).error);
}

/** Trades the link's one-time ticket for a token, which lasts as long as this tab. */
async function signIn(): Promise<HeadersInit> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket');
  const headers = { 'Content-Type': 'application/json' };
  if (ticket) {
    history.replaceState(null, '', location.pathname);
    const response = await send('signin', { method: 'POST', headers, body: JSON.stringify({ ticket }) });
    sessionStorage.setItem(tokenKey, ((await response.json()) as { token: string }).token);
  }
  const token = sessionStorage.getItem(tokenKey);
  if (!token) throw new Refusal(signedOut);
  return { ...headers, Authorization: `Bearer ${token}` };
}

async function follow(headers: HeadersInit, listener: Listener): Promise<void> {
  const reader = (await send('changes', { headers })).body?.pipeThrough(new TextDecoderStream()).getReader();
  listener.lost();
  let unfinished = '';
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) throw new Refusal(unreachable);
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) listener.changed(JSON.parse(line) as Topic[]);
  }
}

export function consolePlatform(): Platform {
  const session = signIn();
  // A new link pasted into this tab changes only the fragment, which loads nothing by itself.
  addEventListener('hashchange', () => location.reload());

  async function listen(listener: Listener) {
    try {
      await follow(await session, listener);
    } catch (error) {
      const fault = toFault(error);
      listener.lost(fault);
      if (fault !== signedOut) setTimeout(listen, retryMs, listener);
    }
  }

  return {
    async call(method, [argument]) {
      const init = { method: 'POST', headers: await session, body: JSON.stringify(argument) };
      return (await send(`call/${method}`, init)).json();
    },
    listen,
    copy: (text) =>
      navigator.clipboard.writeText(text).then(
        () => true,
        () => false,
      ),
    async save(name, text) {
      const href = URL.createObjectURL(new Blob([text]));
      Object.assign(document.createElement('a'), { href, download: name }).click();
      URL.revokeObjectURL(href);
      return true;
    },
    browse: (url) => void window.open(url, '_blank', 'noopener,noreferrer'),
    setTitle: (title) => (document.title = title),
    notify(body) {
      if (window.Notification?.permission === 'granted') new Notification('ArenaBridge', { body });
    },
    allowNotifications: () => void window.Notification?.requestPermission(),
  };
}
