import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DAY, systemClock } from '../../lib/core/time.ts';
import { LinkChecker } from '../../lib/web/verdict/checker.ts';
import { cite } from '../citations/world.ts';
import { startWayback } from '../stand-ins/wayback.ts';
import { redirect, type Site, serveSite, site, workingSite } from '../stand-ins/web.ts';
import { article, paragraphs } from '../stand-ins/web-pages.ts';
import { cli, project } from '../support/cli.ts';
import { testContext } from '../support/context.ts';

const TERMS = `<title>Welcome to our guest network</title><h1>Welcome to our guest network</h1>${paragraphs(1, 9)}`;

async function sites(count: number, answer: Site) {
  const servers = await Promise.all(Array.from({ length: count }, () => serveSite(answer)));
  onTestFinished(async () => void (await Promise.all(servers.map((server) => server.close()))));
  return servers;
}

describe('behind a portal', () => {
  it.each(['redirects to its home page', 'redirects to a page', 'answers in place'])('that %s', async (way) => {
    const [portal] = await sites(1, () => [200, TERMS]);
    const answer: Site = () =>
      way === 'answers in place' ? [200, TERMS] : redirect(`${portal!.url}/${way.endsWith('a page') ? 'terms' : ''}`);
    const urls = (await sites(20, answer)).map(({ url }, at) => `${url}/2014/old-mill-to-be-sold-${at}`);
    const wayback = await startWayback({ clock: systemClock, limits: false });
    onTestFinished(wayback.close);
    const cwd = project({ wayback: { url: wayback.url } });
    const { json, status } = await cli(['check', '--json', ...urls], { cwd });
    expect(json).toMatchObject(
      urls.map(() => ({ verdict: 'unknown', reason: expect.stringContaining('our own network') })),
    );
    expect(status).toBe(0);
    const text = urls.map((url) => cite(url)).join('\n');
    writeFileSync(join(cwd, 'a.wiki'), text);
    expect((await cli(['fix', 'a.wiki'], { cwd })).stdout).toBe(text);
    expect((await cli(['cite', '--json', ...urls], { cwd })).stdout).not.toContain('"title"');
  });

  it('one link alone is not called dead either', async () => {
    const [portal] = await sites(1, () => [200, TERMS]);
    const [host] = await sites(1, () => redirect(portal!.url));
    const { verdict, reason } = await new LinkChecker(testContext()).check(`${host!.url}/news/4711`);
    expect([verdict, reason]).toEqual(['unknown', expect.stringContaining('our own network')]);
  });
});

it("calls a site dead that sends everything to its buyer's working site", async () => {
  const [buyer] = await sites(1, workingSite({}));
  const [host] = await sites(1, () => redirect(buyer!.url));
  expect((await new LinkChecker(testContext()).check(`${host!.url}/news/4711`)).cause).toBe('redirect-home');
});

describe('a host that refuses connections', () => {
  async function afterGoodDay() {
    const context = testContext();
    const servers = await sites(3, site({ '/a': [200, article(1)] }));
    for (const { url } of servers) await new LinkChecker(context).check(`${url}/a`);
    context.clock.advance(DAY);
    return { servers, check: () => new LinkChecker(context).check(`${servers[0]!.url}/a`) };
  }

  it('is dead while pages that worked before still do', async () => {
    const { servers, check } = await afterGoodDay();
    await servers[0]!.close();
    expect((await check()).cause).toBe('refused');
  });

  it('is our own failure when those fail too', async () => {
    const { servers, check } = await afterGoodDay();
    await Promise.all(servers.map((server) => server.close()));
    expect((await check()).cause).toBe('own-network');
  });
});
