import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/core/time.ts';
import { Dispatcher } from '../../lib/jobs/dispatcher.ts';
import { defineWorker, isFinished, type JobKind, Priority } from '../../lib/jobs/job.ts';
import { run } from '../../lib/jobs/runner.ts';
import { StepRunner } from '../../lib/jobs/step-runner.ts';
import { eventsAbout } from '../../lib/reports/history.ts';
import type { Message } from '../../lib/storage/queue.ts';
import { testContext } from '../support/context.ts';
import { START } from '../support/simulated-clock.ts';

const plain: JobKind<{ url?: string }, 'one' | 'two'> = {
  name: 'plain',
  first: 'one',
  steps: { one: { pool: 'validate', maxTries: 3 }, two: { pool: 'validate' } },
  awaited: true,
};
const paced: JobKind<object, 'use'> = {
  name: 'paced',
  first: 'use',
  steps: { use: { pool: 'archive', queue: () => 'service' } },
};
const service = { name: 'service', interval: 10 * SECOND, pool: 'archive' as const, maxAge: 30 * DAY };
const done = async () => ({ end: 'done' as const });
const untilIdle = { untilIdleFor: 100 * DAY, lookEvery: HOUR };

function recordingQueue() {
  const sent: Message[] = [];
  return { sent, send: async (messages: Message[]) => void sent.push(...messages) };
}

function pacedFeature(context: ReturnType<typeof testContext>, queue = service) {
  const used: { id: string; at: number }[] = [];
  const worker = defineWorker(paced, {
    async use(job) {
      await context.throttle.acquire(queue);
      used.push({ id: job.id.slice('paced:'.length), at: context.clock.now() });
      return { end: 'done' };
    },
  });
  return { used, feature: { workers: [worker], queues: [queue] } };
}

describe('jobs', () => {
  it('runs a job once, when it is due, however often it is enqueued', async () => {
    const context = testContext();
    const ran: number[] = [];
    const worker = defineWorker(plain, {
      one: async () => ({ next: 'two', at: context.clock.now() + HOUR }),
      two: async () => ({ end: 'done', events: [{ name: 'alive', reason: `Run ${ran.push(context.clock.now())}` }] }),
    });
    for (let n = 0; n < 3; n++) await context.jobs.enqueue(plain, 'a', { url: 'u' }, { at: START + 2 * HOUR });
    await run(context, [{ workers: [worker] }], untilIdle);
    expect(await context.jobs.enqueue(plain, 'a', {})).toMatchObject({ created: false });
    expect(ran).toEqual([START + 3 * HOUR]);
    expect(await eventsAbout(context, 'u')).toMatchObject([{ name: 'alive', step: 'two' }]);
  });

  it('backs off, gives up with the reason, and can be retried', async () => {
    const context = testContext();
    const tries: number[] = [];
    const one = async () => {
      if (tries.push(context.clock.now() - START) < 4) throw new Error('broken');
      return done();
    };
    const features = [{ workers: [defineWorker(plain, { one, two: done })] }];
    const { id } = await context.jobs.enqueue(plain, 'a', {});
    await run(context, features, untilIdle);
    expect(tries).toEqual([0, MINUTE, 5 * MINUTE]);
    expect((await context.jobs.failed(9))[0]?.result?.message).toMatch(/3 tries: broken/);
    await context.jobs.retry(id);
    await run(context, features, untilIdle);
    expect((await context.jobs.get(id))?.state).toBe('done');
  });

  it('wakes the jobs that wait for another', async () => {
    const context = testContext();
    const woken: number[] = [];
    const worker = defineWorker(plain, {
      async one(job) {
        if (job.id === 'plain:slow') return done();
        await context.jobs.wakeWhenEnded('plain:slow', plain, job, START + DAY);
        if (!isFinished((await context.jobs.get('plain:slow'))!)) return { next: 'two', at: START + DAY };
        return { end: 'done', note: String(woken.push(context.clock.now() - START)) };
      },
      two: done,
    });
    await context.jobs.enqueue(plain, 'slow', {}, { at: START + HOUR });
    await context.jobs.enqueue(plain, 'early', {});
    await context.jobs.enqueue(plain, 'late', {}, { at: START + 2 * HOUR });
    await run(context, [{ workers: [worker] }], untilIdle);
    expect(woken.map((at) => Math.round(at / MINUTE))).toEqual([60, 120]);
  });

  it('starts again when it was asked for while it ran', async () => {
    const context = testContext();
    let runs = 0;
    const one = async () => {
      if (++runs === 1) await context.jobs.enqueue(plain, 'a', {}, { rerun: true });
      return done();
    };
    await context.jobs.enqueue(plain, 'a', {});
    await run(context, [{ workers: [defineWorker(plain, { one, two: done })] }], untilIdle);
    expect(runs).toBe(2);
  });

  it('keeps a wake that comes while it runs', async () => {
    const context = testContext();
    const times: number[] = [];
    const worker = defineWorker(plain, {
      async one({ id }) {
        if (times.push(context.clock.now() - START) > 1) return done();
        await context.jobs.wake(id);
        return { next: 'one', at: START + DAY };
      },
      two: done,
    });
    await context.jobs.enqueue(plain, 'a', {});
    await run(context, [{ workers: [worker] }], untilIdle);
    expect(times).toEqual([0, 0]);
  });

  it('works a job that came from a machine whose clock is fast', async () => {
    const sender = testContext({}, { sharedQueues: { validate: recordingQueue() } });
    const receiver = testContext({}, { table: sender.table });
    sender.clock.advance(MINUTE);
    const { id } = await sender.jobs.enqueue(plain, 'a', {});
    await new StepRunner(receiver, [defineWorker(plain, { one: done, two: done })]).work('validate', id);
    expect((await receiver.jobs.get(id))?.state).toBe('done');
  });

  it('spreads out jobs that keep crashing together, and does not soon blame them', async () => {
    const context = testContext();
    const dispatcher = new Dispatcher(context, { queues: [], horizon: 0 });
    const stuck = new StepRunner(context, [defineWorker(paced, { use: () => new Promise(() => {}) })]);
    const kind = { ...paced, steps: { use: { pool: 'archive' as const } } };
    const ids = await Promise.all(['a', 'b', 'c'].map(async (name) => (await context.jobs.enqueue(kind, name, {})).id));
    for (let crash = 0; crash < 9; crash++) {
      context.clock.advance(DAY);
      await dispatcher.dispatch('archive', recordingQueue(), 9);
      for (const id of ids) void stuck.work('archive', id);
      await context.clock.sleep(HOUR);
      await dispatcher.recoverExpired('archive');
    }
    expect(new Set(await Promise.all(ids.map(async (id) => (await context.jobs.get(id))?.dueAt))).size).toBe(3);
    expect(await context.jobs.failed(9)).toEqual([]);
  });

  it('recovers a lost message, ignores a repeated one and fences off a stale worker', async () => {
    const queue = recordingQueue();
    const context = testContext({}, { sharedQueues: { validate: queue } });
    const dispatcher = new Dispatcher(context, { queues: [], horizon: MINUTE });
    const stall = deferred();
    let runs = 0;
    const one = async () => {
      if (++runs > 1) return done();
      await stall.promise;
      return { end: 'failed' as const, events: [{ name: 'failed', reason: 'stale' }] };
    };
    const steps = new StepRunner(context, [defineWorker(plain, { one, two: done })]);
    const { id } = await context.jobs.enqueue(plain, 'a', {}, { at: START + 10 * MINUTE });
    expect(queue.sent).toEqual([{ job: id, delay: 10 * MINUTE }]);

    context.clock.advance(HOUR);
    await dispatcher.recoverExpired('validate');
    expect(queue.sent).toHaveLength(2);
    const stale = steps.work('validate', id);
    await context.clock.sleep(SECOND);
    await steps.work('validate', id);
    expect(runs).toBe(1);

    context.clock.advance(HOUR);
    await dispatcher.recoverExpired('validate');
    await steps.work('validate', id);
    stall.resolve();
    await stale;
    expect((await context.jobs.get(id))?.state).toBe('done');
    expect(context.reporter.events).toEqual([]);
  });
});

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

