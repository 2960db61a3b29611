import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { itemFile } from '../../lib/archives/uploads/item.ts';
import { metadataHeaders } from '../../lib/archives/uploads/s3.ts';
import { advanceUpload, type UploadProgress } from '../../lib/archives/uploads/upload.ts';
import { RetryLater } from '../../lib/core/errors.ts';
import type { Retries } from '../../lib/core/retry.ts';
import { DAY, HOUR } from '../../lib/core/time.ts';
import { startArchiveItems } from '../stand-ins/archive-items.ts';
import { testContext } from '../support/context.ts';
import { serve } from '../support/serve.ts';

let archive: Awaited<ReturnType<typeof startArchiveItems>>;
beforeEach(async () => {
  archive = await startArchiveItems();
});
afterEach(() => archive.close());

const film = randomBytes(3_000_000);

async function setUp(uploads = {}, env: Record<string, string> = archive.env) {
  const context = testContext({ uploads: { ...archive.settings, ...uploads } }, { env });
  await context.blobs.put('a/notes', 'notes');
  await context.blobs.put('a/film', film);
  const files = [
    await itemFile(context.blobs, 'a/notes', 'é #1.txt'),
    await itemFile(context.blobs, 'a/film', 'f.mp4'),
  ];
  const metadata = { mediatype: 'movies', title: 'Café (1)\r\nx: y', source_wiki: 'w', subject: ['a', 'b'], no: '' };
  const saved = new Map<string, UploadProgress>();
  let retries: Retries | undefined;
  /** Keeps what a job would. */
  const advance = async (identifier = 'item-one') => {
    const save = async (progress: UploadProgress) => void saved.set(identifier, progress);
    const run = { progress: saved.get(identifier), retries, save };
    const result = await advanceUpload(context, { identifier, metadata, files }, run);
    if (result.state === 'pending') {
      await save(result.progress);
      retries = result.retries ?? retries;
    }
    return result;
  };
  return { context, advance };
}

it('sends the keys and the whole body again after a 307, and verifies once the files are listed', async () => {
  Object.assign(archive, { redirect: true, staging: true });
  const { advance } = await setUp();
  expect(await advance()).toMatchObject({ state: 'pending' });
  expect(await advance()).toMatchObject({ state: 'pending' });
  archive.settle();
  expect(await advance()).toEqual({ state: 'verified', url: `${archive.url}/details/item-one` });
  const item = archive.items.get('item-one')!;
  expect(item.files.get('f.mp4')!.body!.equals(film)).toBe(true);
  expect(item.metadata).toEqual({
    mediatype: ['movies'],
    title: ['Café (1)\r\nx: y'],
    source_wiki: ['w'],
    subject: ['a', 'b'],
  });
  expect(archive.puts.map(({ path, headers }) => [path, headers['x-archive-queue-derive']])).toEqual([
    ['item-one/é #1.txt', '0'],
    ['item-one/f.mp4', '1'],
  ]);
});

it('never takes the keys to another host', async () => {
  let asked = 0;
  const stranger = await serve((_, response) => response.end(String(++asked)), '127.0.0.2');
  archive.redirect = stranger.url;
  await expect((await setUp()).advance()).rejects.toThrow(/may not have the keys/);
  await stranger.close();
  expect(asked).toBe(0);
});

it.each(['SlowDown', 'reset', 'fault'] as const)(
  'finishes a half-made item after %s, and counts it once',
  async (trouble) => {
    archive.troubles.push(undefined, trouble);
    const { advance, context } = await setUp({ perDay: 1 });
    const error = await advance().catch((thrown) => thrown);
    expect(error instanceof RetryLater).toBe(trouble === 'SlowDown');
    context.clock.advance(HOUR);
    await advance();
    expect(await advance()).toMatchObject({ state: 'verified' });
    expect(archive.puts).toHaveLength(3);
    await expect(advance('item-two')).rejects.toThrow(/daily quota of 1 /);
  },
);

it('sends nothing into a full queue', async () => {
  archive.overloaded = true;
  await expect((await setUp()).advance()).rejects.toThrow(RetryLater);
  expect(archive.puts).toEqual([]);
});

it('takes the spam refusal as final, tells the operator and rests', async () => {
  archive.troubles.push('spam');
  const { advance, context } = await setUp();
  expect(await advance()).toMatchObject({ refusal: 'spam' });
  expect(context.reporter.alarms[0]!.message).toContain('info@archive.org');
  await expect(advance('item-two')).rejects.toThrow(/spam filter/);
});

it("leaves a dark item and another account's alone", async () => {
  archive.add('item-dark', [], { dark: true });
  archive.add('item-theirs', ['readme.txt']);
  const { advance } = await setUp();
  expect(await advance('item-dark')).toMatchObject({ refusal: 'dark' });
  expect(archive.puts).toEqual([]);
  expect(await advance('item-theirs')).toMatchObject({ refusal: 'taken' });
  expect(await advance('é')).toMatchObject({ refusal: 'invalid' });
});

it.each([{}, { CITEKEEPER_UPLOAD_KEYS: 'wrong:keys' }])('waits and raises an alarm with the keys %o', async (env) => {
  const { advance, context } = await setUp({}, env as Record<string, string>);
  await expect(advance()).rejects.toThrow(RetryLater);
  expect(context.reporter.alarms).toMatchObject([{ name: 'keys-refused' }]);
});

it('sends a file again whose checksum stays wrong, but not for ever', async () => {
  archive.troubles.push(undefined, 'garble', 'garble', 'garble');
  const { advance, context } = await setUp();
  for (let round = 0; round < 3; round++) {
    // Finding that the file is lost and sending it again are a step each.
    await advance();
    expect(await advance()).toMatchObject({ state: 'pending' });
    context.clock.advance(2 * DAY);
  }
  expect(await advance()).toMatchObject({ refusal: 'corrupt' });
  expect(archive.puts).toHaveLength(4);
});

it('keeps any text inside one short header', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.nat(400), (text, times) => {
      const [value] = Object.values(metadataHeaders({ title: `${text.repeat(times + 1)}\ud800` }));
      expect(value).toMatch(/^uri\([\w%.!~*'-]{1,6000}\)$/);
    }),
  );
});
