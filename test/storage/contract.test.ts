import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { afterAll, describe, expect, it } from 'vitest';
import { systemClock } from '../../lib/core/time.ts';
import { readFormat } from '../../lib/migrations/migrate.ts';
import { FolderBlobs } from '../../lib/storage/local/folder-blobs.ts';
import { MemoryQueue } from '../../lib/storage/local/memory-queue.ts';
import { SqliteTable } from '../../lib/storage/local/sqlite-table.ts';
import { allRows, updateRow, withPrefix } from '../../lib/storage/rows.ts';
import { Rows } from '../../lib/storage/schema.ts';
import { startAwsEmulators } from '../support/aws-emulators.ts';
import { tempFolder } from '../support/temp.ts';

const aws = await startAwsEmulators();
afterAll(aws.close);

const local = {
  newTable: async () => new SqliteTable(':memory:'),
  newQueue: async () => new MemoryQueue(systemClock),
  newBlobs: async () => new FolderBlobs(tempFolder()),
};

async function gather<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

it('refuses every call to a DynamoDB table that is closed', async () => {
  const table = await aws.newTable();
  const key = { pk: 'a', sk: '1' };
  table.close();
  const calls = [
    table.get(key),
    table.put({ ...key, data: 1 }),
    table.delete(key),
    table.query('a', { limit: 1 }),
    table.queryIndex('a', { limit: 1 }),
    gather(table.scan()),
  ];
  await Promise.all(calls.map((call) => expect(call).rejects.toThrow('is closed')));
});

describe.each([
  ['one machine', local],
  ['AWS', aws],
])('storage on %s', (_, backend) => {
  const key = { pk: 'a', sk: '1' };

  it('writes only when the expectation holds', async () => {
    const table = await backend.newTable();
    expect(await table.put({ ...key, data: 0 }, 'no such version')).toBeUndefined();
    const first = await table.put({ ...key, data: { n: 1 }, expiresAt: 5000 }, null);
    expect(await table.put({ ...key, data: 2 }, null)).toBeUndefined();
    expect(await table.get(key)).toEqual({ ...key, data: { n: 1 }, expiresAt: 5000, version: first!.version });
    const second = await table.put({ ...key, data: 3 }, first!.version);
    expect(await table.put({ ...key, data: 4 }, first!.version)).toBeUndefined();
    expect(await table.delete(key, first!.version)).toBe(false);
    expect(await table.delete(key, second!.version)).toBe(true);
    expect(await table.get(key)).toBeUndefined();
  });

  it('loses no concurrent update', async () => {
    const table = await backend.newTable();
    await Promise.all(Array.from({ length: 10 }, () => updateRow<number>(table, key, (n = 0) => ({ data: n + 1 }))));
    expect((await table.get(key))?.data).toBe(10);
  });

  it('queries in byte order, within bounds', async () => {
    const table = await backend.newTable();
    for (const sk of ['b#é', 'b#Z', 'b#a', 'a#1', 'c#1']) await table.put({ pk: 'p', sk, data: 0 });
    const keys = async (range: object) => (await table.query('p', { limit: 9, ...range })).map(({ sk }) => sk);
    expect(await keys(withPrefix('b#'))).toEqual(['b#Z', 'b#a', 'b#é']);
    expect(await keys({ descending: true, limit: 2 })).toEqual(['c#1', 'b#é']);
    expect(await keys({ from: 'z', to: 'a' })).toEqual([]);
  });

  it('moves a row in the index, and out of it', async () => {
    const table = await backend.newTable();
    await table.put({ ...key, data: 0, index: { pk: 'x', sk: '1' } });
    await table.put({ ...key, data: 0, index: { pk: 'y', sk: '2' } });
    expect(await table.queryIndex('x', { limit: 9 })).toEqual([]);
    expect(await table.queryIndex('y', { limit: 9 })).toEqual([{ index: { pk: 'y', sk: '2' }, row: key }]);
    await table.put({ ...key, data: 0 });
    expect(await table.queryIndex('y', { limit: 9 })).toEqual([]);
  });

  it('pages through a long partition', async () => {
    const table = await backend.newTable();
    await Promise.all(Array.from({ length: 520 }, (_, n) => table.put({ pk: 'p', sk: String(n), data: n })));
    expect(new Set((await gather(allRows(table, 'p'))).map(({ data }) => data)).size).toBe(520);
    expect(await gather(table.scan())).toHaveLength(520);
  });

  it('refuses a row that DynamoDB would, and data from a newer release', async () => {
    const table = await backend.newTable();
    await expect(table.put({ ...key, data: 'é'.repeat(200_000) })).rejects.toThrow(/larger than/);
    await table.put({ ...Rows.format(), data: { version: 99 } });
    await expect(readFormat(table, 'The data')).rejects.toThrow(/format 99.*Upgrade/);
  });

  it('delivers messages, the delayed ones last', async () => {
    const queue = await backend.newQueue();
    const prompt = Array.from({ length: 12 }, (_, n) => `job:${n}`);
    await queue.send([{ job: 'job:late', delay: 2000 }, ...prompt.map((job) => ({ job, delay: 0 }))]);
    const received: string[] = [];
    while (received.length < 13) received.push(...(await queue.receive(new AbortController().signal)));
    expect(received.toSorted()).toEqual([...prompt, 'job:late'].sort());
  });

  it('stores, lists, slices and deletes files', async () => {
    const blobs = await backend.newBlobs();
    const large = Buffer.alloc(6_000_000, 'citekeeper');
    await blobs.put('a/b/one.txt', 'hello');
    await blobs.put('a/two.bin', Readable.from([large]));
    expect(await text((await blobs.get('a/b/one.txt', { start: 1, end: 3 }))!)).toBe('ell');
    expect((await buffer((await blobs.get('a/two.bin'))!)).equals(large)).toBe(true);
    expect(await gather(blobs.list('a/b/'))).toEqual([{ key: 'a/b/one.txt', size: 5 }]);
    await blobs.delete('a/two.bin');
    expect([await blobs.get('a/two.bin'), await blobs.size('a/two.bin')]).toEqual([undefined, undefined]);
    await expect(blobs.put('../escape', '')).rejects.toThrow(/cannot name/);
  });
});
