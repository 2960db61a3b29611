import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Exchange } from '../../../lib/capture/warc/exchange.ts';
import { Spool } from '../../../lib/capture/warc/spool.ts';
import { verifyWarc } from '../../../lib/capture/warc/verify.ts';
import { writeWacz } from '../../../lib/capture/warc/wacz.ts';
import { base85, WarcWriter } from '../../../lib/capture/warc/writer.ts';
import { SimulatedClock } from '../../support/simulated-clock.ts';
import { tempFolder } from '../../support/temp.ts';
import { readWarc } from './read-warc.ts';

const URL_A = 'https://www.example.org/a?z=1&b=2';
const time = Date.UTC(2027, 0, 2, 3, 4, 5);

async function exchange(content: Uint8Array | string, rest: Partial<Exchange> = {}): Promise<Exchange> {
  const body = new Spool(join(tempFolder(), 'body'));
  await body.append(Buffer.from(content));
  body.end();
  const request = { method: 'GET', url: URL_A, headers: [] };
  return { request, time, version: '1.1', status: 200, statusText: 'OK', headers: [['Server', 'Test']], body, ...rest };
}

async function written(...exchanges: Exchange[]) {
  const warc = new WarcWriter(join(tempFolder(), 'test.warc.gz'), new SimulatedClock(), { software: 'Test' });
  for (const one of exchanges) warc.addExchange(one);
  await warc.finish();
  return warc;
}

describe('a WARC', () => {
  it('gives back any bodies, each from a gzip member at its indexed offset', async () => {
    const body = fc.oneof(fc.uint8Array({ maxLength: 300 }), fc.constant(Buffer.from('\r\n\r\nWARC/1.1\r\n')));
    const property = fc.asyncProperty(fc.array(body, { maxLength: 4 }), async (bodies) => {
      const warc = await written(...(await Promise.all(bodies.map((content) => exchange(content)))));
      await verifyWarc(warc.path, 1 + 2 * bodies.length);
      expect((await readWarc(warc.path)).responses.map(({ body }) => body)).toEqual(
        bodies.map((content) => Buffer.from(content)),
      );
      for (const { offset, length, digest } of warc.index) {
        expect(gunzipSync(readFileSync(warc.path).subarray(offset, offset + length)).toString()).toContain(digest);
      }
    });
    await fc.assert(property, { numRuns: 20 });
  });

  it('does not let a body that was cut short claim its full length', async () => {
    const warc = await written(await exchange('part', { truncated: 'time', headers: [['Content-Length', '99']] }));
    const record = (await readWarc(warc.path)).find(URL_A);
    expect([record.field('WARC-Truncated'), record.header('content-length')]).toEqual(['time', undefined]);
  });

  it('fails verification when it is cut off, altered or short of a record', async () => {
    const { path, records } = await written(await exchange('content'));
    const whole = readFileSync(path);
    await expect(verifyWarc(path, records + 1)).rejects.toThrow('3 of its 4 records');
    writeFileSync(path, whole.subarray(0, -20));
    await expect(verifyWarc(path, records)).rejects.toThrow();
    writeFileSync(path, gzipSync(gunzipSync(whole).toString().replace('\r\ncontent', '\r\nCONTENT')));
    await expect(verifyWarc(path, records)).rejects.toThrow('does not match its digest');
  });
});

/** The files of a ZIP that stores them uncompressed, by its central directory. */
function unzip(zip: Buffer) {
  const files: Record<string, Buffer> = {};
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50; ) {
    const [name, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field)) as [
      number,
      number,
      number,
    ];
    const local = zip.readUInt32LE(at + 42);
    const start = local + 30 + name + zip.readUInt16LE(local + 28);
    files[zip.toString('utf8', at + 46, at + 46 + name)] = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    at += 46 + name + extra + comment;
  }
  return files;
}

it('a WACZ holds the WARC, a sorted index of what can be played, the page and the hash of each', async () => {
  const post = {
    method: 'POST',
    url: 'https://example.org/',
    headers: [['Content-Type', 'application/json']],
    body: Buffer.from('{"q":"a b"}'),
  };
  const warc = await written(
    await exchange('whole'),
    await exchange('wh', { status: 206 }),
    await exchange('answer', { request: post as any }),
  );
  const path = join(tempFolder(), 'test.wacz');
  await writeWacz(path, warc, { id: 'one', url: URL_A, time, title: 'A' });
  const files = unzip(readFileSync(path));
  const text = (name: string) => String(files[name]);
  const sha = (name: string) => `sha256:${hash('sha256', files[name] ?? '')}`;

  expect(files['archive/test.warc.gz']).toEqual(readFileSync(warc.path));
  expect(text('indexes/index.cdxj').match(/^\S+ \d+/gm)).toEqual([
    'org,example)/?__wb_method=post&q=a+b 20270102030405',
    'org,example)/a?b=2&z=1 20270102030405',
  ]);
  expect(JSON.parse(text('pages/pages.jsonl').split('\n')[1] ?? '')).toEqual({
    id: 'one',
    url: URL_A,
    ts: '2027-01-02T03:04:05Z',
    title: 'A',
  });
  const { resources } = JSON.parse(text('datapackage.json'));
  expect(resources).toHaveLength(3);
  for (const resource of resources)
    expect(resource).toMatchObject({ hash: sha(resource.path), bytes: files[resource.path]?.length });
  expect(JSON.parse(text('datapackage-digest.json')).hash).toBe(sha('datapackage.json'));
});

it('a spool gives every reader the whole body, whenever it starts to read', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 900_000 }), { maxLength: 6 });
  const property = fc.asyncProperty(sizes, async (lengths) => {
    const spool = new Spool(join(tempFolder(), 'body'));
    const chunks = lengths.map((length, at) => Buffer.alloc(length, at));
    const read = async () => Buffer.concat(await Readable.from(spool.read()).toArray());
    const readers = [read()];
    for (const chunk of chunks) {
      const appended = spool.append(chunk);
      readers.push(read());
      await appended;
    }
    spool.end();
    for (const body of await Promise.all([...readers, read()])) expect(body.equals(Buffer.concat(chunks))).toBe(true);
  });
  await fc.assert(property, { numRuns: 15 });
});

it.each([
  ['', ''],
  ['ff', '{{'],
  ['68656c6c6f', 'Xk~0{Zv'],
  ['ffffffff', '|NsC0'],
])('base85 writes %s as Python does', (hex, text) => {
  expect(base85(Buffer.from(hex, 'hex'))).toBe(text);
});
