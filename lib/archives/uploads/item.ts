import { createHash } from 'node:crypto';
import type { Config } from '../../config/schema.ts';
import type { RateLimit } from '../../limits/rate-limiter.ts';
import type { Blobs } from '../../storage/blobs.ts';

export interface ItemFile {
  /** The file's name in the item. */
  name: string;
  /** Where our store has it. */
  key: string;
  size: number;
  /** In hex. */
  md5: string;
}

export interface ArchiveItem {
  identifier: string;
  /** Needs `mediatype` and `collection`. Empty values are left out. */
  metadata: Record<string, string | string[] | undefined>;
  /** Sent in this order. */
  files: ItemFile[];
}

export const UPLOADS = 'item-uploads';
export const ITEM_LOOKUPS: RateLimit = { name: 'item-lookups', interval: 250 };

/** One token is one new item. Its breaker pauses every upload. */
export function uploadLimit({ uploads }: Config): RateLimit {
  return { name: UPLOADS, interval: 0, perDay: uploads.perDay };
}

export function isIdentifier(text: string): boolean {
  return /^[a-z0-9][\w.-]{4,99}$/i.test(text);
}

export function itemUrl({ uploads }: Config, identifier: string): string {
  return `${uploads.url}/details/${identifier}`;
}

/** Reads a stored file once, for its size and checksum. */
export async function itemFile(blobs: Blobs, key: string, name: string): Promise<ItemFile> {
  const body = await blobs.get(key);
  if (!body) throw new Error(`${blobs.locate(key)} is missing`);
  const md5 = createHash('md5');
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    md5.update(chunk);
    size += chunk.length;
  }
  return { name, key, size, md5: md5.digest('hex') };
}
