import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import bytes from 'bytes';
import { codeOf } from '../../core/errors.ts';
import { type Clock, SECOND } from '../../core/time.ts';
import { type AddressGuard, BlockedAddressError } from '../../web/http/address-guard.ts';
import {
  type Exchange,
  headerValues,
  mediaType,
  pairHeaders,
  requestTarget,
  type WireRequest,
} from '../warc/exchange.ts';
import { Spool } from '../warc/spool.ts';
import type { WarcWriter } from '../warc/writer.ts';
import { CaptureError } from './types.ts';

export const MAX_REQUESTS = 5000;
/** A request that has been silent for this long is taken for a long poll, and the page no longer waits for it. */
export const STALL = 10 * SECOND;

const VISITS_BEFORE_POLLING = 3;

const withoutQuery = (url: string): string => url.replace(/\?.*/, '');

export interface RecordedDownload {
  exchange: Exchange;
  /** The body has ended, whole or not. */
  done: Promise<void>;
  /** The connection, if the server has switched protocols. */
  socket?: Duplex;
}

interface RecorderOptions {
  guard: AddressGuard;
  clock: Clock;
  warc: WarcWriter;
  folder: string;
  maxSize: number;
}

/** Makes every request of one capture, to permitted addresses only, and writes each exchange into the WARC. */
export class Recorder {
  /** The latest reason why a URL could not be fetched in full. */
  readonly failures = new Map<string, unknown>();
  readonly warnings = new Set<string>();
  /** When a request last began or ended that was no mere polling, on the scale of `performance.now`. */
  lastNews = 0;
  /** When each open request last made progress. */
  private readonly open = new Map<ClientRequest, number>();
  private readonly downloads: RecordedDownload[] = [];
  private readonly visits = new Map<string, number>();
  private readonly agents = { http: new http.Agent({ keepAlive: true }), https: new https.Agent({ keepAlive: true }) };
  private requests = 0;
  private spent = 0;
  private stopped = false;

  constructor(private readonly options: RecorderOptions) {}

  get busy(): boolean {
    return [...this.open.values()].some((progress) => performance.now() - progress < STALL);
  }

  /** Resolves with the headers. The body is then downloaded whether or not anyone reads it. */
  async fetch(request: WireRequest): Promise<RecordedDownload> {
    try {
      if (++this.requests > MAX_REQUESTS) throw this.overLimit(`The page made more than ${MAX_REQUESTS} requests`);
      const path = withoutQuery(request.url);
      this.visits.set(path, (this.visits.get(path) ?? 0) + 1);
      this.noteNews(request.url);
      return await this.send(request);
    } catch (error) {
      this.failures.set(request.url, error);
      throw error;
    }
  }

  noteNews(url: string): void {
    if ((this.visits.get(withoutQuery(url)) ?? 0) <= VISITS_BEFORE_POLLING) this.lastNews = performance.now();
  }

  latest(url: string): Exchange | undefined {
    return this.downloads.findLast(({ exchange }) => exchange.request.url === url)?.exchange;
  }

  /** The length of each URL's body, as it was sent. */
  sizes(): Map<string, number> {
    const bodies = this.downloads.map(({ exchange }) => [exchange.request.url, exchange.body.size] as const);
    return new Map(bodies.sort((a, b) => a[1] - b[1]));
  }

  /** Counts bytes against the cap, and throws once it is reached. */
  spend(size: number): void {
    this.afford(size);
    this.spent += size;
  }

  /** Ends what is still open. Every exchange has then been handed to the WARC. */
  async stop(): Promise<void> {
    this.stopped = true;
    for (const outgoing of this.open.keys()) outgoing.destroy();
    for (const { socket } of this.downloads) socket?.destroy();
    this.agents.http.destroy();
    this.agents.https.destroy();
    await Promise.all(this.downloads.map(({ done }) => done));
  }

