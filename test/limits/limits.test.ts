import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/core/time.ts';
import { closedSince } from '../../lib/limits/circuit-breaker.ts';
import { watched } from '../reports/stores.ts';
import { testContext } from '../support/context.ts';
import { START } from '../support/simulated-clock.ts';

const service = { name: 'service', interval: 10 * SECOND };

describe('the rate limiter', () => {
  it('gives tokens that are asked for together in one write, and refuses those that are too far off', async () => {
    const calls: string[] = [];
    const { rateLimiter } = testContext({}, { table: watched(testContext().table, (name) => void calls.push(name)) });
    const asked = await Promise.allSettled(
      [1, 2, 3, 4].map(() => rateLimiter.reserve(service, { maxWait: 25 * SECOND })),
    );
    expect(asked.map((each) => (each.status === 'fulfilled' ? each.value - START : each.reason.name))).toEqual([
      0,
      10 * SECOND,
      20 * SECOND,
      'RetryLater',
    ]);
    expect(calls).toEqual(['get', 'put']);
  });

  it('gives each priority its own line of appointments', async () => {
    const { rateLimiter } = testContext();
    const times = [];
    for (const priority of [1000, 1000, 1000, 20])
      times.push((await rateLimiter.appoint(service, priority, START + MINUTE)) - START);
    expect(times).toEqual([60, 70, 80, 60].map((seconds) => seconds * SECOND));
  });
});

describe('the circuit breaker', () => {
  it('doubles the pause after each failure, and holds a stop until it is resumed', async () => {
    const { breakers, throttle, clock } = testContext();
    expect((await breakers.fail('service', 'down')).at).toBe(START + MINUTE);
    await expect(throttle.acquire(service)).rejects.toThrow('down');
    clock.advance(MINUTE);
    expect((await breakers.fail('service', 'down')).at).toBe(START + 3 * MINUTE);
    await breakers.stop('service', 'by the operator');
    clock.advance(DAY);
    await expect(throttle.acquire(service)).rejects.toThrow('by the operator');
    expect(await throttle.resume('service')).toBe(true);
    await throttle.acquire(service);
  });

  it('leaves downtime out of the age of jobs, and is closed at once', async () => {
    const { breakers } = testContext();
    expect(closedSince(await breakers.noteDowntime('service', START - 9 * DAY), START, DAY)).toBe(START - 10 * DAY);
    await breakers.check('service');
  });

  it("can be closed without lifting the operator's stop", async () => {
    const { breakers, throttle } = testContext();
    for (const name of ['failed', 'stopped']) await breakers.fail(name, 'down');
    await breakers.stop('stopped', 'by the operator');
    expect(await throttle.resume('failed', { unlessStopped: true })).toBe(true);
    expect(await throttle.resume('stopped', { unlessStopped: true })).toBe(false);
    await expect(breakers.check('stopped')).rejects.toThrow('by the operator');
  });
});

it('gives out no more permits than the limit, across processes, until one lapses or is released', async () => {
  const { table, clock, semaphores } = testContext();
  const other = testContext({}, { table, clock }).semaphores;
  const granted = await Promise.all([
    semaphores.acquire('s', ['a', 'b'], { limit: 3, until: START + HOUR }),
    other.acquire('s', ['c', 'd'], { limit: 3 }),
  ]);
  expect(granted).toEqual([['a', 'b'], ['c']]);
  clock.advance(HOUR);
  await other.release('s', 'c');
  expect(await other.acquire('s', ['d', 'e', 'f', 'g'], { limit: 3 })).toEqual(['d', 'e', 'f']);
});
