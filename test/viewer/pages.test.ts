import { load } from 'cheerio';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { isoDay, MINUTE } from '../../lib/core/time.ts';
import { mediaKind } from '../../lib/media/kinds.ts';
import { itemName } from '../../lib/media/links/media-link.ts';
import { recognise } from '../../lib/media/links/recognise.ts';
import { updateLogs } from '../../lib/reports/roll-up.ts';
import { onWiki } from '../../lib/viewer/addresses.ts';
import { createViewer } from '../../lib/viewer/app.ts';
import { PAGES } from '../../lib/viewer/routes.ts';
import { recordEvent, testContext } from '../support/context.ts';
import { HOSTILE, ITEM_ID, JPEG, stockItem, stockLink, stockLists, TOUR, urlOf, WIKIS } from './stock.ts';

function open(settings: object = { wikis: WIKIS }) {
  const context = testContext(settings);
  const app = createViewer(context, { isPublic: false });
  const get = async (path: string, init?: RequestInit) => app.request(path, init);
  return {
    context,
    get,
    page: async (path: string) => load(await (await get(path)).text()),
    json: async (path: string): Promise<any> => (await get(path, { headers: { accept: 'application/json' } })).json(),
    leadsTo: async (query: string) =>
      (await get(`/search?${new URLSearchParams({ q: query })}`)).headers.get('location'),
  };
}

const { context, get, page, json, leadsTo } = open();
const HOSTILE_URL = `https://evil.example/${HOSTILE}`;
const linkTo = (url: string) => `/link?${new URLSearchParams({ url })}`;

beforeAll(async () => {
  for (let number = 0; number < 12; number++) await stockLink(context, number);
  await stockLink(context, 11, urlOf(5000));
  await stockLink(context, 20, HOSTILE_URL, HOSTILE);
  await stockLink(context, 25, 'javascript:alert(4)', 'Ünï cödé');
  await stockLists(context, 0, HOSTILE);
  await stockLists(context, 1, 'Old harbour');
  await stockItem(context, HOSTILE);
  await updateLogs(context);
});

