import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { RetryLater } from '../../lib/core/errors.ts';
import { DAY, MINUTE, SECOND, systemClock } from '../../lib/core/time.ts';
import { Http } from '../../lib/web/http/client.ts';
import { LinkChecker } from '../../lib/web/verdict/checker.ts';
import { MADE_UP, redirect, scenariosOf, serveSite, site, startWeb, workingSite } from '../stand-ins/web.ts';
import { article, NOT_FOUND, PDF, UNWORDED_ERROR_PAGES } from '../stand-ins/web-pages.ts';
import { interactive, testContext } from '../support/context.ts';
import { serve } from '../support/serve.ts';
import { setUp } from './set-up.ts';

const web = await startWeb(scenariosOf(MADE_UP));
afterAll(() => web.close());

describe('an awkward web', () => {
  it.each([...new Set(web.links.map(({ kind }) => kind))])('%s', async (kind) => {
    const forPerson = new LinkChecker(interactive(testContext()));
    for (const { url, truth } of web.links.filter((link) => link.kind === kind)) {
      const { verdict, reason } = await forPerson.check(url);
      expect(verdict, reason).toBe({ dead: 'dead', living: 'alive', walled: 'unknown' }[truth]);
    }
  });
});

describe('requests', () => {
  it('spends one on a plainly living page', async () => {
    const { url, checker, requests } = await setUp(site({ '/news/1': [200, article(1)] }));
    expect((await checker.check(`${url}/news/1#top`)).page?.bytes.toString()).toBe(article(1));
    expect(requests).toEqual(['/news/1']);
  });

  it('remembers how a host hides missing pages, also in another process', async () => {
    const { url, checker, context, requests } = await setUp(workingSite({}, [200, UNWORDED_ERROR_PAGES[0]]));
    await checker.check(`${url}/news/100`);
    requests.length = 0;
    expect((await new LinkChecker(context).check(`${url}/news/200`)).cause).toBe('soft-404');
    expect(requests).toEqual(['/news/200', '/']);
  });

  it('stops asking a host that blocks us, until that expires', async () => {
    const { url, checker, context, requests } = await setUp(() => [403, 'No']);
    for (const path of ['/a', '/b', '/c', '/d']) await checker.check(url + path);
    expect(requests).toEqual(['/a', '/b', '/c', '/']);
    context.clock.advance(4 * DAY);
    expect(await context.hosts.list(10)).toEqual([]);
    await checker.check(`${url}/e`);
    expect(requests.at(-1)).toBe('/e');
  });

  it('keeps the minimum interval, and puts off a request that is far away unless a person waits', async () => {
    const { url, checker, forPerson, context } = await setUp(() => [200, article(1)], { network: { hostGap: '30s' } });
    const start = context.clock.now();
    await checker.check(`${url}/1`);
    await expect(checker.check(`${url}/2`)).rejects.toThrow(RetryLater);
    expect((await forPerson.check(`${url}/2`)).verdict).toBe('alive');
    expect(context.clock.now() - start).toBe(30 * SECOND);
  });

  it('obeys Retry-After for the whole host, but does not hold a link for ever', async () => {
    const { url, checker, forPerson, context, requests } = await setUp(() => [429, '', { 'retry-after': '600' }]);
    await expect(checker.check(`${url}/1`)).rejects.toMatchObject({ at: context.clock.now() + 10 * MINUTE });
    expect((await forPerson.check(`${url}/2`)).cause).toBe('rate-limit');
    expect(requests).toEqual(['/1']);
    context.clock.advance(10 * MINUTE);
    expect((await checker.check(`${url}/1`)).cause).toBe('rate-limit');
  });

  it('lets the config forbid verdicts from redirects and content', async () => {
    const { url } = await setUp(site({}, redirect('/')));
    const checker = new LinkChecker(testContext({ hosts: [{ host: url, soft404: false }] }));
    expect((await checker.check(`${url}/news/4711`)).verdict).toBe('unknown');
  });
});

describe('no answer', () => {
  const withDns = (code: string, works: boolean) => {
    const lookup: any = (_host: string, _options: object, done: any) => done(Object.assign(new Error(code), { code }));
    const http = new Http({ allow: [], timeout: 5000, lookup, resolverWorks: async () => works });
    return new LinkChecker(testContext({}, { http }));
  };

  it.each([
    ['http://gone.example/', 'ENOTFOUND', true, 'no-domain'],
    ['http://gone.example/', 'ENOTFOUND', false, 'own-network'],
    ['http://gone.example/', 'EAI_AGAIN', false, 'own-network'],
    ['http://gone.example/', 'EAI_AGAIN', true, 'unreachable'],
    ['http://hidden.onion/', 'ENOTFOUND', true, 'unreachable'],
    ['http://127.0.0.1:9/', 'ENOTFOUND', true, 'private-address'],
    ['https:/gone.example/', 'ENOTFOUND', true, 'bad-url'],
  ])('%s with %s, resolver working: %s', async (url, code, works, cause) => {
    expect((await withDns(code, works).check(url)).cause).toBe(cause);
  });

  it('calls a host dead that refuses twice', async () => {
    const server = await serveSite(site({}));
    await server.close();
    const check = await new LinkChecker(testContext()).check(server.url);
    expect([check.verdict, check.evidence.length]).toEqual(['dead', 2]);
  });
});

describe('servers that would waste our time', async () => {
  const bomb = gzipSync(Buffer.alloc(50_000_000, '<'));
  const server = await serve(({ url }, response) => {
    const flood = (): unknown => response.write('<div>'.repeat(10_000), (error) => error || setImmediate(flood));
    if (url === '/bomb') response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb);
    else if (url === '/endless') flood();
    else if (url === '/drip') response.write(NOT_FOUND);
    else if (url === '/file') response.write(PDF);
    else if (url !== '/silent') response.writeHead(404).end();
  });
  afterAll(server.close);
  const checker = (timeout: string) => new LinkChecker(testContext({ network: { timeout } }, { clock: systemClock }));

  it.each([
    ['/bomb', 1024 * 1024],
    ['/endless', 1024 * 1024],
    ['/file', 32 * 1024],
  ])('reads only the start of %s', async (path, length) => {
    const { page } = await checker('20s').check(server.url + path);
    expect([page?.bytes.length, page?.truncated]).toEqual([length, true]);
  });

  it.each(['/drip', '/silent'])('gives up on %s', async (path) => {
    expect((await checker('200ms').check(server.url + path)).cause).toBe('timeout');
  });
});
