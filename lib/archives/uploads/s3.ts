import { Readable } from 'node:stream';
import { archiveKeys } from '../../config/secrets.ts';
import { messageOf } from '../../core/errors.ts';
import { oneLine, shorten } from '../../core/text.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import type { WebContext } from '../../web/context.ts';
import type { ArchiveItem, ItemFile } from './item.ts';

/** Refusals that no later try would change. */
export type UploadRefusal = 'spam' | 'dark' | 'taken' | 'invalid';

/** `keys`, `busy` and `fault` say nothing about the item. `corrupt` is a body that does not match its checksum. */
export interface UploadFailure {
  cause: UploadRefusal | 'keys' | 'busy' | 'fault' | 'corrupt';
  detail: string;
}

const MAX_REDIRECTS = 5;
const MAX_ERROR_BYTES = 64 * 1024;
/** A large file may take hours, so the real limit is on standing still. */
const MAX_STALL = 10 * MINUTE;

export const GET_UPLOAD_KEYS = 'Set CITEKEEPER_UPLOAD_KEYS to access:secret, from https://archive.org/account/s3.php';

export function uploadKeys({ secrets }: Pick<WebContext, 'secrets'>): Promise<string | undefined> {
  return archiveKeys(secrets, 'CITEKEEPER_UPLOAD_KEYS');
}

function causeOf(status: number, body: string): UploadFailure['cause'] {
  if (/appears to be spam/i.test(body)) return 'spam';
  if (/taken offline/i.test(body)) return 'dark';
  if (status === 401 || /InvalidAccessKeyId|SignatureDoesNotMatch/.test(body)) return 'keys';
  if (status === 429 || /SlowDown/.test(body)) return 'busy';
  if (/AccessDenied|BucketAlreadyExists/.test(body)) return 'taken';
  if (/BadDigest/.test(body)) return 'corrupt';
  return status === 400 && /<Code>Invalid/.test(body) ? 'invalid' : 'fault';
}

/** The keys follow a redirect only to the configured host, or over TLS to the Archive's own. */
function redirectTarget(location: string, from: URL): URL {
  const target = new URL(location, from);
  if (/(^|\.)archive\.org$/.test(target.hostname)) target.protocol = 'https:';
  else if (target.hostname !== from.hostname || target.protocol !== from.protocol) {
    throw new Error(`it redirected to ${target.origin}, which may not have the keys`);
  }
  return target;
}

/** The Archive's S3-like API, with one account's keys. */
export class ItemStorage {
  constructor(
    private readonly context: WebContext,
    private readonly keys: string,
  ) {}

  /** Asking first saves sending a large file into a full queue. Anything but a plain no counts as yes. */
  async isOverloaded(identifier: string): Promise<boolean> {
    const { http, config } = this.context;
    const query = new URLSearchParams({
      check_limit: '1',
      accesskey: this.keys.split(':')[0] ?? '',
      bucket: identifier,
    });
    try {
      const response = await http.open(`${config.uploads.s3Url}/?${query}`, { trusted: true, redirects: 0 });
      return JSON.parse(await response.text(MAX_ERROR_BYTES)).over_limit !== 0;
    } catch {
      return true;
    }
  }

  /** Streams one file from our store. Gives nothing once the Archive has staged it. */
  async put(item: ArchiveItem, file: ItemFile, signal?: AbortSignal): Promise<UploadFailure | undefined> {
    const { blobs, config } = this.context;
    let url = new URL(`${config.uploads.s3Url}/${item.identifier}/${encodeURIComponent(file.name)}`);
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const source = await blobs.get(file.key);
      if (!source) throw new Error(`${blobs.locate(file.key)} is missing`);
      try {
        const { status, body, location } = await this.send(url, this.headers(item, file), source, signal);
        if (status === 200) return undefined;
        if ((status !== 307 && status !== 308) || !location) {
          const message = /<Message>([^<]*)/.exec(body)?.[1] ?? `HTTP ${status}`;
          return { cause: causeOf(status, body), detail: shorten(oneLine(message), 200) };
        }
        url = redirectTarget(location, url);
      } catch (error) {
        signal?.throwIfAborted();
        return { cause: 'fault', detail: messageOf(error) };
      } finally {
        source.destroy();
      }
    }
    return { cause: 'fault', detail: `more than ${MAX_REDIRECTS} redirects` };
  }

  private headers(item: ArchiveItem, file: ItemFile): Record<string, string> {
    const collection = this.context.config.uploads.collection ?? item.metadata.collection;
    return {
      ...metadataHeaders({ ...item.metadata, collection }),
      authorization: `LOW ${this.keys}`,
      'content-length': String(file.size),
      'content-md5': file.md5,
      'x-archive-auto-make-bucket': '1',
      'x-archive-queue-derive': file === item.files.at(-1) ? '1' : '0',
      'x-archive-size-hint': String(item.files.reduce((sum, { size }) => sum + size, 0)),
    };
  }

  private async send(
    url: URL,
    headers: Record<string, string>,
    source: Readable,
    signal: AbortSignal | undefined,
  ): Promise<{ status: number; body: string; location?: string }> {
    const stalled = new AbortController();
    const timer = setTimeout(() => stalled.abort(new Error('the upload stood still')), MAX_STALL);
    async function* watched(): AsyncGenerator<Buffer> {
      for await (const chunk of source) {
        timer.refresh();
        yield chunk;
      }
    }
    try {
      const response = await this.context.http.open(url, {
        trusted: true,
        method: 'PUT',
        redirects: 0,
        timeout: DAY,
        headers,
        body: Readable.from(watched(), { objectMode: false }),
        signal: signal ? AbortSignal.any([signal, stalled.signal]) : stalled.signal,
      });
      const { bytes } = await response.bytes(MAX_ERROR_BYTES);
      return { status: response.status, body: bytes.toString(), location: response.header('location') };
    } finally {
      clearTimeout(timer);
    }
  }
}

/** The limit on headers is not published. Common servers take 8 kB a line. */
const MAX_VALUE_BYTES = 6000;

/** Every value is wrapped, so that no text can end its header or pass for a wrapped one. */
function wrapped(value: string): string {
  for (let length = MAX_VALUE_BYTES; ; length = Math.floor(length * 0.8)) {
    const text = Buffer.from(shorten(value, length)).toString();
    const encoded = encodeURIComponent(text).replaceAll('(', '%28').replaceAll(')', '%29');
    if (encoded.length <= MAX_VALUE_BYTES) return `uri(${encoded})`;
  }
}

export function metadataHeaders(metadata: ArchiveItem['metadata']): Record<string, string> {
  return Object.fromEntries(
    Object.entries(metadata).flatMap(([field, values]) =>
      [values ?? []]
        .flat()
        .filter(Boolean)
        .map((value, at) => [
          `x-archive-meta${String(at).padStart(2, '0')}-${field.replaceAll('_', '--')}`,
          wrapped(value),
        ]),
    ),
  );
}
