import { expect, test, vi } from 'vitest';
import type { Desktop } from './types.gen';
import { windowPlatform } from './window';

test('the latest title stands, though Wails may run an earlier call last', async () => {
  vi.stubGlobal('screen', { availWidth: 800, availHeight: 600 });
  const landed: string[] = [];
  const delays = [20, 0];
  const desktop: Partial<Desktop> = {
    Fit: () => Promise.resolve(),
    async SetTitle(title) {
      await new Promise((resolve) => setTimeout(resolve, delays.shift()));
      landed.push(title);
    },
  };
  const platform = windowPlatform({
    go: { main: { Desktop: desktop as Desktop } },
    runtime: { EventsOn: vi.fn(), BrowserOpenURL: vi.fn() },
  });

  platform.setTitle('ArenaBridge');
  platform.setTitle('ring – ArenaBridge');
  await vi.waitUntil(() => landed.length === 2);
  expect(landed).toEqual(['ArenaBridge', 'ring – ArenaBridge']);
});
