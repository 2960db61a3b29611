import { load } from 'cheerio';
import { request } from 'undici';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { DAY } from '../../lib/core/time.ts';
import { logKeeper, publishesDespiteTheBlacklist, SPAM } from '../reports/wiki-log-scenario.ts';
import { startMediaWiki } from '../support/mediawiki.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';

let wiki: Awaited<ReturnType<typeof startMediaWiki>>;

beforeAll(async () => {
  const settings = "$wgSpamRegex = ['/casino\\.example/i']; $wgMaxArticleSize = 30;";
  wiki = await startMediaWiki({ templates: 'none', settings });
});
afterAll(() => wiki.close());

it("writes logs that MediaWiki shows as a table, with strangers' text as text", async () => {
  const page = await publishesDespiteTheBlacklist(wiki, new SimulatedClock(Date.now()));
  const query = { action: 'parse', page, format: 'json', formatversion: 2 };
  const { parse }: any = await (await request(wiki.api, { query })).body.json();
  expect([parse.externallinks, parse.templates]).toEqual([[], []]);
  expect(parse.categories.map(({ category }: any) => category)).not.toContain('X');
  expect(parse.links.map(({ title }: any) => title)).toContain('Casino.example');
  const $ = load(parse.text);
  expect(
    $('tr')
      .map((_, row) => $(row).children().length)
      .get(),
  ).toEqual([5, 5, 5]);
  expect($('td').eq(2).text()).toBe(SPAM);
});

it('halves a log until a wiki with a lower limit takes it', async () => {
  const { context, record, work, title } = logKeeper(wiki, new SimulatedClock(Date.now() + 2 * DAY));
  const log = title();
  for (let count = 0; count < 100; count++) await record({ reason: 'ü'.repeat(300) });
  await work();
  await context.http.close();
  const text = (await wiki.text(log)) ?? '';
  expect(text).toContain(`${100 - text.match(/\|\| skipped \|\|/g)!.length} later events did not fit`);
  expect([(await wiki.history(log)).length, context.reporter.warnings]).toEqual([1, []]);
});
