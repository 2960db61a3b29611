import { randomInt } from 'node:crypto';
import { type Reply, site } from '../stand-ins/web.ts';
import { article } from '../stand-ins/web-pages.ts';
import { serve } from '../support/serve.ts';

/** The stored URLs fix the port, so each run gets a loopback address of its own instead. */
const PORT = 47_801;
export const CITED = `http://courier.example.org:${PORT}`;

export const report = (seed: number) => article(seed, 'Harbour report');

/** The site that a stored wiki cites, with the `lookup` that leads to it. */
export async function startCitedSite(living: string[]) {
  const address = `127.${randomInt(1, 255)}.${randomInt(1, 255)}.${randomInt(1, 255)}`;
  const pages: Record<string, Reply> = Object.fromEntries(living.map((path, seed) => [path, [200, report(seed)]]));
  const requests: string[] = [];
  const answer = site(pages);
  const { close } = await serve(
    (request, response) => {
      requests.push(request.url!);
      const [status, body] = answer(request.url!, request);
      response.writeHead(status, { 'content-type': 'text/html' }).end(body);
    },
    address,
    PORT,
  );
  return {
    pages,
    requests,
    close,
    async fetchPage(url: string) {
      const [status, body = ''] = answer(new URL(url).pathname, undefined!);
      return { status, body };
    },
    lookup(host: string, _: unknown, done: (error: Error | null, found: any) => void) {
      if (CITED.includes(`//${host}:`)) done(null, [{ address, family: 4 }]);
      else done(Object.assign(new Error(`No address for ${host}`), { code: 'ENOTFOUND' }), []);
    },
  };
}
