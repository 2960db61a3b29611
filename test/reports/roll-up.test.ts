import { json, text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createContext } from '../../lib/app/context.ts';
import { DAY, HOUR, isoDay, MINUTE } from '../../lib/core/time.ts';
import { activityOn } from '../../lib/reports/activity.ts';
import { overviewOf } from '../../lib/reports/overview.ts';
import { updateLogs as rollUp } from '../../lib/reports/roll-up.ts';
import { countsOf, sumTallies, totalOf } from '../../lib/reports/tally.ts';
import { busiestHosts, recentDays, sumDays } from '../../lib/reports/totals.ts';
import { recordEvent, seededRandom, testContext } from '../support/context.ts';
import { memoryBlobs, watched } from './stores.ts';

type Context = ReturnType<typeof testContext>;

let made = 0;

const updateLogs = (store: Parameters<typeof rollUp>[0]) => rollUp(store, { lag: 0 });

async function record(context: Context, count: number, { ago = 0, ...fields }: any = {}) {
  const clock = { now: () => context.clock.now() - ago, sleep: async () => {} };
  const { events } = createContext({ ...context, clock });
  for (let left = count; left > 0; left--) {
    const url = `https://www.host${++made}.example/a`;
    const about = { job: `page:test.${made}`, kind: 'page', step: 'check', wiki: 'test', page: 'Harbour', url };
    await recordEvent({ events }, { ...about, name: 'alive', reason: 'It loads', ...fields });
  }
}

async function files({ blobs }: Context) {
  const found = { lines: [] as any[], totals: 0, hosts: [] as any[] };
  for await (const { key } of blobs.list('')) {
    const body = await text((await blobs.get(key))!);
    if (key.startsWith('logs/'))
      found.lines.push(
        ...body
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      );
    else if (key.endsWith('totals.json')) found.totals += totalOf(countsOf(JSON.parse(body).outcomes));
    else found.hosts.push(JSON.parse(body).hosts);
  }
  return found;
}

async function expectEachOnce(context: Context) {
  const { lines, totals, hosts } = await files(context);
  const jobs = context.reporter.events.map(({ job }) => job).sort();
  expect(lines.map(({ job }) => job).sort()).toEqual(jobs);
  expect([totals, totalOf(countsOf(sumTallies(hosts)))]).toEqual([jobs.length, jobs.length]);
}

