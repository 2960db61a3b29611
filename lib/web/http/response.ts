import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { decoded } from './content-encoding.ts';

export interface Hop {
  url: string;
  status: number;
}

export interface ResponseBody {
  bytes: Buffer;
  truncated: boolean;
  /** Why it ended early. */
  error?: Error;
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
    const { bytes, truncated, error } = await this.read(() => limit);
    if (error) throw error;
    return { bytes, truncated };
  }

  /** Like `bytes`, but keeps what came before the body broke off. The limit may depend on what has come so far. */
  read(limitFor: (chunks: Buffer[], length: number) => number): Promise<ResponseBody> {
    const stream = this.stream();
    const chunks: Buffer[] = [];
    let [length, limit, isOver] = [0, 0, false];
    // Events cost a fraction of what an async iterator does.
    return new Promise((resolve) => {
      const finish = (truncated: boolean, error?: Error): void => {
        if (isOver) return;
        isOver = true;
        const only = chunks.length === 1 ? chunks[0] : undefined;
        resolve({
          bytes: only?.subarray(0, limit) ?? Buffer.concat(chunks, Math.min(length, limit)),
          truncated,
          error,
        });
        chunks.length = 0;
      };
      const onClose = (): void => {
        if (!isOver) finish(true, stream.errored ?? new Error('The body was closed before its end'));
      };
      if (stream.destroyed) return onClose();
      stream.on('data', (chunk: Buffer) => {
        if (isOver) return;
        chunks.push(chunk);
        length += chunk.length;
        limit = limitFor(chunks, length);
        if (length <= limit) return;
        finish(true);
        stream.destroy();
      });
      stream
        .on('end', () => finish(false))
        .on('error', (error) => finish(true, error))
        .on('close', onClose);
    });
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
