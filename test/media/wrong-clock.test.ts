import { afterEach, beforeEach, expect, it } from 'vitest';
import { DAY, HOUR } from '../../lib/core/time.ts';
import { startWorld, videoId, type World, watchUrl } from './world.ts';

let world: World;
beforeEach(async () => {
  world = await startWorld();
  world.wiki.store.comments = [];
  await world.wiki.edit('Film', 'A film.');
  await world.discover();
});
afterEach(() => world.close());

async function runYearAhead(meanwhile = () => {}) {
  world.clock.advance(365 * DAY);
  meanwhile();
  await world.discover();
  world.clock.advance(HOUR - 365 * DAY);
}

async function isTaken(n: number) {
  await world.discover();
  return (await world.context.jobs.get(`media:youtube-${videoId(n)}`)) !== undefined;
}

it('reads comments again after one that was dated a year ahead', async () => {
  const { store } = world.wiki;
  const comment = (n: number) =>
    void store.comments!.push({ page: store.page('Film')!, text: watchUrl(n), time: world.clock.now() });
  await runYearAhead(() => comment(1));
  comment(2);
  expect(await isTaken(2)).toBe(true);
});

it('does not sit out a rest that began a year ahead', async () => {
  await runYearAhead();
  const creationDate = { epochSecond: world.clock.now() / 1000 };
  const _embedded = { thread: [{ containerType: 'FORUM' }] };
  world.wiki.store.posts = [{ id: '1', threadId: '2', forumId: '3', creationDate, _embedded, rawContent: watchUrl(1) }];
  expect(await isTaken(1)).toBe(true);
});
