import { Resolver } from 'node:dns/promises';
import { EventEmitter } from 'node:events';
import { isIP, type LookupFunction } from 'node:net';
import type { Readable } from 'node:stream';
import { Agent, buildConnector, type Dispatcher, ProxyAgent } from 'undici';
import { userAgent } from '../../core/version.ts';
import { AddressGuard, BlockedAddressError } from './address-guard.ts';
import { type Hop, HttpResponse } from './response.ts';

export interface HttpOptions {
  contact?: string;
  allow: readonly string[];
  timeout: number;
  /** For trusted endpoints only: through a proxy, we could not see which address a cited link reaches. */
  proxy?: string;
  /** A fake DNS. */
  lookup?: LookupFunction;
  /** A fake answer to whether DNS works. With `lookup` alone, it does. */
  resolverWorks?: (zone: string) => Promise<boolean>;
}

export interface HttpRequest {
  /** An endpoint that the operator configured: it may be private. Its redirects to other hosts are guarded again. */
  trusted?: boolean;
  method?: Dispatcher.HttpMethod;
  /** Names in lower case. */
  headers?: Record<string, string>;
  body?: string | Uint8Array | Readable;
  /** Sent as the body of a POST. */
  form?: Record<string, string>;
  /** With 0, a redirect is itself the reply. The default is 10. */
  redirects?: number;
  /** A `CookieJar`, or as much of one. */
  cookies?: {
    getCookieStringSync(url: string): string;
    setCookieSync(line: string, url: string, options: { ignoreError: true }): unknown;
  };
  /** For each hop, from connecting to the last byte. */
  timeout?: number;
  signal?: AbortSignal;
  /** Runs before each hop, off the timeout's clock: the place to wait for a host's rate-limit token. */
  beforeHop?: (url: URL) => Promise<void>;
}

/** The redirects loop, run too long or lead somewhere that is not the web. */
export class RedirectError extends Error {
  override readonly name = 'RedirectError';
}

export class TimeoutError extends Error {
  override readonly name = 'TimeoutError';
  readonly code = 'ETIMEDOUT';
}

/** Ends a request at its timeout or the caller's signal. undici takes an emitter, far cheaper than an `AbortSignal`. */
class Deadline extends EventEmitter {
  aborted = false;
  reason: unknown;
  private readonly timer: NodeJS.Timeout;
  private readonly forward = (): void => this.abort(this.signal?.reason);

  constructor(
    timeout: number,
    private readonly signal?: AbortSignal,
  ) {
    super();
    this.timer = setTimeout(() => this.abort(new TimeoutError(`No answer within ${timeout / 1000} s`)), timeout);
    if (signal?.aborted) this.forward();
    else signal?.addEventListener('abort', this.forward);
  }

  clear(): void {
    clearTimeout(this.timer);
    this.signal?.removeEventListener('abort', this.forward);
  }

  private abort(reason: unknown): void {
    if (this.aborted) return;
    this.aborted = true;
    this.reason = reason;
    this.emit('abort');
  }
}

const MAX_HEADER_BYTES = 64 * 1024;
export const REDIRECTS: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);

/** The one way out to the web. It checks the address that it really connects to, on every hop. */
export class Http {
  readonly guard: AddressGuard;
  readonly userAgent: string;
  private readonly guarded: Dispatcher;
  private readonly trusted: Dispatcher;

  constructor(private readonly options: HttpOptions) {
    const { timeout, lookup, proxy } = options;
    this.guard = new AddressGuard(options.allow, lookup);
    this.userAgent = userAgent(options.contact);
    const connect = buildConnector({ lookup: this.guard.lookup, timeout });
    // Our own timer covers each hop as a whole.
    const limits = { maxHeaderSize: MAX_HEADER_BYTES, headersTimeout: 0, bodyTimeout: 0 };
    this.guarded = new Agent({
      ...limits,
      connect: (target, callback) =>
        isIP(target.hostname) && !this.guard.permits(target.hostname)
          ? callback(new BlockedAddressError(target.hostname, target.hostname), null)
          : connect(target, callback),
    });
    this.trusted = proxy
      ? new ProxyAgent({ ...limits, uri: proxy })
      : new Agent({ ...limits, connect: { timeout, ...(lookup && { lookup }) } });
  }

