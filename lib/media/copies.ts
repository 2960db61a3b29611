import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import type { Context } from '../context.ts';
import { isoSecond } from '../core/time.ts';
import { itemFolder } from '../limits/file-quota.ts';
import type { Blobs } from '../storage/blobs.ts';
import { factsSchema, type MediaFacts } from './download/info.ts';
import type { Downloaded } from './download/yt-dlp.ts';
import type { MediaData } from './kinds.ts';
import { itemName } from './links/media-link.ts';

export const MANIFEST = 'manifest.json';

const copySchema = z.object({
  url: z.string(),
  wiki: z.string().optional(),
  page: z.string().optional(),
  savedAt: z.string(),
  /** The video or sound is the last. */
  files: z.array(z.object({ name: z.string(), size: z.int(), md5: z.string(), sha256: z.string() })),
  facts: factsSchema,
});

/** An item in our own store. Its manifest is written last, so a copy that has one is whole. */
export type Copy = z.output<typeof copySchema>;

export function sizeOf({ files }: Copy): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

export function folderOf(item: string): string {
  return itemFolder('media', item);
}

export function locateCopy(blobs: Blobs, item: string): string {
  return blobs.locate(folderOf(item).slice(0, -1));
}

export async function readCopy(blobs: Blobs, item: string): Promise<Copy | undefined> {
  const body = await blobs.get(folderOf(item) + MANIFEST);
  return body && copySchema.parse(await json(body));
}

/** The checksums are taken on the way, so the file is read once. */
async function storeFile(blobs: Blobs, key: string, path: string): Promise<Omit<Copy['files'][number], 'name'>> {
  const [md5, sha256] = [createHash('md5'), createHash('sha256')];
  let size = 0;
  async function* measured(): AsyncGenerator<Buffer> {
    for await (const chunk of createReadStream(path, { highWaterMark: 256 * 1024 }) as AsyncIterable<Buffer>) {
      md5.update(chunk);
      sha256.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  await blobs.put(key, Readable.from(measured(), { objectMode: false }));
  return { size, md5: md5.digest('hex'), sha256: sha256.digest('hex') };
}

/** Moves a download into the store, with the side files that tubeup's items have. */
export async function storeCopy(
  { blobs, clock }: Context,
  data: MediaData,
  facts: MediaFacts,
  folder: string,
  { main, extras }: Downloaded,
): Promise<Copy> {
  const written = new Map([[`${facts.id}.info.json`, JSON.stringify(facts, undefined, 2)]]);
  if (facts.description) written.set(`${facts.id}.description`, facts.description);
  for (const [name, text] of written) await writeFile(join(folder, name), text);
  const place = folderOf(itemName(data));
  const files: Copy['files'] = [];
  // An item on archive.org counts as whole once it has the video, so that goes last.
  for (const name of [...written.keys(), ...extras, main]) {
    const stored = await storeFile(blobs, place + name, join(folder, name));
    if (stored.size > 0) files.push({ name, ...stored });
  }
  const copy = { url: data.url, wiki: data.wiki, page: data.page, savedAt: isoSecond(clock.now()), files, facts };
  await blobs.put(place + MANIFEST, JSON.stringify(copy, undefined, 2), 'application/json');
  return copy;
}