  /** Frees the disk, once the WARC is written. */
  async discardBodies(): Promise<void> {
    await Promise.all(this.downloads.map(({ exchange }) => exchange.body.remove()));
  }

  private afford(size: number): void {
    const { maxSize } = this.options;
    if (this.spent + size > maxSize) throw this.overLimit(`The capture would be larger than ${bytes(maxSize)}`);
  }

  private overLimit(message: string): CaptureError {
    this.warnings.add(`${message}, so some resources are missing`);
    return new CaptureError(message, true);
  }

  private async send(request: WireRequest): Promise<RecordedDownload> {
    const time = this.options.clock.now();
    const outgoing = this.connect(request);
    this.open.set(outgoing, performance.now());
    try {
      const [reply, socket, early] = await new Promise<[IncomingMessage, Duplex?, Buffer?]>((resolve, reject) => {
        outgoing.on('error', reject).end(request.body);
        outgoing.once('response', (message) => resolve([message])).once('upgrade', (...upgrade) => resolve(upgrade));
        once(outgoing, 'close').then(() => reject(new Error('The server closed the connection')), reject);
      });
      socket?.on('error', () => {}).unshift(early);
      const exchange: Exchange = {
        request,
        time,
        address: reply.socket.remoteAddress,
        version: reply.httpVersion,
        status: reply.statusCode ?? 0,
        statusText: reply.statusMessage ?? '',
        headers: pairHeaders(reply.rawHeaders),
        body: new Spool(join(this.options.folder, `body-${this.downloads.length}`)),
      };
      this.spend(request.url.length + reply.rawHeaders.join().length + (request.body?.length ?? 0));
      if (request.method !== 'HEAD') this.afford(Number(headerValues(exchange.headers, 'content-length')[0]) || 0);
      const download = { exchange, socket, done: this.receive(outgoing, socket ? [] : reply, exchange) };
      this.downloads.push(download);
      return download;
    } catch (error) {
      this.open.delete(outgoing);
      outgoing.destroy();
      // The server closed an idle connection just as we used it again.
      if (outgoing.reusedSocket && codeOf(error) === 'ECONNRESET' && request.method === 'GET')
        return this.send(request);
      throw error;
    }
  }

  private connect({ url, method, headers }: WireRequest): ClientRequest {
    if (this.stopped) throw new Error('The capture has ended');
    const { guard } = this.options;
    const { protocol, hostname, port } = new URL(url);
    const host = hostname.replace(/^\[|\]$/g, '');
    if (isIP(host) && !guard.permits(host)) throw new BlockedAddressError(host, host);
    const secure = protocol === 'https:';
    return (secure ? https : http).request({
      agent: secure ? this.agents.https : this.agents.http,
      lookup: guard.lookup,
      host,
      port,
      method,
      path: requestTarget(url),
      headers: headers.flat(),
      maxHeaderSize: 256 * 1024,
      // Browsers put up with bare line feeds and the like, and old sites rely on it.
      insecureHTTPParser: true,
    });
  }

  private async receive(
    outgoing: ClientRequest,
    chunks: AsyncIterable<Buffer> | [],
    exchange: Exchange,
  ): Promise<void> {
    const endless = /^(text\/event-stream|multipart\/x-mixed-replace)$/.test(mediaType(exchange.headers));
    const progress = (): number => (endless ? Number.NEGATIVE_INFINITY : performance.now());
    try {
      this.open.set(outgoing, progress());
      for await (const chunk of chunks) {
        this.spend(chunk.length);
        this.open.set(outgoing, progress());
        await exchange.body.append(chunk);
      }
    } catch (error) {
      exchange.truncated = error instanceof CaptureError ? 'length' : this.stopped ? 'time' : 'disconnect';
      this.failures.set(exchange.request.url, error);
    }
    exchange.body.end();
    this.noteNews(exchange.request.url);
    this.open.delete(outgoing);
    this.options.warc.addExchange(exchange);
  }
}