  /** Resolves with the headers. The caller must then read the body or discard it. */
  async open(address: string | URL, request: HttpRequest = {}): Promise<HttpResponse> {
    const first = typeof address === 'string' ? new URL(address) : address;
    const { redirects = 10 } = request;
    const hops: Hop[] = [];
    for (let url = first, current = request; ; ) {
      const response = await this.send(url, current, hops);
      const location = response.header('location');
      if (redirects === 0 || !REDIRECTS.has(response.status) || !location) return response;
      response.discard();
      hops.push({ url: url.href, status: response.status });
      if (hops.length > redirects) throw new RedirectError(`More than ${redirects} redirects`);
      const next = redirectTarget(location, url);
      if (next.origin !== url.origin) {
        const { authorization: _, cookie: __, ...headers } = current.headers ?? {};
        current = { ...current, headers, trusted: current.trusted && next.hostname === first.hostname };
      }
      if (response.status < 307) current = { ...current, method: 'GET', body: undefined, form: undefined };
      url = next;
    }
  }

  /** Whether our own resolver can name the servers of a top-level zone or of the root. No one else is asked. */
  async resolverWorks(zone: string): Promise<boolean> {
    const { lookup, resolverWorks } = this.options;
    if (resolverWorks || lookup) return resolverWorks?.(zone) ?? true;
    const resolver = new Resolver({ timeout: 2000, tries: 1 });
    const answered = await Promise.any([resolver.resolveNs(zone), resolver.resolveNs('.')]).then(Boolean, () => false);
    resolver.cancel();
    return answered;
  }

  async close(): Promise<void> {
    await Promise.all([this.guarded.destroy(), this.trusted.destroy()]);
  }

  private async send(url: URL, request: HttpRequest, hops: Hop[]): Promise<HttpResponse> {
    const { form, cookies, signal, timeout = this.options.timeout } = request;
    await request.beforeHop?.(url);
    const cookie = cookies?.getCookieStringSync(url.href);
    const headers: Record<string, string> = { 'user-agent': this.userAgent, 'accept-encoding': 'gzip, br' };
    if (form) headers['content-type'] = 'application/x-www-form-urlencoded';
    if (cookie) headers.cookie = cookie;
    const deadline = new Deadline(timeout, signal);
    try {
      const reply = await (request.trusted ? this.trusted : this.guarded).request({
        origin: url.origin,
        path: url.pathname + (url.search || (url.href.split('#')[0]?.endsWith('?') ? '?' : '')),
        method: request.method ?? (form ? 'POST' : 'GET'),
        headers: Object.assign(headers, request.headers),
        body: form ? encodeForm(form) : request.body,
        signal: deadline,
      });
      reply.body.on('error', () => {}).once('close', () => deadline.clear());
      const lines = reply.headers['set-cookie'] ?? [];
      for (const line of Array.isArray(lines) ? lines : [lines]) {
        cookies?.setCookieSync(line, url.href, { ignoreError: true });
      }
      return new HttpResponse(url, hops, reply);
    } catch (error) {
      deadline.clear();
      throw error;
    }
  }
}

/** Several times faster than `URLSearchParams` on a page's text. */
export function encodeForm(form: Record<string, string>): string {
  return Object.entries(form)
    .map((pair) => pair.map((text) => encodeURIComponent(text.toWellFormed())).join('='))
    .join('&');
}

export function redirectTarget(location: string, base: URL): URL {
  // Headers arrive as Latin-1, one character a byte. Escaping the bytes keeps them as the server sent them.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const target = URL.parse(escaped, base.href);
  if (!target || !/^https?:$/.test(target.protocol)) throw new RedirectError('A redirect leads off the web');
  return target;
}
