import { text } from 'node:stream/consumers';
import { archiveSite, type SessionOptions } from '../../lib/sites/session.ts';
import { startWayback, type WaybackOptions } from '../stand-ins/wayback.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';
import { listingOf } from './support.ts';

export const KEYS = { CITEKEEPER_WAYBACK_KEYS: 'access:secret' };

/** Pages with "gone" in their address are missing, and those with "down" always fail. */
export const fetchPage = async (url: string) => ({
  status: url.includes('gone') ? 404 : url.includes('down') ? 500 : 200,
  body: `<title>${url}</title>`,
});

interface WorldOptions extends Partial<WaybackOptions> {
  settings?: any;
  env?: Record<string, string>;
  backend?: object;
}

export async function startWorld({ settings = {}, env = KEYS, backend, ...options }: WorldOptions = {}) {
  const clock = new SimulatedClock();
  const wayback = await startWayback({ clock, captureTakes: 25_000, fetchPage, ...options });
  const context = testContext(
    { ...settings, wayback: { url: wayback.url, ...settings.wayback } },
    { clock, env, ...backend },
  );
  return {
    clock,
    wayback,
    context,
    submitted: () => wayback.submissions.map(({ url }) => url),
    archive: (urls: string[], wishes: SessionOptions = {}, lastmod?: number) =>
      archiveSite(context, 'list.txt', listingOf(urls, lastmod), wishes),
    read: async (key?: string) => text((await context.blobs.get(key!))!),
    close: async () => void (await Promise.all([context.http.close(), wayback.close()])),
  };
}
