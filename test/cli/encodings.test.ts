import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { cli, project } from '../support/cli.ts';
import { serve } from '../support/serve.ts';

const SITE = 'https://example.org';
const PAGE = `${SITE}/café`;
const LISTED = `${SITE}/caf%C3%A9\n`;
const legacy = (text: string) => Buffer.from(text, 'latin1');
const sitemap = (declaration: string, loc = PAGE) => `${declaration}<urlset><url><loc>${loc}</loc></url></urlset>`;
const declaring = (encoding: string, loc?: string) => sitemap(`<?xml version="1.0" encoding="${encoding}"?>`, loc);

async function runOn(name: string, content: Buffer, args: string[]) {
  const cwd = project();
  writeFileSync(join(cwd, name), content);
  const result = await cli(args, { cwd });
  expect(readFileSync(join(cwd, name))).toEqual(content);
  return result;
}

it.each([
  ['list.txt', 'http://127.0.0.1:9/café', ['check', '--from', 'list.txt']],
  ['list.txt', PAGE, ['site', 'list.txt', '--list']],
  ['pages.json', JSON.stringify([PAGE]), ['site', 'pages.json', '--list']],
  ['sitemap.xml', declaring('UTF-8'), ['site', 'sitemap.xml', '--list']],
  ['log.json', JSON.stringify({ entries: [{ url: PAGE }] }), ['site', '--import', 'log.json']],
  ['log.json', JSON.stringify({ entries: [{ url: PAGE }] }), ['site', '--export', 'log.json']],
  ['citekeeper.yaml', 'dataDir: données', ['status']],
  ['_config.yml', `url: ${PAGE}`, ['site', '.', '--list']],
  ['CNAME', 'café.example', ['site', '.', '--list']],
  ['page.md', '---\npermalink: /café\n---\n', ['site', '.', '--list', '--url', SITE]],
])('refuses %s in Windows-1252 by name, and leaves it as it is: %j', async (name, text, args) => {
  expect(await runOn(name, legacy(text), args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(new RegExp(`${name}.* not valid UTF-8.*Save it as UTF-8`)),
  });
});

it.each([
  ['ISO-8859-1', legacy(declaring('ISO-8859-1')), LISTED],
  ['Windows-1252, gzipped', gzipSync(legacy(declaring('windows-1252', `${SITE}/\x80`))), `${SITE}/%E2%82%AC\n`],
  ['Windows-1251', legacy(declaring('windows-1251', `${SITE}/\xff`)), `${SITE}/%D1%8F\n`],
  ['UTF-16', Buffer.from(`\ufeff${declaring('UTF-16')}`, 'utf16le'), LISTED],
  ['UTF-16, as a list', Buffer.from(`\ufeff${PAGE}`, 'utf16le'), LISTED],
  ['UTF-8, with characters across chunks', Buffer.from(sitemap(`<!--a${'é'.repeat(100_000)}-->`)), LISTED],
])('reads a source in %s', async (_, content, listed) => {
  expect((await runOn('source', content, ['site', 'source', '--list'])).stdout).toBe(listed);
});

it("reads a page's front matter whatever its body is in", async () => {
  const page = Buffer.concat([Buffer.from('---\npermalink: /café\n---\n'), legacy('é')]);
  expect((await runOn('page.md', page, ['site', '.', '--list', '--url', SITE])).stdout).toBe(LISTED);
});

it("names the cause for a site's sitemap, and minds neither its pages' encoding nor robots.txt's comments", async () => {
  const files: Record<string, Buffer> = { '/sitemap.xml': legacy(sitemap('')) };
  const { url, close } = await serve((request, response) => {
    const file = files[request.url!];
    response.setHeader('content-type', file ? 'text/plain' : 'text/html').end(file ?? legacy('<html>é</html>'));
  });
  onTestFinished(close);
  expect((await cli(['site', url, '--list'])).stderr).toContain('sitemap.xml is not valid UTF-8');

  files['/robots.txt'] = Buffer.concat([legacy('# é\nSitemap: /é.xml\n'), Buffer.from('Sitemap: /à.xml\n')]);
  files['/%C3%A0.xml'] = Buffer.from(sitemap('', `${url}/blog/a`));
  expect(await cli(['site', `${url}/blog/`, '--list'])).toMatchObject({
    stdout: `${url}/blog/a\n`,
    stderr: expect.stringContaining('robots.txt is not valid UTF-8'),
  });
});

it('guesses no order of day and month, and says so once', async () => {
  const pages = ['01/02/2024', '15.03.2024', '2024-03-15'].map((lastmod, at) => ({ url: `${SITE}/${at}`, lastmod }));
  const { json, stderr } = await runOn('p', Buffer.from(JSON.stringify(pages)), ['site', 'p', '--list', '--json']);
  expect(json.map(({ lastmod }) => lastmod)).toEqual([undefined, undefined, '2024-03-15T00:00:00.000Z']);
  expect(stderr).toMatch(/^.*lastmod of \S+ is ignored.*\n$/);
});

it("reads a Jekyll site's settings whatever their line ends", async () => {
  const cwd = project();
  writeFileSync(join(cwd, '_config.yml'), `# Settings\rurl: ${SITE}\r`);
  writeFileSync(join(cwd, 'a.md'), '---\n---\n');
  expect((await cli(['site', '.', '--list'], { cwd })).stdout).toBe(`${SITE}/a.html\n`);
});
