import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { decoded } from './content-encoding.ts';

export interface Hop {
  url: string;
  status: number;
}

export class TooLargeError extends Error {
  override readonly name = 'TooLargeError';
}

/** Twice the largest reply that MediaWiki sends. */
const MAX_TEXT_BYTES = 16 * 1024 * 1024;

export class HttpResponse {
  readonly status: number;
  readonly headers: Dispatcher.ResponseData['headers'];
  /** The body as it was sent, still compressed. */
  readonly raw: Dispatcher.ResponseData['body'];

  constructor(
    /** Where the redirects ended. */
    readonly url: URL,
    /** The replies that redirected, in order. */
    readonly redirects: Hop[],
    reply: Dispatcher.ResponseData,
  ) {
    this.status = reply.statusCode;
    this.headers = reply.headers;
    this.raw = reply.body;
  }

  header(name: string): string | undefined {
    const value = this.headers[name];
    return Array.isArray(value) ? value[0] : value;
  }

  /** The time that `Retry-After` names, in seconds or as a date. */
  retryAt(now: number): number | undefined {
    const value = this.header('retry-after')?.trim() ?? '';
    const at = /^\d+$/.test(value) ? now + Number(value) * 1000 : Date.parse(value);
    return Number.isNaN(at) ? undefined : at;
  }

  /** The decompressed body. The caller must cap what it reads. */
  stream(): Readable {
    return decoded(this.raw, this.headers['content-encoding']);
  }

  /** Up to `limit` bytes, counted after decompression. The rest is not downloaded. */
  async bytes(limit: number): Promise<{ bytes: Buffer; truncated: boolean }> {
    const chunks: Buffer[] = [];
    let length = 0;
    for await (const chunk of this.stream() as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limit) break;
    }
    return { bytes: Buffer.concat(chunks, Math.min(length, limit)), truncated: length > limit };
  }

  /** The whole body as UTF-8. */
  async text(limit: number = MAX_TEXT_BYTES): Promise<string> {
    const { bytes, truncated } = await this.bytes(limit);
    if (truncated) throw new TooLargeError(`The reply from ${this.url.host} is larger than ${limit} bytes`);
    return bytes.toString();
  }

  /** Drains a short body, which keeps the connection for the next request, and drops a long one. */
  discard(): void {
    this.raw.dump({ limit: 32 * 1024 }).catch(() => {});
  }
}
