import { afterEach, describe, expect, it } from 'vitest';
import { missingRechecksTask } from '../../lib/citations/early-data.ts';
import { amendEdit, editsSince, recordEdit } from '../../lib/citations/edit-records.ts';
import { holdName } from '../../lib/citations/holds.ts';
import { linkId, linkIdentity, linkKind } from '../../lib/citations/kinds.ts';
import { DAY, HOUR } from '../../lib/core/time.ts';
import type { Change } from '../../lib/wikitext/fixes.ts';
import { article } from '../stand-ins/web-pages.ts';
import { START } from '../support/simulated-clock.ts';
import { cite, startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
afterEach(() => world.close());

const refTo = (page: string) => ({ wiki: 'test', pageId: world.wiki.store.page(page)!.id, page });

describe('a request that does not name its mode', () => {
  it.each([
    ['Talk:A', { step: 'validate' }, 0],
    ['Talk:A', { step: 'check' }, 0],
    ['Talk:A', { hold: holdName('test', 'keys') }, 0],
    ['A', { hold: holdName('test', 'preview') }, 0],
    ['A', { step: 'validate' }, 1],
  ] as const)('on %s, stored as %j, makes %i edits', async (title, options, edits) => {
    world = await startWorld({}, { dead: { checks: 1 } });
    const url = world.lost('/gone');
    await world.wiki.edit(title, cite(url));
    world.clock.advance(DAY);
    const data = { ...refTo(title), url, origin: 'request' as const, askedAt: START, cited: { readings: [{}] } };
    await world.open().jobs.enqueue(linkKind, linkIdentity(data, url), data, options);
    for (let step = 0; step < 3; step++) await world.after(3 * DAY);
    expect(await world.botEdits(title)).toHaveLength(edits);
  });
});

it('judges the captures of a link that was stored with one title by that title', async () => {
  world = await startWorld({ wait: 0 }, { dead: { checks: 1 } });
  const url = `${world.web.url}/a/4711`;
  world.wayback.add(url, START - 99 * DAY, article(1, 'Ferry fares rise'));
  world.wayback.add(url, START - DAY, article(2, 'Essays written overnight'));
  await world.wiki.edit('A', `<ref>{{cite web |url=${url} |title=Ferry fares rise}}</ref>`);
  world.clock.advance(DAY);
  const cited = { readings: [{}], title: 'Ferry fares rise' };
  const data = { ...refTo('A'), url, origin: 'edit' as const, addedAt: START, cited };
  await world.open().jobs.enqueue(linkKind, linkIdentity(data, url), data, { step: 'check' });
  for (let step = 0; step < 3; step++) await world.after(HOUR);
  expect(await world.wiki.text('A')).toContain('/web/202611');
});

describe('rescues that were stored with no recheck', () => {
  it('are revived when their links return, and those with no status are then let go', async () => {
    world = await startWorld({ wait: 0 }, { dead: { checks: 1 } });
    const [cited, bare] = [world.lost('/cited', START - DAY), world.lost('/bare', START - DAY)];
    await world.wiki.edit('A', `${cite(cited)}<ref>[${bare} Harbour report]</ref>`);
    await world.watch();
    for await (const edit of editsSince(world.table, 'test', 0)) {
      const changes = edit.changes.map(({ revivable: _, ...change }) => change);
      await amendEdit(world.table, edit, () => ({ ...edit, changes }));
    }
    const { jobs } = world.open();
    await jobs.steer(linkKind, linkId(refTo('A'), cited), () => ({ end: 'done' }));
    expect(await world.wiki.text('A')).toContain('url-status=dead');
    world.publish('/cited');
    await world.after(31 * DAY);
    expect(await world.wiki.text('A')).toContain('url-status=live');
    await world.after(31 * DAY);
    expect(await jobs.get(linkId(refTo('A'), bare))).toMatchObject({ state: 'done' });
  });

  it('get theirs over a month, once, and after an interruption', async () => {
    world = await startWorld();
    const context = world.open();
    const url = 'https://example.org/a';
    const changes = [{ url, actions: ['rescued'] } as Change];
    const pages = Array.from({ length: 150 }, (_, pageId) => ({ wiki: 'test', pageId, page: `P${pageId}` }));
    for (const page of pages) {
      const at = START - 100 * DAY + page.pageId * HOUR;
      await recordEdit(world.table, { ...page, revisionId: page.pageId, at, summary: '', changes });
    }
    const stop = new AbortController();
    let started = 0;
    const random = () => {
      if (++started === 40) stop.abort();
      return context.random();
    };
    const runTask = (signal = new AbortController().signal) =>
      missingRechecksTask({ ...context, random }, 'test').run(signal);
    await runTask(stop.signal);
    expect(started).toBe(40);
    await runTask();
    await runTask();
    expect(started).toBe(150);
    const jobs = await Promise.all(pages.map((page) => context.jobs.get(linkId(page, url))));
    const days = new Set(jobs.map((job) => Math.floor((job!.dueAt - START) / DAY)));
    expect([Math.min(...days), Math.max(...days), days.size > 25]).toEqual([0, 29, true]);
  });
});
