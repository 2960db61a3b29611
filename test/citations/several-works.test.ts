import { afterEach, describe, expect, it } from 'vitest';
import { DAY } from '../../lib/core/time.ts';
import { workKey } from '../../lib/wikitext/edit/fixes.ts';
import { article, describedArticle, PDF } from '../stand-ins/web-pages.ts';
import { START } from '../support/simulated-clock.ts';
import { startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
afterEach(() => world.close());

const PATH = '/results';
const OLD = 'Election results 2016';
const NEW = 'Election results 2020';
const NEW_PAGE = describedArticle(NEW, 'The Courier', '2020-11-04', 2020);

async function start() {
  world = await startWorld({ wait: 0 }, { dead: { checks: 1 } });
  return world.web.url + PATH;
}

const ref = (title: string, more = '') => `<ref>{{cite web |url=${world.web.url}${PATH} |title=${title}${more}}}</ref>`;
const lines = async () => (await world.wiki.text('A'))!.split('\n');
const has = (text: string) => expect.stringContaining(text);

async function write(...refs: string[]) {
  await world.wiki.edit('A', refs.join('\n'));
  await pass(0, 1);
}

async function pass(...days: number[]) {
  for (const each of days) await world.after(each * DAY);
}

describe('one address that is cited for two works', () => {
  it('gives each its own capture, and revives only the one that returns', async () => {
    const url = await start();
    world.wayback.add(url, Date.UTC(2016, 10, 9), article(2016, OLD));
    world.wayback.add(url, Date.UTC(2020, 10, 9), NEW_PAGE);
    await write(ref(OLD), ref(NEW));
    expect(await lines()).toEqual([has('/web/2016'), has('/web/2020')]);
    world.pages[PATH] = [200, NEW_PAGE];
    await pass(31);
    expect(await lines()).toEqual([has('url-status=dead'), has('url-status=live')]);
  });

  it('loses our tag on the one that returns, while the other stays rescued and is still rechecked', async () => {
    const url = await start();
    world.wayback.add(url, Date.UTC(2016, 10, 9), article(2016, OLD));
    await write(ref(OLD), ref(NEW));
    expect(await lines()).toEqual([has('url-status=dead'), has('Dead link')]);
    world.pages[PATH] = [200, NEW_PAGE];
    await pass(31, 1);
    expect(await lines()).toEqual([has('url-status=dead'), ref(NEW)]);
    world.pages[PATH] = [200, article(2016, OLD)];
    await pass(91);
    expect((await lines())[0]).toContain('url-status=live');
  });

  it('writes nothing of the one into a citation of the other that has an archive', async () => {
    const url = await start();
    world.pages[PATH] = [200, NEW_PAGE];
    const archived = ref(
      OLD,
      ` |archive-url=https://web.archive.org/web/20161109000000/${url} |archive-date=2016-11-09`,
    );
    await write(archived, ref(NEW));
    expect(await lines()).toEqual([archived, has('website=The Courier')]);
  });

  it('gives a new capture to the work that it shows, though the other stands first', async () => {
    await start();
    world.pages[PATH] = [200, NEW_PAGE];
    await write(ref(OLD), ref(NEW));
    expect(await lines()).toEqual([ref(OLD), has('url-status=live')]);
  });

  it("is not dead for today's story because yesterday's has been replaced", async () => {
    const url = await start();
    const page = (title: string, seed: number) => describedArticle(title, 'BBC', '2027-02-28', seed);
    world.wayback.add(url, START - DAY, page('Ferry fares rise again', 1));
    world.pages[PATH] = [200, page('Otters seen upstream', 2)];
    await write(ref('Ferry fares rise again'), ref('Otters seen upstream'));
    expect(await lines()).toEqual([has('/web/20270228'), expect.stringMatching(/web\/20270301.*url-status=live/)]);
  });
});

it('plans again when the title changes while the capture waits', async () => {
  await start();
  world.pages[PATH] = [200, NEW_PAGE];
  world.wayback.refuseNext('too-many-daily-captures-host');
  await world.wiki.edit('A', ref(NEW));
  await world.watch();
  await write(ref(OLD));
  await pass(1);
  expect(await lines()).toEqual([ref(OLD)]);
});

it('takes our tag back after a person has cited the link again, and then archives both', async () => {
  await start();
  await write(ref(NEW));
  world.pages[PATH] = [200, NEW_PAGE];
  await write(...(await lines()), ref(NEW, ' |access-date=2027-03-02'));
  await pass(31, 1);
  expect(await lines()).toEqual([has('url-status=live}}</ref>'), has('url-status=live}}</ref>')]);
});

it('judges a use with no title by the citation that has one', async () => {
  await start();
  world.pages[PATH] = [200, describedArticle('Custom essays overnight', 'EssayKing', '2018-03-01', 2)];
  await write(ref(''), ref('Ferry fares rise again', ' |access-date=2012-01-03'));
  expect(await world.botEdits('A')).toEqual([]);
});

it.each([
  ['Poll 2016', 'Poll 2020'],
  ['Memoirs, part 1', 'Memoirs, part 2'],
  ['The P38 engine', 'The P51 engine'],
])('takes "%s" and "%s" for two works', (one, other) => {
  expect(workKey({ title: one })).not.toBe(workKey({ title: other }));
});

it('rescues every cited page of one report', async () => {
  const url = await start();
  world.wayback.add(url, START - DAY, PDF, { headers: { 'content-type': 'application/pdf' } });
  await write(...Array.from({ length: 40 }, (_, at) => `<ref>[${url} Annual report, p. ${at + 1}]</ref>`));
  expect(await lines()).toEqual(Array(40).fill(has('web.archive.org')));
});
