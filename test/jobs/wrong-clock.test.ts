import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { pipelineFeatures } from '../../lib/app/features.ts';
import { openLocalStore } from '../../lib/app/local-backend.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/core/time.ts';
import { Dispatcher } from '../../lib/jobs/dispatcher.ts';
import { defineWorker, type JobKind } from '../../lib/jobs/job.ts';
import { run } from '../../lib/jobs/runner.ts';
import { pausedUntil } from '../../lib/limits/circuit-breaker.ts';
import { updateLogs } from '../../lib/reports/roll-up.ts';
import { storedDays, sumDays } from '../../lib/reports/totals.ts';
import { trustedTime } from '../../lib/storage/wrong-clock.ts';
import { cite, startWorld } from '../citations/world.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock, START } from '../support/simulated-clock.ts';
import { tempFolder } from '../support/temp.ts';

const YEAR = 365 * DAY;
const WAIT = 48 * HOUR;

describe('the whole bot', () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  afterEach(() => world.close());

  const archives = async (title: string) => (await world.wiki.text(title))!.match(/archive-url/g)?.length ?? 0;
  const add = async (title: string, path: string) =>
    world.wiki.edit(title, ((await world.wiki.text(title)) ?? '') + cite(world.publish(path)));

  /** One run in which only the bot's clock is off. */
  async function runOffBy(offset: number, untilIdleFor = MINUTE) {
    const { settings, env } = world.access();
    const clock = new SimulatedClock(world.clock.now() + offset);
    const context = testContext(settings, { clock, table: world.table, blobs: world.blobs, env });
    await run(context, pipelineFeatures(context), { untilIdleFor });
    await context.http.close();
    return context.reporter;
  }

  it.each([
    ['ahead', YEAR],
    ['behind', -YEAR],
  ])('keeps the wait through a run whose clock is a year %s', async (_, offset) => {
    world = await startWorld();
    await add('A', '/1');
    await world.after(HOUR);
    await add('B', '/2');
    const { warnings } = await runOffBy(offset);
    expect(warnings.some((warning) => /clock has leapt to 2028/.test(warning))).toBe(offset > 0);
    await world.after(WAIT - 2 * HOUR);
    expect(world.web.requests).toEqual([]);
    await world.after(2 * HOUR);
    expect([await archives('A'), await archives('B')]).toEqual([1, 1]);
  });

  it("goes by the wiki's clock when its own is a year ahead from the first run on", async () => {
    world = await startWorld();
    await world.wiki.edit('A', cite(world.lost('/gone')));
    for (const offset of [YEAR, YEAR + HOUR, YEAR + 6 * DAY, YEAR + 40 * DAY]) {
      expect((await runOffBy(offset)).warnings).toContainEqual(expect.stringContaining('clock has leapt to 2028'));
      expect(await trustedTime(world.table, START + offset)).toBeLessThan(START + DAY);
    }
    expect(world.web.requests).toEqual([]);
    world.clock.advance(WAIT);
    for (const days of [40, 43, 46.5]) await runOffBy(YEAR + days * DAY, HOUR);
    expect(await world.wiki.text('A')).toContain('Dead link |date=March 2027');
  });

  it('works by a clock that is put forward a few days at a time, and after months of rest', async () => {
    world = await startWorld();
    await world.wiki.edit('A', cite(world.lost('/gone')));
    await world.watch();
    for (const days of [3, 6, 9.5]) expect((await runOffBy(days * DAY, HOUR)).warnings).toEqual([]);
    expect(await world.wiki.text('A')).toContain('Dead link');
    await add('B', '/1');
    await world.after(200 * DAY);
    expect(await archives('B')).toBe(1);
  });

  it.each([10 * YEAR, YEAR, 20 * DAY, 3 * DAY])('recovers when every clock was %i ms ahead', async (offset) => {
    world = await startWorld({ editGap: '10s' });
    await add('A', '/1');
    await world.after(HOUR);
    await add('Unseen', '/2');
    world.clock.advance(offset);
    await world.watch();
    await updateLogs(world.open(), { lag: 0 });
    // A wiki lists a change at once, whatever its date.
    world.wiki.store.revision(await add('Misdated', '/5'))!.listedAt = 0;
    world.clock.advance(-offset + HOUR);
    await add('A', '/3');
    await add('B', '/4');
    await world.after(WAIT);
    await world.after(HOUR);
    expect(await Promise.all(['A', 'Unseen', 'B', 'Misdated'].map(archives))).toEqual([2, 1, 1, 1]);

    // Each outcome is logged once, also when the wrong time has come round.
    const logged = async () => {
      await updateLogs(world.open(), { lag: 0 });
      return sumDays(await storedDays(world.table, '2027', '2040', 99)).outcomes.edited;
    };
    expect(await logged()).toBe(5);
    world.clock.advance(offset + 2 * DAY);
    expect(await logged()).toBe(5);
  });
});

