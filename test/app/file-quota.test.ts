import { expect, it } from 'vitest';
import { RetryLater } from '../../lib/core/errors.ts';
import { DAY } from '../../lib/core/time.ts';
import { isPurged, itemFolder } from '../../lib/limits/file-quota.ts';
import { testContext } from '../support/context.ts';

function setUp() {
  const context = testContext({ storage: { maxSize: '1000B' } });
  const quota = context.fileQuota;
  const store = async (item: string, size: number) => {
    if (!(await quota.reserve(item, size))) return false;
    await context.blobs.put(`${itemFolder('media', item)}file`, 'x'.repeat(size));
    return quota.commit(item);
  };
  return { context, quota, store };
}

it('alarms at 80%, and puts off what does not fit', async () => {
  const { context, quota, store } = setUp();
  await store('a', 700);
  expect(context.reporter.alarms).toEqual([]);
  await store('b', 100);
  expect(context.reporter.alarms.map(({ name }) => name)).toEqual(['store-full']);
  await expect(store('c', 201)).rejects.toThrow(RetryLater);
  expect(await quota.used()).toBe(800);
});

it('never lets reservations made together pass the cap', async () => {
  const { quota } = setUp();
  const results = await Promise.allSettled([...'abcde'].map((item) => quota.reserve(item, 300)));
  expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(3);
});

it.each([1, 2, 3, 4])('counts an item once when write %i fails and the work is repeated', async (failing) => {
  const { context, quota, store } = setUp();
  await store('a', 100);
  const put = context.table.put.bind(context.table);
  let writes = 0;
  context.table.put = (...args) => (++writes === failing ? Promise.reject(new Error('crash')) : put(...args));
  await expect(store('a', 300)).rejects.toThrow('crash');
  await store('a', 300);
  await quota.commit('a');
  expect(await quota.used()).toBe(300);
});

it('takes back a reservation that was abandoned', async () => {
  const { context, quota, store } = setUp();
  await quota.reserve('lost', 900);
  context.clock.advance(2 * DAY);
  expect(await store('b', 500)).toBe(true);
  expect(await quota.used()).toBe(500);
});

it('purges one item and bars it, even from an upload that was under way', async () => {
  const { context, quota, store } = setUp();
  await store('a', 100);
  await store('ab', 50);
  await quota.reserve('a', 200);
  await quota.purge('a');
  await context.blobs.put('captures/a/late', 'x');
  expect(await quota.commit('a')).toBe(false);
  expect([await quota.filesOf('a'), await quota.used(), await store('a', 1)]).toEqual([[], 50, false]);
  expect([await isPurged(context.table, 'a'), await isPurged(context.table, 'ab')]).toEqual([true, false]);
});
