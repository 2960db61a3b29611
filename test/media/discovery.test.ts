import { afterEach, expect, it } from 'vitest';
import { HOUR, MINUTE } from '../../lib/core/time.ts';
import { startBackfill } from '../../lib/media/discovery/sweeps.ts';
import { mediaList } from '../../lib/media/lists.ts';
import { mediaNotices } from '../../lib/media/status.ts';
import { startWorld, videoId, type World, watchUrl } from './world.ts';

let world: World;
afterEach(() => world.close());

const jobOf = async (n: number) => (await world.context.jobs.get(`media:youtube-${videoId(n)}`))?.data;

function post(n: number, containerType: string, content: object) {
  const creationDate = { epochSecond: world.clock.now() / 1000 };
  const _embedded = { thread: [{ containerType }] };
  return { id: `44000000000000${n}`, threadId: '45', forumId: '177', creationDate, _embedded, ...content };
}

it('takes a video at once from any page, and ten spellings as one job', async () => {
  world = await startWorld();
  const id = videoId(1);
  await world.wiki.edit('User talk:Ann', `Found it: youtu.be/${id}! <youtube>${id}</youtube>`);
  await world.wiki.edit('Film', `{{#ev:youtube|${id}}} [https://m.youtube.com/watch?v=${id}&t=5 here]`);
  await world.work();
  expect(world.ytDlp.asked).toEqual([watchUrl(1)]);
  expect((await mediaList(world.context.table, 'preserved')).entries).toMatchObject([{ id, page: 'User talk:Ann' }]);
  expect(world.context.reporter.infos.join()).toContain(world.context.blobs.locate(`media/youtube-${id}`));
});

it('only lists in preview mode', async () => {
  world = await startWorld({ wiki: { mode: 'preview' } });
  await world.wiki.edit('Film', watchUrl(1));
  await world.work();
  expect(await world.listed()).toEqual({ [`youtube-${videoId(1)}`]: expect.stringContaining('preview mode') });
  expect([world.ytDlp.asked, await jobOf(1)]).toEqual([[], undefined]);
});

it('runs and says nothing where media is off', async () => {
  world = await startWorld({ wiki: { media: false } });
  await world.wiki.edit('Film', watchUrl(1));
  const { reporter } = world.context;
  await world.work();
  expect([await jobOf(1), world.ytDlp.asked, reporter.infos, reporter.alarms]).toEqual([undefined, [], [], []]);
});

it('fetches the whole of a comment that the log cut, and reads a burst to its end', async () => {
  world = await startWorld();
  const { store } = world.wiki;
  await world.wiki.edit('Film', 'A film.');
  store.comments = [];
  await world.discover();
  const comment = (text: string) => store.comments!.push({ page: store.page('Film')!, text, time: world.clock.now() });
  for (let n = 0; n < 620; n++) comment(n % 100 === 0 ? watchUrl(n) : 'Nice.');
  comment(`${'x'.repeat(473)} https://vimeo.com/123456789 ${watchUrl(1)}`);
  world.clock.advance(HOUR);
  await world.discover();
  for (const n of [0, 1, 100, 600]) expect(await jobOf(n)).toMatchObject({ page: 'Film' });
  expect(await world.context.jobs.get('media:vimeo-123456789')).toBeDefined();
  expect(await world.context.jobs.get('media:vimeo-12345')).toBeUndefined();

  const requests = world.wiki.record();
  await world.discover();
  expect(requests.filter(({ list, action }) => list === 'logevents' || action === 'commentlist')).toHaveLength(1);
});

it("reads Fandom's comments and discussions, however many are new", async () => {
  world = await startWorld();
  const linked = { content: [{ text: 'this', marks: [{ attrs: { href: watchUrl(1) } }] }] };
  world.wiki.store.posts = [
    post(1, 'ARTICLE_COMMENT', { rawContent: '', jsonModel: JSON.stringify(linked) }),
    ...Array.from({ length: 250 }, (_, n) => post(10 + n, 'WALL', { rawContent: 'Hello' })),
    post(2, 'FORUM', { rawContent: `see ${watchUrl(2)}` }),
    post(3, 'FORUM', { rawContent: watchUrl(3), creationDate: { epochSecond: 1e9 } }),
  ];
  await world.discover();
  expect([await jobOf(1), await jobOf(2), await jobOf(3)]).toMatchObject([
    { page: 'Article 177' },
    { page: 'Discussions, /f/p/45' },
    undefined,
  ]);
});

it('backfills old pages, comments and posts', async () => {
  world = await startWorld();
  const { store } = world.wiki;
  for (let n = 0; n < 120; n++) await world.wiki.edit(n % 2 ? `Talk:P${n}` : `P${n}`, `{{#ev:youtube|${videoId(n)}}}`);
  store.comments = [{ page: store.page('P0')!, text: watchUrl(120), time: world.clock.now() }];
  store.posts = [post(1, 'FORUM', { rawContent: watchUrl(121) })];
  world.clock.advance(100 * HOUR);
  await world.discover();
  expect(await jobOf(0)).toBeUndefined();
  await startBackfill(world.context, 'test');
  await world.discover();
  for (let n = 0; n < 122; n++) expect(await jobOf(n)).toBeDefined();
});

it('keeps jobs while no worker is up, and says so', async () => {
  world = await startWorld();
  const notices = () => mediaNotices(world.context, world.clock.now());
  await world.wiki.edit('Film', `${watchUrl(1)} ${watchUrl(2)}`);
  await world.discover();
  expect(await notices()).toEqual([]);
  world.clock.advance(5 * MINUTE);
  expect(await notices()).toEqual([expect.stringMatching(/^2 media jobs wait, and no worker/)]);
  world.clock.advance(1000 * HOUR);
  await world.work();
  expect([world.ytDlp.downloaded.length, await notices(), world.context.reporter.alarms]).toEqual([2, [], []]);
});
