import { expect, it } from 'vitest';
import type { WebPage } from '../../lib/web/page.ts';
import { fingerprintOf } from '../../lib/web/verdict/fingerprint.ts';
import { observe } from '../../lib/web/work/observation.ts';
import { describedArticle } from '../stand-ins/web-pages.ts';

const LINK = 'https://courier.example/news/4711';
const NOW = Date.parse('2020-11-06');
const body = describedArticle('Council sells the old mill', 'The Courier', '2019-03-04', 1);
const pageOf = (html: string, rest: Partial<WebPage> = {}): WebPage => ({
  url: LINK,
  status: 200,
  headers: { 'content-type': 'text/html' },
  bytes: Buffer.from(html),
  truncated: false,
  ...rest,
});

async function analyse(page: WebPage, seenAt: number) {
  return { ...(await observe(LINK, page, seenAt)), fingerprint: fingerprintOf(page) };
}

it.each<[string, Partial<WebPage>, string]>([
  ['is identical', {}, '2020-01-01'],
  ['was made on the day that the page names', {}, '2019-03-04'],
  ['was made before that day', {}, '2018-01-01'],
  ['ends at another address', { url: 'https://courier.example/' }, '2020-01-01'],
  ['is cut short', { truncated: true }, '2020-01-01'],
  ['has another content type', { headers: { 'content-type': 'text/plain' } }, '2020-01-01'],
  ['has the header of a challenge', { headers: { 'content-type': 'text/html', 'cf-mitigated': 'x' } }, '2020-01-01'],
])('reads a snapshot the same after a check of the same bytes, when it %s', async (name, rest, day) => {
  const html = `${body}<!-- ${name} -->`;
  const alone = await analyse(pageOf(html, rest), Date.parse(day));
  await observe(LINK, pageOf(html), NOW, { signals: ['sibling-differs'], status: 200 });
  expect(await analyse(pageOf(html, rest), Date.parse(day))).toEqual(alone);
});