describe('the daily logs and totals', () => {
  it('hold every outcome with its reason, and count by wiki, outcome, action and host', async () => {
    const context = testContext();
    const day = isoDay(context.clock.now());
    await record(context, 2, { url: 'http://constructor/a' });
    await record(context, 1, {
      url: '//__proto__/a',
      wiki: 'other',
      name: 'edited',
      details: { actions: ['rescued'] },
    });
    await updateLogs(context);
    await updateLogs(context);
    await expectEachOnce(context);
    const { lines, hosts } = await files(context);
    expect(lines[0]).toMatchObject({ at: '2027-03-01T12:00:00.000Z', reason: 'It loads' });
    expect(Object.entries(hosts[0]).sort()).toEqual([
      ['__proto__', { edited: 1 }],
      ['constructor', { alive: 2 }],
    ]);
    expect(await json((await context.blobs.get(`stats/${day}/totals.json`))!)).toEqual({
      day,
      outcomes: { test: { alive: 2 }, other: { edited: 1 } },
      actions: { other: { rescued: 1 } },
    });
  });

  it('reach back to outcomes from before the first run, and across a long stop', async () => {
    const context = testContext();
    await record(context, 3, { ago: 100 * DAY });
    await updateLogs(context);
    await record(context, 2, { ago: -HOUR });
    context.clock.advance(60 * DAY);
    await updateLogs(context);
    await expectEachOnce(context);
  });

  it('drop and repeat nothing, whatever overlaps, crashes or comes late', async () => {
    const round = fc.record({
      count: fc.nat(4),
      ago: fc.constantFrom(0, 0, 1, 3 * MINUTE, 20 * HOUR),
      wait: fc.constantFrom(0, 1, 5 * MINUTE, 7 * HOUR),
      // Each run dies at this call to the store.
      runs: fc.array(fc.integer({ min: 1, max: 70 }), { maxLength: 3 }),
    });
    const property = fc.asyncProperty(fc.array(round, { maxLength: 8 }), fc.nat(), async (rounds, seed) => {
      const context = testContext({}, { blobs: memoryBlobs() });
      const random = seededRandom(seed);
      await updateLogs(context);
      const runs: Promise<unknown>[] = [];
      for (const { count, ago, wait, runs: lives } of rounds) {
        await record(context, count, { ago });
        context.clock.advance(wait);
        for (let life of lives) {
          const falter = async () => {
            if (--life <= 0) throw new Error('killed');
            while (random() < 0.3) await setImmediate();
          };
          const home = { ...context, table: watched(context.table, falter), blobs: watched(context.blobs, falter) };
          runs.push(updateLogs(home).catch((error) => expect(error.message).toBe('killed')));
        }
        while (random() < 0.9) await setImmediate();
      }
      await Promise.all(runs);
      context.clock.advance(2 * DAY);
      await updateLogs(context);
      await expectEachOnce(context);
    });
    await fc.assert(property, { numRuns: 150 });
  });

  it('mend a file of totals that a stalled run overwrote', async () => {
    const context = testContext();
    await record(context, 1);
    const stall = async (_: string, [key]: any[]) => {
      if (!key.endsWith('totals.json') || context.reporter.events.length > 1) return;
      context.clock.advance(MINUTE);
      await record(context, 1);
      await updateLogs(context);
      throw new Error('overwrites, and dies');
    };
    const stale = JSON.stringify({ outcomes: { test: { alive: 1 } } });
    await updateLogs({ ...context, blobs: watched(context.blobs, stall) }).catch(() =>
      context.blobs.put(`stats/${isoDay(context.clock.now())}/totals.json`, stale),
    );
    context.clock.advance(2 * DAY);
    await updateLogs(context);
    await expectEachOnce(context);
  });

  it('cost the same late in a busy day as early', async () => {
    const context = testContext({}, { blobs: memoryBlobs() });
    const cost = async () => {
      context.clock.advance(HOUR);
      await updateLogs(context);
      await record(context, 20);
      const calls: string[] = [];
      await updateLogs({ ...context, table: watched(context.table, (name) => void calls.push(name)) });
      return { calls: calls.length, writes: calls.filter((name) => name === 'put').length };
    };
    const early = await cost();
    await record(context, 3000, { ago: -MINUTE });
    const late = await cost();
    expect(late.calls).toBeLessThanOrEqual(early.calls + 3);
    expect(late.writes).toBeLessThanOrEqual(5);
    await expectEachOnce(context);
    expect((await files(context)).hosts.length).toBeGreaterThan(1);
  });

  it('are read together with what is not rolled up yet', async () => {
    const context = testContext();
    const about = { name: 'no-allowance', url: 'https://slow.example/' };
    await record(context, 2, { ...about, ago: 3 * DAY });
    await record(context, 2, about);
    await updateLogs(context);
    context.clock.advance(1);
    await record(context, 1, about);
    const now = context.clock.now();
    expect(sumDays(await recentDays(context.table, now, 7)).outcomes).toEqual({ 'no-allowance': 5 });
    expect((await busiestHosts(context.table, isoDay(now), 5)).hosts).toEqual([
      { host: 'slow.example', outcomes: { 'no-allowance': 3 } },
    ]);
    expect((await overviewOf(context, now)).notices).toEqual([
      '5 jobs expired in a queue ("no-allowance") in the last 7 days.',
    ]);
  });

  it('are paged through without a gap, however rare the outcome that is sought', async () => {
    const context = testContext();
    await record(context, 1300);
    await record(context, 25, { name: 'dead' });
    const jobs: string[] = [];
    let before: string | undefined;
    do {
      const page = await activityOn(context.table, isoDay(context.clock.now()), 10, { name: 'dead', before });
      jobs.push(...page.events.map(({ job }) => job));
      before = page.next;
    } while (before);
    expect([jobs.length, new Set(jobs).size]).toEqual([25, 25]);
  });
});
