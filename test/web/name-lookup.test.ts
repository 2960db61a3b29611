import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { unblockedLookup } from '../../lib/web/http/name-lookup.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const failure = (code: string) => Object.assign(new Error(code), { code });

it('answers quick names while slow ones hold the threads, and lets only the system deny a name', async () => {
  const asked: string[] = [];
  const system: any = (host: string, _options: object, done: any) => {
    asked.push(host);
    if (host.startsWith('slow')) setTimeout(done, 30_000, failure('EAI_AGAIN'));
    else setTimeout(done, 1, null, [{ address: '192.0.2.2', family: 4 }]);
  };
  const lookup = unblockedLookup(system, async (host) => {
    if (host === 'quick') return [{ address: '192.0.2.1', family: 4 }];
    throw failure(host.startsWith('slow') ? 'ETIMEOUT' : 'ENOTFOUND');
  });
  const answers: Record<string, string> = {};
  for (const host of ['slow1', 'slow2', 'slow3', 'in-hosts-file', 'quick']) {
    lookup(host, { all: true }, (error, found: any) => {
      answers[host] = error?.code ?? found[0].address;
    });
  }
  await vi.advanceTimersByTimeAsync(1000);
  expect(answers).toEqual({ slow3: 'EAI_AGAIN', quick: '192.0.2.1' });
  await vi.advanceTimersByTimeAsync(30_000);
  expect(answers['in-hosts-file']).toBe('192.0.2.2');
  expect(asked).toEqual(['slow1', 'slow2', 'in-hosts-file']);
});
