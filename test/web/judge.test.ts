import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseLink } from '../../lib/core/url.ts';
import { nonexistentSibling, redirectKindOf } from '../../lib/web/verdict/address.ts';
import { fetchResultOf } from '../../lib/web/verdict/fetch-result.ts';
import { fingerprintOf, resembles } from '../../lib/web/verdict/fingerprint.ts';
import { evidenceOf } from '../../lib/web/verdict/page-signals.ts';
import { applyRules } from '../../lib/web/verdict/rules.ts';
import * as pages from '../stand-ins/web-pages.ts';
import { seededRandom } from '../support/context.ts';

const LINK = 'https://courier.example/2014/05/old-mill-to-be-sold';
const page = (body: string | Buffer, more = {}) => ({
  url: LINK,
  status: 200,
  headers: { 'content-type': 'text/html' },
  bytes: Buffer.from(body),
  truncated: false,
  ...more,
});

const judgePage = (link: string, seen: ReturnType<typeof page>) =>
  applyRules(evidenceOf(fetchResultOf(new URL(link), seen)));

describe('judging a page with no probes', () => {
  it('rejects error pages, parking pages, access barriers and a redirect to the home page', () => {
    for (const body of pages.ERROR_PAGES) expect(judgePage(LINK, page(body)).verdict, body).not.toBe('alive');
    for (const body of pages.PARKED_PAGES) expect(judgePage(LINK, page(body)).verdict, body).not.toBe('alive');
    expect(judgePage(LINK, page(pages.WALL_PAGES[0]!)).cause).toBe('challenge');
    expect(judgePage(LINK, page(pages.HOME, { url: 'https://courier.example/' })).cause).toBe('redirect-home');
  });

  it("sees a redirect to an error page, whatever the host's name", () => {
    const seen = page(pages.article(1), { url: 'https://club404.example/404.html' });
    expect(judgePage('https://club404.example/news/4711', seen).cause).toBe('redirect-error');
  });

  it('reads other encodings', () => {
    const french = '<meta charset="iso-8859-1"><title>Page non trouvée</title>';
    expect(judgePage(LINK, page(Buffer.from(french, 'latin1'))).verdict).toBe('dead');
    expect(judgePage(LINK, page(Buffer.from(`\ufeff${pages.NOT_FOUND}`, 'utf16le'))).verdict).toBe('dead');
  });

  it('never calls an article dead for the markup that follows it', () => {
    const piece = fc.constantFrom(
      '<',
      '>',
      '<!--',
      '<script>',
      '</div>',
      '<nav>',
      '="',
      '<a ',
      '\0',
      '&#',
      '<h1>',
      'x ',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
        expect(() => judgePage(LINK, page(pieces.join('')))).not.toThrow();
        expect(judgePage(LINK, page(pages.article(1) + pieces.join(''))).verdict).toBe('alive');
      }),
    );
  });
});

describe('addresses', () => {
  it.each([
    ['/?campaign=spring24', '/', 'same'],
    ['/old-mill-sold?cmp=ab12345', '/old-mill-sold', 'same'],
    ['/old-mill-sold/amp', '/old-mill-sold/', 'same'],
    ['/view.php?id=4711', '/news/4711-mill', 'kept'],
    ['/2014/05/old-mill-sold', '/2014/05/', 'parent'],
    ['/news/4711', '/en-gb/index.html', 'home'],
    ['/news/4711', '/category/trade', 'section'],
    ['/node/4711', '/news/elections', 'elsewhere'],
  ])('%s to %s is %s', (from, to, move) => {
    expect(redirectKindOf(new URL(from, LINK), new URL(to, LINK))).toBe(move);
  });

  it('makes up a sibling without any identifier of the link', () => {
    const sibling = nonexistentSibling(new URL('https://courier.example/news/4711/mill.html?id=88'), seededRandom(1));
    expect(sibling.href).toMatch(/^https:\/\/courier\.example\/news\/9\d{8}\/[a-z]{12}\.html\?id=9\d{8}$/);
  });

  it('decodes a wholly encoded address once', () => {
    expect(parseLink('http%3A%2F%2Fcourier.example%2Fa%2520b')?.href).toBe('http://courier.example/a%20b');
  });
});

describe('fingerprints', () => {
  const story = (body: string, headline = 'Mill sold') =>
    fingerprintOf(
      page(pages.sitePage(`${headline} | The Courier`, `<h1>${headline}</h1>${body}${pages.paragraphs(50, 1)}`)),
    );
  const text = pages.paragraphs(1, 6);

  it('matches the same article among other adverts and comments, or cut short', () => {
    expect(resembles(story(text), story(pages.paragraphs(2, 1) + text + pages.paragraphs(3, 20)))).toBe(true);
    const cut = page(pages.article(1).slice(0, 1500), { truncated: true });
    expect(resembles(fingerprintOf(cut), fingerprintOf(page(pages.article(1))))).toBe(true);
  });

  it('tells it from another article, a rewrite and a teaser', () => {
    expect(resembles(story(text), story(pages.paragraphs(2, 6), 'Bridge closed'))).toBe(false);
    expect(resembles(story(text), story(pages.paragraphs(2, 6)))).toBe(false);
    expect(resembles(story(pages.paragraphs(1, 20)), story(pages.paragraphs(1, 1)))).toBe(false);
  });

  it('compares files by their start, and stays small', () => {
    const start = fingerprintOf(page(pages.PDF.subarray(0, 5000), { truncated: true }));
    expect(resembles(start, fingerprintOf(page(pages.PDF)))).toBe(true);
    expect(resembles(start, fingerprintOf(page('%PDF-1.4 another')))).toBe(false);
    expect(JSON.stringify(story(pages.paragraphs(1, 90), pages.paragraphs(2, 1))).length).toBeLessThan(250);
  });
});
