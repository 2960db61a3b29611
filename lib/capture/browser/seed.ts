import { CookieJar } from 'tough-cookie';
import { REDIRECTS, redirectTarget } from '../../web/http/client.ts';
import { type Exchange, headerValues, mediaType } from '../warc/exchange.ts';
import type { RecordedDownload, Recorder } from './recorder.ts';
import { navigationHeaders } from './request-headers.ts';
import { CaptureError } from './types.ts';
import { within } from './waiting.ts';

// Chrome's own limit.
const MAX_REDIRECTS = 20;
const PAGE_TYPES = new Set(['text/html', 'application/xhtml+xml', 'image/svg+xml']);
// A browser shows a dialog, or nothing, in place of these.
const UNSHOWN = new Set([204, 205, 401, 407]);

export interface Seed {
  /** Each redirect, and then the final response. */
  hops: RecordedDownload[];
  final: RecordedDownload;
  isPage: boolean;
}

/** The part of a URL that a server gets to see. */
export function wireUrl(address: string | URL): string {
  return Object.assign(new URL(address), { hash: '', username: '', password: '' }).href;
}

/** Follows a URL to its final response without a browser. Only that response tells whether one is needed. */
export async function fetchSeed(
  recorder: Recorder,
  address: string,
  userAgent: string,
  timeout: number,
): Promise<Seed> {
  const cookies = new CookieJar(undefined, { looseMode: true });
  const hops: RecordedDownload[] = [];
  for (let url = new URL(address); hops.length <= MAX_REDIRECTS; ) {
    const headers = navigationHeaders(url, userAgent, cookies.getCookieStringSync(url.href));
    const deadline = AbortSignal.timeout(timeout);
    const hop = await within(deadline, recorder.fetch({ method: 'GET', url: wireUrl(url), headers })).catch((error) => {
      throw deadline.aborted ? new CaptureError(`${url.host} gave no answer within ${timeout / 1000} s`) : error;
    });
    hops.push(hop);
    const { exchange } = hop;
    const [location] = headerValues(exchange.headers, 'location');
    if (!REDIRECTS.has(exchange.status) || !location) return { hops, final: hop, isPage: await isPage(exchange) };
    for (const line of headerValues(exchange.headers, 'set-cookie')) {
      cookies.setCookieSync(line, url.href, { ignoreError: true });
    }
    url = redirectTarget(location, url);
  }
  throw new CaptureError(`More than ${MAX_REDIRECTS} redirects`);
}

async function isPage({ status, headers, body }: Exchange): Promise<boolean> {
  const type = mediaType(headers);
  const saved = /^\s*attachment/i.test(headerValues(headers, 'content-disposition')[0] ?? '');
  if (saved || UNSHOWN.has(status) || (type && !PAGE_TYPES.has(type))) return false;
  const compressed = headerValues(headers, 'content-encoding').length > 0;
  for await (const start of body.read())
    return Boolean(type) || compressed || /^\s*</.test(start.toString('utf8', 0, 512));
  return false;
}
