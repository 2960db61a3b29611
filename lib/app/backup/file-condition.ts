import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { type Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32, createGunzip } from 'node:zlib';
import { codeOf } from '../../core/errors.ts';

export interface Checksum {
  size: number;
  sha256: string;
}

/** What a stored file's contents say of it. Only a format with checksums of its own can prove a file `sound`. */
export type FileCondition = 'sound' | 'unproven' | 'damaged';

export async function checksumOf(body: Readable): Promise<Checksum> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { size, sha256: hash.digest('hex') };
}

export async function checksumOfFile(path: string): Promise<Checksum | undefined> {
  try {
    return await checksumOf(createReadStream(path, { highWaterMark: 1024 * 1024 }));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Each record of a WARC is a gzip member with a CRC. */
async function ofGzip(path: string): Promise<FileCondition> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  await pipeline(createReadStream(path), createGunzip({ chunkSize: 256 * 1024 }), nowhere);
  return 'sound';
}

async function ofZip(path: string): Promise<FileCondition> {
  const zip = await (await import('yauzl')).openPromise(path);
  for await (const entry of zip.eachEntry()) {
    let crc = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) crc = crc32(chunk, crc);
    if (crc !== entry.crc32) return 'damaged';
  }
  return 'sound';
}

async function ofJpeg(path: string): Promise<FileCondition> {
  const bytes = await readFile(path);
  return bytes.readUInt16BE(0) === 0xffd8 && bytes.readUInt16BE(bytes.length - 2) === 0xffd9 ? 'unproven' : 'damaged';
}

async function ofJson(path: string): Promise<FileCondition> {
  JSON.parse(await readFile(path, 'utf8'));
  return 'unproven';
}

/** A cut shows as a last object that does not parse, and a lost block as zeros. */
async function ofLines(path: string): Promise<FileCondition> {
  const text = await readFile(path, 'utf8');
  const last = text.slice(text.lastIndexOf('\n') + 1);
  if (last.startsWith('{')) JSON.parse(last);
  return text.includes('\0') ? 'damaged' : 'unproven';
}

/** A log's file is written only for a batch of events. */
async function ofLog(path: string): Promise<FileCondition> {
  return (await stat(path)).size > 0 ? ofLines(path) : 'damaged';
}

const READERS: [key: RegExp, read: (path: string) => Promise<FileCondition>][] = [
  [/^captures\/.*\.warc\.gz$/, ofGzip],
  [/^captures\/.*\.wacz$/, ofZip],
  // A video's thumbnail is whatever its site sent.
  [/^captures\/.*\.jpg$/, ofJpeg],
  [/^logs\//, ofLog],
  [/\.json$/, ofJson],
  [/\.(?:jsonl|md|txt)$/, ofLines],
];

/** Reads the copy at `path` as the kind of file that `key` names. */
export async function conditionOf(key: string, path: string): Promise<FileCondition> {
  try {
    return (await READERS.find(([kind]) => kind.test(key))?.[1](path)) ?? 'unproven';
  } catch (error) {
    // A failure of the system says nothing of the contents.
    if (error instanceof Error && 'syscall' in error) throw error;
    return 'damaged';
  }
}