describe('queues and limits', () => {
  it('serves by priority at the allowed rate; wikis are served in rotation, and background work keeps a tenth', async () => {
    const context = testContext();
    const { used, feature } = pacedFeature(context);
    const add = async (name: string, count: number, priority: number) => {
      for (let n = 0; n < count; n++) await context.jobs.enqueue(paced, `${name}${n}`, {}, { priority, group: name });
    };
    await add('s', 3, Priority.background);
    await add('a', 10, Priority.normal);
    await add('b', 10, Priority.normal);
    await add('r', 2, Priority.request);
    await Promise.all([run(context, [feature], untilIdle), run(context, [feature], untilIdle)]);
    expect(used.slice(0, 12).map(({ id }) => id)).toEqual('r0 r1 a0 b0 a1 b1 a2 b2 a3 s0 b3 a4'.split(' '));
    expect(used.map(({ at }) => at - START)).toEqual(used.map((_, n) => n * 10 * SECOND));
  });

  it('staggers a minute of work over message delays', async () => {
    const context = testContext();
    const queue = recordingQueue();
    for (let n = 0; n < 20; n++) await context.jobs.enqueue(paced, String(n), {});
    const dispatcher = new Dispatcher(context, { queues: [service], horizon: 59 * SECOND });
    await dispatcher.dispatch('archive', queue, 100);
    await dispatcher.dispatch('archive', queue, 100);
    expect(queue.sent.map(({ delay }) => delay / SECOND)).toEqual([0, 10, 20, 30, 40, 50]);
  });

  it('ends work that waited 30 days, not counting an outage', async () => {
    const context = testContext();
    const { used, feature } = pacedFeature(context, { ...service, interval: 7 * DAY });
    for (let n = 0; n < 8; n++) await context.jobs.enqueue(paced, String(n), {});
    await context.breakers.pause('service', START + 40 * DAY, 'down');
    context.clock.advance(40 * DAY);
    await run(context, [feature], untilIdle);
    expect(used).toHaveLength(5);
    expect(context.reporter.events.map(({ name }) => name)).toEqual(Array(3).fill('no-allowance'));
  });

  it('does not hold time in which nothing ran against the work', async () => {
    const context = testContext();
    const { used, feature } = pacedFeature(context);
    for (let n = 0; n < 3; n++) await context.jobs.enqueue(paced, String(n), {});
    context.clock.advance(60 * DAY);
    await run(context, [feature], untilIdle);
    expect(used).toHaveLength(3);
  });

  it("shares a pool between its queues, so that one's backlog holds up no other", async () => {
    const context = testContext();
    const queue = recordingQueue();
    for (let n = 0; n < 20; n++) await context.jobs.enqueue(paced, String(n), {});
    await context.jobs.enqueue({ ...paced, name: 'own', steps: { use: { pool: 'archive' } } }, 'a', {});
    await new Dispatcher(context, { queues: [{ ...service, interval: 0 }], horizon: MINUTE }).dispatch(
      'archive',
      queue,
      6,
    );
    expect([queue.sent.length, queue.sent.some(({ job }) => job === 'own:a')]).toEqual([6, true]);
  });
});
