import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http, { type IncomingMessage, type ServerResponse, validateHeaderName, validateHeaderValue } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { TLSSocket } from 'node:tls';
import { type HeaderList, pairHeaders, responseHead, type WireRequest } from '../warc/exchange.ts';
import type { ProxyCertificate } from './certificate.ts';
import type { RecordedDownload, Recorder } from './recorder.ts';
import { outgoingHeaders } from './request-headers.ts';

const TLS_HANDSHAKE = 0x16;
const MAX_UPLOAD_BYTES = 8 * 1024 * 1024;
// Chrome describes each form to Google, and does so from within the job's profile.
const BROWSERS_OWN = 'content-autofill.googleapis.com';
// Clear-Site-Data would erase the browser's login here, and WWW-Authenticate would hold the page up with a dialog.
const NOT_FOR_THE_BROWSER =
  /^(connection|keep-alive|transfer-encoding|trailer|upgrade|alt-svc|proxy-.*|clear-site-data|www-authenticate)$/i;

const CHALLENGE =
  'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="capture"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n';

export interface ProxyAccess {
  server: string;
  username: string;
  password: string;
}

interface ProxyOptions {
  recorder: Recorder;
  certificate: ProxyCertificate;
  userAgent: string;
  /** Already fetched, and handed to the browser when it asks, so that the site is asked only once. */
  prefetched: RecordedDownload[];
}

/**
 * The browser's only way out. It opens TLS tunnels itself and passes nothing on blindly:
 * each request is made anew by the recorder, which checks the address and the site's certificate.
 */
export class RecordingProxy {
  private readonly plain: http.Server;
  private readonly secure: https.Server;
  private readonly sockets = new Set<Duplex>();
  private readonly tunnels = new WeakSet<Duplex>();
  private readonly login = { username: 'browser', password: randomBytes(16).toString('hex') };
  private readonly prefetched: RecordedDownload[];

  constructor(private readonly options: ProxyOptions) {
    const { key, cert } = options.certificate;
    const limits = { maxHeaderSize: 2 * 1024 * 1024, keepAliveTimeout: 0 };
    this.prefetched = [...options.prefetched];
    this.plain = http.createServer(limits);
    this.secure = https.createServer({ ...limits, key, cert });
    this.plain.on('connection', (socket) => this.sockets.add(socket.once('close', () => this.sockets.delete(socket))));
    this.plain.on('connect', (message, socket) => this.admits(message) && this.tunnel(socket));
    for (const server of [this.plain, this.secure]) {
      // A refusal reaches the page as the network error that it is, never as a page of ours.
      server.on(
        'request',
        (message, reply) => this.admits(message) && this.answer(message, reply).catch(() => reply.destroy()),
      );
      server.on(
        'upgrade',
        (message, socket) => this.admits(message) && this.upgrade(message, socket).catch(() => socket.destroy()),
      );
    }
  }

  async listen(): Promise<ProxyAccess> {
    await once(this.plain.listen(0, '127.0.0.1'), 'listening');
    return { ...this.login, server: `http://127.0.0.1:${(this.plain.address() as AddressInfo).port}` };
  }

  close(): void {
    this.plain.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** Any program on this machine can reach the port, and must not get to write into the WARC. */
  private admits({ socket, headers }: IncomingMessage): boolean {
    if (socket instanceof TLSSocket || this.tunnels.has(socket)) return true;
    if (headers['proxy-authorization'] === `Basic ${btoa(`${this.login.username}:${this.login.password}`)}`)
      return true;
    socket.on('error', () => {}).end(CHALLENGE);
    return false;
  }

  private tunnel(socket: Duplex): void {
    this.tunnels.add(socket);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', (first: Buffer) => {
      socket.pause().unshift(first);
      // Plain WebSockets come through a tunnel too.
      (first[0] === TLS_HANDSHAKE ? this.secure : this.plain).emit('connection', socket);
      process.nextTick(() => socket.resume());
    });
  }

  private describe(message: IncomingMessage, body?: Buffer): WireRequest {
    const { method = 'GET', url: target = '', socket, headers, rawHeaders } = message;
    const scheme = socket instanceof TLSSocket ? 'https' : 'http';
    // Outside a tunnel, a browser names the whole URL. Anything else there is a request for the proxy's own port.
    const tunnelled = target.startsWith('/') && (scheme === 'https' || headers.upgrade);
    const url = tunnelled ? `${scheme}://${headers.host}${target}` : target;
    if (!/^https?:\/\//.test(url)) throw new Error('Not a request for a proxy');
    if (headers.host === BROWSERS_OWN) throw new Error('Not a request of the page');
    return { method, url, body, headers: outgoingHeaders(pairHeaders(rawHeaders), this.options.userAgent, body) };
  }

  private async answer(message: IncomingMessage, reply: ServerResponse): Promise<void> {
    const request = this.describe(message, await readUpload(message));
    const { exchange } = this.takePrefetched(request) ?? (await this.options.recorder.fetch(request));
    // The browser would take it for ours, and forget its login.
    if (exchange.status === 407) throw new Error('A site asked for a proxy login');
    reply.sendDate = false;
    reply.writeHead(
      exchange.status,
      exchange.statusText.replace(/[^ -~]/g, ''),
      exchange.headers.filter(isPassedOn).flat(),
    );
    await pipeline(async function* () {
      yield* exchange.body.read();
      if (exchange.truncated) throw new Error('The body was cut short');
    }, reply);
  }

  private takePrefetched({ method, url }: WireRequest): RecordedDownload | undefined {
    const next = this.prefetched[0]?.exchange.request.url;
    return method === 'GET' && next === URL.parse(url)?.href ? this.prefetched.shift() : undefined;
  }

  private async upgrade(message: IncomingMessage, browser: Duplex): Promise<void> {
    const { recorder } = this.options;
    browser.on('error', () => {});
    const { exchange, socket: site } = await recorder.fetch(this.describe(message));
    if (!site) throw new Error('The server did not switch protocols');
    browser.write(responseHead(exchange));
    async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const chunk of chunks) {
        recorder.spend(chunk.length);
        yield chunk;
      }
    }
    await Promise.all([pipeline(site, counted, browser), pipeline(browser, counted, site)]);
  }
}

async function readUpload(message: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of message as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_UPLOAD_BYTES) throw new Error('The page uploads too much');
    chunks.push(chunk);
  }
  return size > 0 ? Buffer.concat(chunks) : undefined;
}

function isPassedOn([name, value]: HeaderList[number]): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return !NOT_FOR_THE_BROWSER.test(name);
  } catch {
    return false;
  }
}
