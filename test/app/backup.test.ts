import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { exportTo } from '../../lib/app/backup/export.ts';
import { MANIFEST, ROWS } from '../../lib/app/backup/folder.ts';
import { importFrom } from '../../lib/app/backup/import.ts';
import { Dispatcher } from '../../lib/jobs/dispatcher.ts';
import { MemoryQueue } from '../../lib/storage/local/memory-queue.ts';
import { testContext } from '../support/context.ts';
import { tempFolder } from '../support/temp.ts';

const kind = { name: 'demo', first: 'go', steps: { go: { pool: 'validate' } } } as const;
const FACT = { pk: 'fact', sk: 'é\u2028' };

async function exported(rows = 0) {
  const source = testContext();
  await source.table.put({
    ...FACT,
    data: { text: 'line\nbreak\u2028' },
    index: { pk: 'i', sk: 'j' },
    expiresAt: 5000,
  });
  await source.table.put({ pk: 'session#wiki', sk: '-', data: 'cookie' });
  for (let at = 0; at < rows; at++) await source.table.put({ pk: 'bulk', sk: String(at), data: at });
  await source.jobs.enqueue(kind, 'one', {});
  await new Dispatcher(source, { queues: [], horizon: 0 }).dispatch('validate', new MemoryQueue(source.clock), 1);
  await source.blobs.put('media/clip/video.mp4', 'video');
  await source.blobs.put('logs/day.jsonl', 'one');
  const folder = join(tempFolder(), 'backup');
  await exportTo(source, folder);
  return { source, folder, target: testContext() };
}

it('moves rows and files, leaves logins behind, and frees jobs from their leases', async () => {
  const { source, folder, target } = await exported();
  expect((await source.jobs.get('demo:one'))?.state).toBe('queued');
  expect(await importFrom(target, folder)).toMatchObject({ files: 2, bytes: 8 });
  expect(await target.table.get(FACT)).toEqual({ ...(await source.table.get(FACT)), version: expect.any(String) });
  expect(await target.table.get({ pk: 'session#wiki', sk: '-' })).toBeUndefined();
  expect((await target.jobs.get('demo:one'))?.state).toBe('waiting');
  expect(await target.table.queryIndex('ready#validate', { limit: 5 })).toHaveLength(1);
  expect(await text((await target.blobs.get('media/clip/video.mp4'))!)).toBe('video');
  expect(await target.fileQuota.used()).toBe(5);
});

it('finishes an interrupted import, and then never winds work back', async () => {
  const { folder, target } = await exported(2500);
  const put = target.table.put.bind(target.table);
  let writes = 0;
  target.table.put = (...args) => (++writes === 1500 ? Promise.reject(new Error('crash')) : put(...args));
  await expect(importFrom(target, folder)).rejects.toThrow('crash');
  await importFrom(target, folder);
  expect(await target.table.query('bulk', { limit: 5000 })).toHaveLength(2500);
  await target.table.put({ ...FACT, data: 'newer' });
  expect(await importFrom(target, folder, { overwrite: true })).toBeUndefined();
  expect((await target.table.get(FACT))?.data).toBe('newer');
});

it('asks before writing over a store in use, and does not bring back what it purged', async () => {
  const { folder, target } = await exported();
  await target.fileQuota.purge('clip');
  await expect(importFrom(target, folder)).rejects.toThrow('--overwrite');
  await importFrom(target, folder, { overwrite: true });
  expect(await target.blobs.size('media/clip/video.mp4')).toBeUndefined();
});

it("deletes the store's own copy of an item that was purged in the other home", async () => {
  const { source, folder, target } = await exported();
  await importFrom(target, folder);
  await source.fileQuota.purge('clip');
  await exportTo(source, folder);
  await importFrom(target, folder, { overwrite: true });
  expect([await target.blobs.size('media/clip/video.mp4'), await target.fileQuota.used()]).toEqual([undefined, 0]);
});

it('brings its own export up to date, and writes over nothing else', async () => {
  const { source, folder, target } = await exported();
  await source.blobs.put('logs/day.jsonl', 'two');
  await source.fileQuota.purge('clip');
  await exportTo(source, folder);
  expect(readFileSync(join(folder, 'files/logs/day.jsonl'), 'utf8')).toBe('two');
  expect(existsSync(join(folder, 'files/media/clip/video.mp4'))).toBe(false);
  await expect(exportTo(target, folder)).rejects.toThrow('nothing to export');
  await target.table.put({ ...FACT, data: 1 });
  await expect(exportTo(target, folder)).rejects.toThrow('an export of another store');
  await expect(exportTo(source, join(folder, 'files'))).rejects.toThrow('other files');
});

it('keeps the earlier export usable when a later one fails', async () => {
  const { source, folder, target } = await exported();
  await source.table.put({ pk: 'more', sk: '-', data: 1 });
  source.blobs.get = () => Promise.reject(new Error('offline'));
  await expect(exportTo(source, folder)).rejects.toThrow('offline');
  await importFrom(target, folder);
  expect(await target.table.get(FACT)).toBeDefined();
  expect(await target.table.get({ pk: 'more', sk: '-' })).toBeUndefined();
});

it.each([
  ['Upgrade Citekeeper', (folder: string) => writeFileSync(join(folder, MANIFEST), '{"format":99}')],
  ['is damaged', (folder: string) => truncateSync(join(folder, ROWS), 100)],
  ['is damaged', (folder: string) => rmSync(join(folder, ROWS))],
  ['files/logs/day.jsonl is missing', (folder: string) => rmSync(join(folder, 'files/logs/day.jsonl'))],
  ['is not an export', (folder: string) => rmSync(folder, { recursive: true })],
])('imports nothing from a bad export: %s', async (message, spoil) => {
  const { folder, target } = await exported();
  spoil(folder);
  await expect(importFrom(target, folder)).rejects.toThrow(message);
  for await (const row of target.table.scan()) expect.unreachable(row.pk);
});
