// What the tests need to know of the page, in the terms of someone looking at it.
window.probe = {
  errors: [],

  /** A modal dialog is all that can be used while it is open. */
  front: () => [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body,

  text: () => document.body.innerText.replace(/\s+/g, ' '),

  /** The group, such as a card of a list, whose heading is this name. */
  group: (name) =>
    [...document.querySelectorAll('[role=group][aria-labelledby]')].find(
      (group) => document.getElementById(group.getAttribute('aria-labelledby')).innerText === name,
    ),

  /** The control with this label: an exact match if there is one, else one whose label holds it. */
  control(label, group) {
    const controls = 'button, label, summary, input, textarea, select, [role=option], [role=treeitem]';
    const name = (e) => (e.getAttribute('aria-label') ?? e.innerText).replace(/\s+/g, ' ').trim();
    const place = group ? this.group(group) : this.front();
    const shown = [...(place?.querySelectorAll(controls) ?? [])].filter((e) => e.getClientRects().length > 0);
    return (
      shown.find((e) => name(e) === label) ??
      shown.find((e) => name(e).startsWith(label)) ??
      shown.find((e) => name(e).includes(label))
    );
  },

  /** Where to click a control, once it is enabled and nothing covers it. */
  locate(label, group) {
    const control = this.control(label, group);
    if (!control || control.matches(':disabled')) return null;
    control.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    const box = control.getBoundingClientRect();
    const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    return control.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
  },

  /** Counts clicks, so that a test can tell when the one it made has arrived. */
  clicks: 0,

  /** Keeps a promise's outcome where it can be polled: WebKit's port can't wait for one. */
  settle(promise) {
    this.outcome = null;
    Promise.resolve(promise).then(
      (value) => (this.outcome = { value }),
      (error) => (this.outcome = { error: String(error) }),
    );
  },

  frame: () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))),

  /** In the console, has `handle(send)` answer the next call of a method; `send` makes the real one. */
  intercept(method, handle) {
    const real = window.fetch;
    window.fetch = (url, init) => {
      if (!url.endsWith(`/call/${method}`)) return real(url, init);
      window.fetch = real;
      return handle(() => real(url, init));
    };
  },

  refusal: (message) => Response.json({ error: { code: 'unavailable', message, hint: '' } }, { status: 503 }),

  /** Calls the backend as the page does, to set a scene. */
  async call(method, ...args) {
    if (window.go) return window.go.operator.Operator[method](...args);
    const headers = {
      Authorization: `Bearer ${sessionStorage.getItem('arenabridge.token')}`,
      'Content-Type': 'application/json',
    };
    const response = await fetch(`/admin/v1/call/${method}`, { method: 'POST', headers, body: JSON.stringify(args[0]) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  },
};

addEventListener('pointerup', () => probe.clicks++, true);
addEventListener('error', (event) => probe.errors.push(event.error?.stack ?? event.message));
addEventListener('unhandledrejection', (event) => probe.errors.push(String(event.reason)));
addEventListener('securitypolicyviolation', (event) => probe.errors.push(`CSP: ${event.violatedDirective}`));
