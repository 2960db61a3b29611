import { expect, it } from 'vitest';
import { Cache } from '../../lib/core/cache.ts';
import { DAY, MINUTE } from '../../lib/core/time.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';

it.each([0, 1, MINUTE])('drops an answer at its own expiry, %i ms on', async (lifetime) => {
  const clock = new SimulatedClock();
  const cache = new Cache<Promise<number>>(clock, DAY);
  let loads = 0;
  const ask = () =>
    cache.share(
      'key',
      async () => ++loads,
      () => clock.now() + lifetime,
    );
  expect(await Promise.all([ask(), ask()])).toEqual([1, 1]);
  clock.advance(lifetime);
  expect(await ask()).toBe(2);
});