describe('every page', () => {
  it('is on the tour', () => {
    const toured = TOUR.map((path) => path.split('?')[0]?.replace(ITEM_ID, ':id'));
    expect(new Set(toured)).toEqual(new Set(PAGES.map(({ path }) => path)));
  });

  it("keeps strangers' text as text, and links to nothing that is missing", async () => {
    const paths = new Set([...TOUR, `/search?q=${encodeURIComponent(`x${HOSTILE}`)}`]);
    let hostile = 0;
    for (const path of paths) {
      const response = await get(path);
      expect([path, response.status]).toEqual([path, 200]);
      expect(response.headers.get('content-security-policy')).toContain("default-src 'none'");
      if (!response.headers.get('content-type')?.startsWith('text/html')) continue;
      const $ = load(await response.text());
      expect([path, $('script, [onerror], [style], [src]:not([src^="/"])').length, $('h1').length]).toEqual([
        path,
        0,
        1,
      ]);
      expect($('main').text()).not.toMatch(/undefined|NaN|\[object/);
      if ($('main').text().includes(HOSTILE)) hostile++;
      for (const { attribs } of $('a').toArray()) {
        const href = attribs.href ?? '';
        expect(href).toMatch(/^(https:\/\/|\/|#main$)/);
        // The log has a link to the day before, for ever. The lists' stock cites links that have no history.
        if (href.startsWith('/') && !/day=2027-02|vimeo|title=Old|%2Fatlas%2F2/.test(href)) paths.add(href);
      }
    }
    expect(hostile).toBeGreaterThan(10);
  });

  it.each(TOUR)('is JSON by suffix and by Accept: %s', async (path) => {
    const suffixed = await get(path.replace(/^\/$/, '/index').replace(/\?|$/, '.json$&'));
    expect(await suffixed.json()).toEqual({ ...(await json(path)), status: 200 });
  });

  it('says what to do when there is nothing yet', async () => {
    const blank = open({});
    for (const path of TOUR.filter((each) => !/^\/(page|link|job|item|docs)/.test(each))) {
      expect([path, (await blank.page(path))('.empty p').length > 0]).toEqual([path, true]);
    }
    expect(blank.context.reporter.warnings).toEqual([]);
  });

  it('answers odd input with a reason, never with an error of its own', async () => {
    expect(await json('/log?day=2027-02-30')).toEqual({
      status: 400,
      message: '"day" must be a date such as 2027-01-31.',
    });
    expect((await get('/', { method: 'POST' })).status).toBe(405);
    const names = fc.constantFrom(
      'q',
      'url',
      'id',
      'day',
      'wiki',
      'title',
      'name',
      'part',
      'last',
      'before',
      'from',
      'list',
      'run',
    );
    const paths = fc.constantFrom(...PAGES.map(({ path }) => path), '/sites/report', '/trial.txt');
    const values = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.webUrl(),
      fc.constantFrom('test', 'a.b/wiki/%E0', 'x'.repeat(5000)),
    );
    await fc.assert(
      fc.asyncProperty(paths, fc.dictionary(names, values), async (path, query) => {
        expect((await get(`${path}?${new URLSearchParams(query)}`)).status).toBeLessThan(500);
      }),
      { numRuns: 300 },
    );
  });
});

describe('search', () => {
  it('goes straight to the one thing that is meant', async () => {
    expect(await leadsTo(` ${urlOf(3)} `)).toBe(linkTo(urlOf(3)));
    expect(await leadsTo('http://news3.example.org/story/3')).toBe(linkTo(urlOf(3)));
    expect(await leadsTo('WWW.News3.example.org')).toBe('/host?name=news3.example.org');
    expect(await leadsTo('harbour_1')).toBe('/page?wiki=test&title=Harbour+1');
    expect(await leadsTo('https://wiki.example.org/wiki/%C3%9Cn%C3%AF_c%C3%B6d%C3%A9')).toContain(
      '/page?wiki=test&title=%C3%9C',
    );
    expect(await leadsTo(ITEM_ID.toUpperCase())).toBe(`/item/${ITEM_ID}`);
  });

  it('finds a video by any of its addresses', async () => {
    const fresh = open();
    await stockLink(fresh.context, 0, 'https://www.youtube.com/watch?v=abcdefghijk');
    const address = await fresh.leadsTo('https://youtu.be/abcdefghijk?t=5');
    expect((await fresh.json(address!)).subject).toBe('https://www.youtube.com/watch?v=abcdefghijk');
  });

  it('joins the history of a cited video to that of its download', async () => {
    const fresh = open();
    await stockLink(fresh.context, 0, 'https://youtu.be/abcdefghijk');
    await stockLink(fresh.context, 1, 'https://www.youtube.com/watch?v=abcdefghijk');
    expect((await fresh.json(linkTo('https://youtu.be/abcdefghijk'))).outcomes).toHaveLength(2);
  });

  it('finds a video that still waits, even without a scheme', async () => {
    const fresh = open();
    const video = recognise('dai.ly/x3film')!;
    await fresh.context.jobs.enqueue(mediaKind, itemName(video), { ...video, item: itemName(video) } as any);
    expect((await fresh.json((await fresh.leadsTo('dai.ly/x3film'))!)).jobs).toMatchObject([{ kind: 'media' }]);
  });

  it('lists several pages, and explains when it has nothing', async () => {
    expect((await json('/search?q=harb')).pages.map((found: any) => found.page)).toEqual([
      'Harbour 0',
      'Harbour 1',
      'Harbour 2',
    ]);
    expect((await page('/search?q=https://unknown.example/'))('.empty').text()).toContain('when an edit adds it');
  });

  it('finds what happened a moment ago, and finds it once after the roll-up', async () => {
    const fresh = open();
    await stockLink(fresh.context, 0);
    await updateLogs(fresh.context);
    fresh.context.clock.advance(MINUTE);
    await stockLink(fresh.context, 1, `${urlOf(0)}0`);
    for (const _ of ['before', 'after']) {
      expect((await fresh.json('/page?wiki=test&title=Harbour+0')).links).toHaveLength(2);
      expect((await fresh.json('/host?name=news0.example.org')).links).toHaveLength(2);
      expect((await fresh.json('/log')).counts).toEqual({ dead: 1, alive: 1 });
      await updateLogs(fresh.context);
    }
  });
});

it("tells a link's history, with its evidence and what is still to come", async () => {
  const $ = await page(linkTo(urlOf(7)));
  expect($('.history .evidence').text()).toBe('It is dead');
  expect($('.card:contains("Still to come")').text()).toContain('page check, in 12 days');
});

it('marks only the new words of a pending edit', async () => {
  const diff = (await page('/pending'))('.diff').first();
  expect(diff.find('ins').text()).toBe(` |archive-url=https://web.archive.org/web/20270101000000/${urlOf(1)}`);
  expect(diff.find('pre').text().length).toBeLessThan(300);
});

it('gives the trial report as wikitext, and a feed for each wiki', async () => {
  expect(await (await get('/trial.txt')).text()).toContain('[[:Old harbour]] || [[Special:Diff/2|2]]');
  const feed = load(await (await get('/feed/test.atom')).text(), { xml: true });
  expect(
    feed('entry title')
      .map((_, title) => feed(title).text())
      .get(),
  ).toEqual(['Old harbour: Archived 1 link', `${HOSTILE}: Archived 1 link`]);
  expect((await get('/feed/nowhere.atom')).status).toBe(404);
});

it.each([
  ['https://en.wikipedia.org/wiki/Main_Page', 'https://en.wikipedia.org/wiki/AC/DC_%3F'],
  ['https://example.org/wiki/api.php', 'https://example.org/wiki/index.php?title=AC%2FDC+%3F'],
  ['https://lost.fandom.com', 'https://lost.fandom.com/index.php?title=AC%2FDC+%3F'],
])('links to the pages of %s', (url, expected) => {
  expect(onWiki(testContext({ wikis: [{ id: 'w', url }] }).config, 'w', 'AC/DC ?')).toBe(expected);
});

describe("mnbot's routes", () => {
  it('give an item and its results in its shape', async () => {
    const { status, item, results } = await json(`/item/${ITEM_ID}`);
    expect([status, item.status, item.item]).toEqual([200, 'done', 'https://app.example.org/atlas']);
    expect(results[0]).toContainEqual([`${ITEM_ID}_0_status_code`, ITEM_ID, 'status_code', 200, 0]);
    expect(await json('/item/nothing')).toEqual({ status: 404, message: 'There is no such item.' });
    expect((await json('/queue')).queue).toMatchObject([{ status: 'todo' }]);
  });

  it('give lists that end in EOF, pictures, and captures only as downloads', async () => {
    expect(await (await get(`/item/${ITEM_ID}/requisites`)).text()).toBe('https://app.example.org/atlas.js\nEOF');
    expect(Buffer.from(await (await get(`/screenshot/${ITEM_ID}_0_screenshot/full.jpg`)).arrayBuffer())).toEqual(JPEG);
    const warc = await get(`/item/${ITEM_ID}/download/warc`);
    expect(warc.headers.get('content-disposition')).toBe(`attachment; filename="citekeeper-${ITEM_ID}.warc.gz"`);
    expect([warc.headers.get('x-content-type-options'), await warc.text()]).toEqual(['nosniff', HOSTILE]);
  });
});

it("serves no media file, and shows the public no folder of the operator's", async () => {
  await context.blobs.put('media/vimeo-0/video.mp4', 'film');
  for (const path of [
    '/media/vimeo-0/video.mp4',
    '/logs/..%2Fmedia%2Fvimeo-0/000000001.jsonl',
    '/sites/report?run=../media',
  ]) {
    expect((await get(path)).status).toBeGreaterThanOrEqual(400);
  }
  const forAll = createViewer(context, { isPublic: true });
  for (const path of ['/media', '/media.json', '/sites', '/sites.json', '/sites/report?run=blog/1']) {
    const folders = new RegExp(`/home/operator|${context.config.dataDir}`);
    expect(await (await get(path)).text()).toMatch(folders);
    expect(await (await forAll.request(path)).text()).not.toMatch(folders);
  }
});

it('shows the public no path or private address in a reason, a job or a log file', async () => {
  const own = open();
  const { config, clock } = own.context;
  const about = { step: 'feed', name: 'failed', reason: `Report: ${config.dataDir}/files/a.md` };
  await recordEvent(own.context, { ...about, job: 'site:a', kind: 'site', url: '/home/operator/blog' });
  await stockLink(own.context, 0, urlOf(0), 'Harbour');
  await recordEvent(own.context, {
    ...about,
    job: 'page:test.0',
    kind: 'page',
    url: urlOf(0),
    details: { evidence: ['It leads to 10.1.2.3'] },
  });
  await updateLogs(own.context, { lag: 0 });
  const forAll = createViewer(own.context, { isPublic: true });
  const secrets = new RegExp(`/home/operator|${config.dataDir}|10\\.1\\.2\\.3`);
  for (const path of [
    '/',
    '/index.json',
    '/log.json',
    linkTo(urlOf(0)),
    `/logs/${isoDay(clock.now())}/000000001.jsonl`,
  ]) {
    expect(await (await own.get(path)).text()).toMatch(secrets);
    const text = await (await forAll.request(path)).text();
    expect(text).not.toMatch(secrets);
    expect(text).toContain('Report: [path]');
  }
});
