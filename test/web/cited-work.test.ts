import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { identify, verdictFor } from '../../lib/web/work/cited-work.ts';
import { observe } from '../../lib/web/work/observation.ts';
import { redirect, type Site, site, workingSite } from '../stand-ins/web.ts';
import * as pages from '../stand-ins/web-pages.ts';
import { setUp } from './set-up.ts';

const LINK = 'https://courier.example/news/4711';
const THEN = Date.parse('2020-11-06');
const { article, notice, paragraphs, sitePage } = pages;
const dated = (html: string, day: string) =>
  html.replace('</head>', `<meta property="article:published_time" content="${day}"></head>`);

async function ask(body: string | Buffer, { final, type = 'text/html', ...citation }: any = {}) {
  const { url = LINK } = citation;
  const link = url.replace(/#.*/, '');
  const headers = { 'content-type': type };
  const page = { url: final ?? link, status: 200, headers, bytes: Buffer.from(body), truncated: false };
  return identify((await observe(link, page, THEN)).observation, { url, ...citation }, THEN);
}

describe('a page is the cited work', () => {
  const story = article(1, 'Council sells the old mill');

  it.each([
    ['under its title', ['Council sells the old mill'], false],
    ['under a shortened title', ['Old mill'], false],
    ["under its title and the site's name", ['Council sells the old mill - Courier Online'], false],
    ['under a label', ['Report'], false],
    ['with no title', [], false],
    ["under an error page's title that a tool copied", ['404 Not Found'], false],
    ['under a made-up title', ['Local newspaper piece about property'], true],
    ['under a translated title', ['Совет продаёт старую мельницу'], true],
  ])('%s', async (_, titles, differs) => {
    expect(await ask(story, { title: titles[0] })).toMatchObject({ isWork: true, givesMetadata: !differs });
  });

  it.each([
    ['a history, cited with its year', article(1, 'The mill until 1950'), { title: 'Lee (2004): The mill' }],
    ['a table of facts', pages.REGISTER_ENTRY, {}],
    ['a file', pages.PDF, { type: 'application/pdf', title: 'Annual accounts' }],
    ['a short page under its title', notice('Opening hours', 'From nine.'), { title: 'Opening hours' }],
    ['a home page, cited as one', pages.FRONT_PAGE, { url: 'https://courier.example/', title: 'Official site' }],
    ['the page that a route names', story, { url: 'https://courier.example/#!/story/12', title: 'Old mill' }],
    [
      "a report's page under a banner, at its new address",
      sitePage(
        'Fact sheet on river water | Agency',
        `<p>We have made some changes. If what you are looking for is not here, try our archive of older pages.</p>
        <h1>Fact sheet on river water</h1><p><a href="/f.pdf">Fact sheet on river water (PDF)</a></p>`,
      ),
      { url: 'https://courier.example/water/4711', final: 'https://courier.example/water/fact-sheet-on-river-water' },
    ],
  ])('as %s', async (_, body, citation) => {
    expect(await ask(body, citation)).toMatchObject({ isWork: true });
  });
});

it('takes no values from a page that was dated after it was read, even under its title', async () => {
  const later = dated(article(1, 'Tide tables'), '2018-03-01');
  const citation = { title: 'Tide tables', accessDate: Date.parse('2008-01-01') };
  expect(await ask(later, citation)).toMatchObject({ isWork: true, givesMetadata: false });
});

it.each([
  ['Accounts 2019/20', false],
  ['Accounts 2013/14', true],
  ['Accounts 2012/13', true],
  ['Layout', true],
])('takes a PDF whose properties say "%s" for the accounts of 2013/14: %s', async (title, isWork) => {
  const file = `%PDF-1.4\n1 0 obj <</Title (${title}) /Producer (Writer)>> endobj`;
  const citation = { type: 'application/pdf', title: 'Accounts 2013/14', accessDate: Date.parse('2014-10-10') };
  expect(await ask(file, citation)).toMatchObject({ isWork });
});

describe('a page is not the cited work', () => {
  const signpost = sitePage('Help finding information', `<h1>We want to help</h1>${paragraphs(3, 2)}`);

  it.each<[string, string | Buffer, object]>([
    ...pages.UNWORDED_WALLS.map((body): [string, string, object] => ['as an error message', body, {}]),
    [
      'as an error message, under a label',
      notice('Story expired', 'We keep stories for 90 days.'),
      { title: 'Report' },
    ],
    ["as the archive's empty frame", '<title>Wayback Machine</title><iframe src="/x"></iframe>', {}],
    ['as a signpost', signpost, { final: 'https://courier.example/signpost/cc.html' }],
    ['as a front page', pages.FRONT_PAGE, { title: 'Harbour report' }],
    ['as the home page behind a route', pages.HOME, { url: 'https://courier.example/#!/story/12' }],
    ['as the home page behind a route', pages.HOME, { url: 'https://courier.example/#/story/13', title: 'Mill' }],
    ["as another year's edition", article(1, 'Election results 2008'), { title: 'Election results 2020' }],
    ["as this year's edition", article(1, 'Who won in 2020'), { title: 'Election results 2016' }],
    ['as a casino in other words', article(1, 'Bästa casino på nätet'), { title: 'Ferry fares rise again' }],
    [
      'as a picture in the place of a document',
      Buffer.from('\x89PNG....', 'latin1'),
      { url: `${LINK}.pdf`, type: 'image/png' },
    ],
    ['as an error in JSON', '{"error":"The record was not found"}', { type: 'application/json' }],
    [
      'under its title, with a password field for a text',
      notice('Dig diary', '<input type="password">'),
      { url: `${LINK}/dig-diary` },
    ],
    ['before it was written', article(1), { title: 'Harbour report 1', date: Date.parse('2021-01-01') }],
    [
      'as a later article under another title',
      dated(article(1, 'Ten tips for essays'), '2018-03-01'),
      { title: 'Harbour dues go up', accessDate: Date.parse('2012-01-03') },
    ],
    ['as terms to accept', `<title>Guest network</title>${paragraphs(4, 9)}<button>Accept</button>`, {}],
    ['as bytes that were never decoded', gzipSync(article(1)), {}],
  ])('%s', async (_, body, citation) => {
    expect(await ask(body, citation)).toMatchObject({ isWork: false });
  });
});

describe("a link's verdict for a citation", () => {
  async function judge(answer: Site, path: string, title?: string) {
    const { url, forPerson } = await setUp(answer);
    const { found, page } = await forPerson.check(url + path);
    const seen = page ? (await observe(url + path, page, THEN, found)).observation : found!;
    return verdictFor(seen, title ? [title] : []);
  }
  const casino: Site = () => [200, pages.CASINO];

  it.each([
    ['/', 'The war between the states'],
    ['/tibet/diabetes', 'Alphabet of better habits'],
    ['/tibettrust/4711', undefined],
  ])('is usurped for a casino at %s, cited as %s', async (path, title) => {
    expect(await judge(casino, path, title)).toMatchObject({ verdict: 'dead', usurped: true });
  });

  it.each([
    ['/', undefined],
    ['/', 'Lucky Star Casino'],
    ['/poker/4711', 'Terms for new players'],
  ])('is not dead for what may be a real casino at %s, cited as %s', async (path, title) => {
    expect((await judge(casino, path, title)).verdict).not.toBe('dead');
  });

  it('is usurped for a 404 on a host whose home page is a casino, unless a casino was cited', async () => {
    const host = site({ '/': [200, pages.CASINO] });
    expect(await judge(host, '/news/4711')).toMatchObject({ verdict: 'dead', usurped: true });
    expect((await judge(host, '/news/4711', 'Our poker room')).cause).toBe('not-found');
  });

  it('follows its own title through a redirect to the home page', async () => {
    const host = site({ '/': [200, article(1, 'The old mill project')] }, redirect('/'));
    expect((await judge(host, '/p/4711', 'The Old Mill Project')).cause).toBe('moved');
    expect((await judge(host, '/p/4711', 'Homepage')).cause).toBe('redirect-home');
    expect((await judge(host, '/p/4711', 'Floods - The Old Mill Project')).cause).toBe('redirect-home');
  });

  it.each(pages.SHORT_WORKS)('is not dead for a short work in the words of an error (%#)', async (body) => {
    expect((await judge(workingSite({ '/s/4711': [200, body] }), '/s/4711')).verdict).not.toBe('dead');
  });

  it("is alive for a register's entry that says it was removed", async () => {
    const host = workingSite({ '/e/4711': [200, pages.REGISTER_ENTRY] });
    expect((await judge(host, '/e/4711', 'Old Mill, Weir Lane')).verdict).toBe('alive');
  });
});
