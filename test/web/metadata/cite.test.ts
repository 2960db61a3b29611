import { PDFDocument } from '@cantoo/pdf-lib';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { systemClock } from '../../../lib/core/time.ts';
import { startWayback } from '../../stand-ins/wayback.ts';
import { SHELL } from '../../stand-ins/web-pages.ts';
import { cli, project } from '../../support/cli.ts';
import { serve } from '../../support/serve.ts';
import { article, HEADLINE, meta } from './pages.ts';

const story = article({ head: meta('og:site_name', 'River Post'), top: '<p>By Ann Lee | 4 March 2019</p>' });
const fields = { title: HEADLINE, authors: ['Ann Lee'], date: '2019-03-04', site: 'River Post' };
let site: Awaited<ReturnType<typeof serve>>;
let wayback: Awaited<ReturnType<typeof startWayback>>;

beforeAll(async () => {
  const document = await PDFDocument.create();
  document.setTitle('Otter census');
  const saved = Buffer.from(await document.save());
  const pdf = Buffer.concat([saved.subarray(0, 9), Buffer.from(`%${'x'.repeat(200_000)}\n`), saved.subarray(9)]);
  const replies = {
    '/': [200, 'text/html', '<title>River Post</title><h1>News from the river</h1>'],
    '/story': [200, 'text/html', story],
    '/barred': [403, 'text/html', story],
    '/rejected': [200, 'text/html', '<title>Request Rejected</title>The requested URL was rejected.'],
    '/app': [200, 'text/html', SHELL],
    '/census.pdf': [200, 'application/pdf', pdf],
  };
  site = await serve((request, response) => {
    const [status, type, body] = replies[request.url!] ?? [
      404,
      'text/html',
      '<title>Sorry, we looked everywhere</title>',
    ];
    response.writeHead(status, { 'content-type': type }).end(body);
  });
  wayback = await startWayback({ clock: systemClock, limits: false });
  wayback.add(`${site.url}/gone`, Date.UTC(2020, 0, 2), story);
});
afterAll(() => Promise.all([site.close(), wayback.close()]));

it('prints a row for each address in order, and takes nothing from an access barrier or an error page', async () => {
  const urls = ['/story', '/barred', '/gone', '/census.pdf', '/rejected', '/app'].map((path) => site.url + path);
  const cwd = project({ contact: undefined, wayback: { url: wayback.url } });
  const { json, status } = await cli(['cite', ...urls, '--json'], { cwd });
  expect(json).toEqual([
    { url: urls[0], ...fields },
    { url: urls[1], reason: expect.stringContaining('403') },
    { url: urls[2], reason: expect.stringContaining('--contact') },
    { url: urls[3], title: 'Otter census' },
    { url: urls[4], reason: expect.any(String) },
    { url: urls[5], reason: expect.any(String) },
  ]);
  expect(status).toBe(1);
  expect(wayback.requests).toEqual([]);
});

it('writes citations, and reads the snapshot of a dead link', async () => {
  const cwd = project({ wayback: { url: wayback.url } });
  const { stdout, status } = await cli(['cite', `${site.url}/story`, `${site.url}/gone`], { cwd });
  const [living, dead] = stdout.split('\n');
  expect(living).toMatch(/^\{\{cite web .*title=Otters return to the upper river .*Lee/i);
  expect(living).not.toContain('archive-url');
  expect(dead).toMatch(/url=\S+\/gone .*title=Otters return.*archive-url=\S+\/web\/20200102000000\/.*\}\}$/);
  expect(status).toBe(0);
});
