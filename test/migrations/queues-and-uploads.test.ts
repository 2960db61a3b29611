import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { Format1 } from '../../lib/migrations/format-1/convert.ts';
import { readRun, siteRuns } from '../../lib/sites/runs.ts';
import { Rows } from '../../lib/storage/schema.ts';
import type { Row } from '../../lib/storage/table.ts';
import { fakeBrowser, SITE, world } from '../capture/support.ts';

function setUp() {
  const made = world();
  const { table, clock } = made.context;
  const rows = async () => {
    const all: Row<unknown>[] = [];
    for await (const row of table.scan()) all.push(row);
    return all;
  };
  /** Converts twice, and expects the second time to write nothing. */
  const convert = async () => {
    await new Format1(made.context).replace(await rows());
    const converted = await rows();
    await new Format1(made.context, { isRescan: true }).replace(converted);
    expect(await rows()).toEqual(converted);
  };
  const oldJob = async (kind: string, step: string, data: object, rest: object = {}) => {
    const identity = randomUUID();
    const id = `${kind}:${identity}`;
    const times = { createdAt: clock.now(), dueAt: clock.now() };
    const place = { state: 'waiting', lane: 'capture', list: 'capture', priority: 0, group: '', order: identity };
    const job = { id, kind, step, ...place, ...times, turn: 0, tries: 0, hops: 0, history: [], data, ...rest };
    await table.put({ pk: `job#${id}`, sk: '-', data: job });
    return identity;
  };
  const request = { queuedBy: 'ada', userAgent: 'default', nice: 0, attempts: [], failures: 0 };
  const oldItem = (data: object, rest?: object) => oldJob('capture', 'capture', { ...request, ...data }, rest);
  return { ...made, convert, oldJob, oldItem };
}

describe('format 1', () => {
  it("keeps a browser capture's failed tries", async () => {
    const { convert, oldItem, item, work } = setUp();
    const id = await oldItem({ url: `${SITE}/`, failures: 2 });
    await convert();
    expect(await item(id)).toMatchObject({ status: 'todo', failures: 2 });
    const browser = fakeBrowser(() => ({ status: 500 }));
    await work(browser);
    expect([browser.paths.length, (await item(id)).status]).toEqual([1, 'error']);
  });

  it("keeps a stash's places, also that of an item which a crash left in the stash", async () => {
    const { context, convert, oldItem, say, work } = setUp();
    const stashed = (path: string) =>
      oldItem({ url: SITE + path, stash: 'bulk' }, { state: 'held', list: 'stash:bulk' });
    const fed = [await oldItem({ url: `${SITE}/a`, stash: 'bulk' }), await stashed('/b')];
    await stashed('/c');
    await context.table.put<unknown>({ ...Rows.stash('bulk'), data: { limit: 2, fed } });
    await convert();
    expect((await context.table.get(Rows.stash('bulk')))?.data).toEqual({ limit: 2 });
    await say('!!dripfeed bulk 2');
    expect(await say('!status')).toContain('2 pending, 0 in progress, 1 stashed');
    const browser = fakeBrowser();
    await work(browser);
    expect(browser.paths.toSorted()).toEqual(['/a', '/b', '/c']);
  });

  it.each([
    ['media', 'verify', 'upload'],
    ['capture-upload', 'upload', 'progress'],
  ])('keeps the resends of a %s job', async (kind, step, field) => {
    const { context, convert, oldJob } = setUp();
    const identity = await oldJob(kind, step, { [field]: { sent: ['a.mp4'], sentAt: 5, resends: 2 } });
    await convert();
    const job = await context.jobs.get(`${kind}:${identity}`);
    expect([job?.retries, job?.data]).toEqual([{ lost: 2 }, { [field]: { sent: ['a.mp4'], sentAt: 5 } }]);
  });

  it("keeps a site run's pages in flight, and its place among the runs", async () => {
    const { context, convert } = setUp();
    const hand = [{ url: `${SITE}/`, at: 5 }];
    const index = { pk: 'site-runs', sk: '1#site/1' };
    await context.table.put({ pk: 'site-runs#site', sk: '1', index, data: { id: 'site/1', cursor: 7, hand } });
    await convert();
    expect(await readRun(context.table, 'site/1')).toEqual({ id: 'site/1', cursor: 7, inFlight: hand });
    expect(await siteRuns(context.table, 5)).toHaveLength(1);
  });
});
