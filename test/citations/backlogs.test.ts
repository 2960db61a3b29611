import { expect, it } from 'vitest';
import { LINKS_PER_JOB } from '../../lib/citations/page-links.ts';
import { HOUR } from '../../lib/core/time.ts';
import { behindOneHost, editsByDay } from './backlogs.ts';
import { cite, startWorld } from './world.ts';

it('writes no more for a check as the backlog at its host grows, and holds up no other host', async () => {
  const [short, long] = [await behindOneHost(100), await behindOneHost(1000)];
  expect([short.edited, long.edited]).toEqual([100, 1000]);
  expect(long.bytesPerCheck).toBeLessThan(1.25 * short.bytesPerCheck);
  expect(long.secondsPerCheck).toBeLessThan(1.25);
  expect(long.otherHostWaitedSeconds).toBeLessThan(10);
  expect(long.bytesOnDiskOnceExpired).toBeLessThan(long.bytesOnDisk / 4);
}, 120_000);

it('edits at its full pace under a backlog of weeks, whose checks have gone stale', async () => {
  const { edits, checks } = await editsByDay(16, 4);
  // One turn is lost when the whole backlog goes stale at once.
  expect(edits).toEqual(Array(16).fill(4).with(2, 3));
  expect(checks).toBeLessThan(3 * 18 * 4);
}, 120_000);

it('archives every link of a page that has more than one job holds', async () => {
  const world = await startWorld({ wait: 0, pageGap: 0 }, { wayback: { playbackPerMinute: 6e6 } }, { limits: false });
  const urls = Array.from({ length: 2 * LINKS_PER_JOB + 1 }, (_, at) => world.publish(`/story/${at}`));
  for (const url of urls) world.wayback.add(url, world.clock.now() - HOUR, world.pages[new URL(url).pathname]![1]!);
  await world.wiki.edit('List', urls.map((url) => cite(url)).join('\n'));
  await world.watch();
  expect((await world.wiki.text('List'))!.match(/archive-url/g)).toHaveLength(urls.length);
  expect((await world.botEdits('List')).length).toBeLessThanOrEqual(3);
  await world.close();
}, 120_000);

it('checks an address once, however its citations spell it', async () => {
  const world = await startWorld({ wait: 0 });
  const url = world.publish('/report');
  const spellings = [url, `${url}#costs`, url.replace('http', 'HTTP')];
  for (const [at, spelling] of spellings.entries()) await world.wiki.edit(`Page ${at}`, cite(spelling));
  await world.watch();
  expect([world.outcomes('edited').length, world.wayback.submissions.length]).toEqual([3, 1]);
  // The archive's own visit is the other.
  expect(world.web.requests.filter((path) => path === '/report')).toHaveLength(2);
  await world.close();
});