describe('the machinery', () => {
  const kind: JobKind<{ url?: string; since?: number }, 'go'> = {
    name: 'plain',
    first: 'go',
    times: ['since'],
    steps: { go: { pool: 'validate' } },
  };

  it('sets back due times, leases and times in the data, and leaves an honest wait alone', async () => {
    const context = testContext();
    const { jobs, clock } = context;
    await jobs.enqueue(kind, 'honest', {}, { at: START + 2 * YEAR });
    clock.advance(YEAR);
    await jobs.enqueue(kind, 'leased', {});
    const lost = { send: async () => {} };
    await new Dispatcher(context, { queues: [], horizon: 0 }).dispatch('validate', lost, 9);
    for (let n = 0; n < 600; n++) await jobs.enqueue(kind, `${n}`, { since: clock.now() }, { at: clock.now() + DAY });
    clock.advance(-YEAR);
    const ran = new Map<string, (number | undefined)[]>();
    const go = async ({ id, data }: { id: string; data: { since?: number } }) => {
      ran.set(id, [clock.now(), data.since]);
      return { end: 'done' as const };
    };
    await run(context, [{ workers: [defineWorker(kind, { go })] }], { untilIdleFor: 2 * DAY, lookEvery: HOUR });
    expect([ran.size, ran.has('plain:honest'), ran.get('plain:0')]).toEqual([601, false, [START + DAY, START]]);
    expect(ran.get('plain:leased')![0]).toBeLessThan(START + HOUR);
  });

  it('lets a job that ended in the future start again', async () => {
    const { jobs, clock } = testContext();
    const weekly = { reopen: ({ createdAt }: { createdAt: number }) => clock.now() >= createdAt + 7 * DAY };
    clock.advance(YEAR);
    const { id } = await jobs.enqueue(kind, 'a', {});
    await jobs.forceTransition(kind, id, () => ({ end: 'done' }));
    clock.advance(-YEAR);
    expect((await jobs.enqueue(kind, 'a', {}, weekly)).created).toBe(true);
  });

  it("frees limiters, breakers, slots and the day's count, but keeps a stop", async () => {
    const { throttle, breakers, semaphores, clock } = testContext();
    const limit = { name: 'service', interval: 10 * SECOND, perDay: 1, window: 1 };
    clock.advance(YEAR);
    await throttle.acquire(limit);
    await semaphores.acquire('service', ['earlier'], { limit: 1, until: clock.now() + HOUR });
    await breakers.fail('service', 'down');
    await breakers.stop('other', 'by the operator');
    clock.advance(-YEAR);
    expect(await semaphores.acquire('service', ['later'], { limit: 1, until: START + HOUR })).toEqual(['later']);
    await throttle.acquire(limit);
    await expect(throttle.acquire(limit)).rejects.toThrow('Rate limited');
    expect(pausedUntil(await breakers.state('other'))).toBe(Number.POSITIVE_INFINITY);
  });

  it('goes on with its tasks when the clock is set back while it runs', async () => {
    const context = testContext({}, { clock: new SimulatedClock(START + YEAR) });
    const times: number[] = [];
    const task = {
      name: 'hourly',
      every: HOUR,
      async run() {
        if (times.push(context.clock.now()) === 1) context.clock.advance(-YEAR);
      },
    };
    await run(context, [{ tasks: [task] }], { until: () => times.length === 3, lookEvery: MINUTE });
    expect(times[2]).toBeLessThan(START + 2 * HOUR);
  });

  it('deletes nothing by a clock that has leapt, until it has kept to the leap for a month', async () => {
    const { table, tidy, close } = await openLocalStore(tempFolder());
    onTestFinished(close);
    const key = { pk: 'kept', sk: '-' };
    const isKeptAt = async (time: number) => {
      await tidy!(time);
      return (await table.get(key)) !== undefined;
    };
    await table.put({ ...key, data: 0, expiresAt: START + 90 * DAY });
    for (const time of [0, YEAR, YEAR + DAY, HOUR, YEAR]) expect(await isKeptAt(START + time)).toBe(true);
    expect(await isKeptAt(START + YEAR + 31 * DAY)).toBe(false);
  });
});
