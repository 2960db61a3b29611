import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { createContext } from '../../lib/app/context.ts';
import { DAY, HOUR } from '../../lib/core/time.ts';
import { Priority, triesOf } from '../../lib/jobs/job.ts';
import { readCopy } from '../../lib/media/copies.ts';
import { runProgram } from '../../lib/media/download/program.ts';
import { workRoot } from '../../lib/media/download/workspace.ts';
import { mediaList } from '../../lib/media/lists.ts';
import { mediaNotices } from '../../lib/media/status.ts';
import { hourlyTask } from '../../lib/media/upkeep.ts';
import { startWorld, videoId, type World, watchUrl } from './world.ts';

let world: World;
afterEach(async () => {
  vi.unstubAllEnvs();
  await world?.close();
  world = undefined!;
});

const item = (n: number) => `youtube-${videoId(n)}`;
const listing = async (n: number) => (await world.listed())[item(n)];
const stored = (key: string) => readFileSync(world.context.blobs.locate(key), 'utf8');
const PLAYLIST = `https://www.youtube.com/playlist?list=PL${'a'.repeat(32)}`;

async function workFor(days: number) {
  for (let day = 0; day < days; day++) {
    world.clock.advance(DAY);
    await world.work();
  }
}

it("stores a copy with checksums and without the downloader's traces, and uploads nothing by default", async () => {
  world = await startWorld();
  await world.ask(watchUrl(1));
  await world.work();
  const copy = (await readCopy(world.context.blobs, item(1)))!;
  expect(copy.files.at(-1)).toMatchObject({ name: `${videoId(1)}.mp4`, sha256: hash('sha256', `film ${videoId(1)}`) });
  expect(stored(`media/${item(1)}/${videoId(1)}.info.json`) + JSON.stringify(copy)).not.toMatch(/203\.0|secret/);
  expect(stored('reports/media/preserved.txt')).toContain(`"Title of ${videoId(1)}" [test: Page]`);
  expect([world.archive.puts, readdirSync(workRoot(world.context))]).toEqual([[], []]);
  await workFor(10);
  await world.ask(watchUrl(1));
  await world.work();
  expect(world.ytDlp.asked).toHaveLength(1);
});

it.each([
  [{ error: 'Video unavailable. This video has been removed by the uploader' }, /^failed: Unavailable/],
  [{ error: 'Private video. Sign in if you have been granted access' }, /^failed: Unavailable/],
  [{ error: 'Unable to download JSON metadata: HTTP Error 404: Not Found (caused by <x>)' }, /^failed: Unavailable/],
  [{ error: 'Video unavailable. The uploader has not made this video available in your country' }, /Access restricted/],
  [{ error: 'Sign in to confirm your age. Use --cookies' }, /^failed: Access restricted.*your age$/],
  [{ info: { live_status: 'is_live' } }, /^passed-over: Live/],
  [{ info: { filesize_approx: 5e6 } }, /^passed-over: At about 4.77MB/],
  [{ size: 2e6 }, /^passed-over: It is larger/],
])('gives %j its reason', async (script, reason) => {
  world = await startWorld({ media: { maxSize: '1MB' } });
  world.ytDlp.scripts.set(watchUrl(1), script);
  await world.ask(watchUrl(1));
  await world.work();
  expect(await listing(1)).toMatch(reason);
  expect(await world.context.fileQuota.used()).toBe(0);
});

it.each([
  { error: 'Sign in to confirm you’re not a bot' },
  { error: "Video unavailable. This content isn't available, try again later" },
  { downloadError: 'unable to download video data: HTTP Error 404: https://cdn.invalid/?ip=203.0.113.7' },
  { error: 'Unable to download webpage: Temporary failure in name resolution' },
  { error: "'NoneType' object has no attribute 'replace'" },
  { error: 'Unable to extract player; please report this issue' },
  { downloadError: 'unable to write data: [Errno 28] No space left on device' },
])('never takes %j for gone, and spends no tries on it', async (script) => {
  world = await startWorld();
  world.ytDlp.scripts.set(watchUrl(1), script);
  const id = await world.ask(watchUrl(1));
  await workFor(10);
  const job = await world.context.jobs.get(id);
  expect([await listing(1), triesOf(job!)]).toEqual([undefined, 0]);
  expect(JSON.stringify(job)).not.toContain('203.0');
  world.ytDlp.scripts.clear();
  await workFor(2);
  expect(await listing(1)).toMatch(/^preserved/);
});

it('rests the one site that blocks us', async () => {
  world = await startWorld();
  for (let n = 0; n < 10; n++) {
    world.ytDlp.scripts.set(watchUrl(n), { error: 'Sign in to confirm you’re not a bot' });
    await world.ask(watchUrl(n));
  }
  await world.ask('vimeo.com/123');
  await world.work();
  expect(world.ytDlp.asked.toSorted()).toEqual(['https://vimeo.com/123', expect.stringContaining('youtube.com')]);
  expect(await mediaNotices(world.context, world.clock.now())).toEqual([
    expect.stringContaining('is blocking this host'),
  ]);
});

const CONTROL = 'https://www.youtube.com/watch?v=jNQXAC9IVRw';

it.each([
  ["Video unavailable. This content isn't available.", /^failed: Unavailable/],
  ['This content isn’t available.', /^failed: Unavailable/],
  ['Video unavailable', /^failed: Unavailable/],
  ['Video unavailable. Playback on other websites has been disabled by the video owner', /^failed: Access restricted/],
  ['This video is DRM protected', /^failed: Access restricted/],
  ['The page needs to be reloaded', /^failed: .*needs to be reloaded/],
])('takes %j for a block until a control video works', async (error, reason) => {
  world = await startWorld();
  await world.ask(watchUrl(0));
  await world.work();
  for (const url of [CONTROL, ...[0, 1, 2].map(watchUrl)]) world.ytDlp.scripts.set(url, { error });
  for (const n of [1, 2]) await world.ask(watchUrl(n));
  await workFor(10);
  expect(Object.keys(await world.listed())).toEqual([item(0)]);
  expect(await mediaNotices(world.context, world.clock.now())).toContainEqual(
    expect.stringContaining('is blocking this host'),
  );
  for (const n of [0, 2]) world.ytDlp.scripts.delete(watchUrl(n));
  await workFor(10);
  expect([await listing(1), await listing(2)]).toEqual([reason, /^preserved/].map((r) => expect.stringMatching(r)));
});

it('uploads nothing under when-gone while a block hides the originals', async () => {
  world = await startWorld({ media: { upload: 'when-gone', recheck: '1d' } });
  await world.ask(watchUrl(1));
  await world.work();
  for (const url of [CONTROL, watchUrl(1)]) world.ytDlp.scripts.set(url, { error: 'Video unavailable' });
  await workFor(5);
  expect([world.archive.puts, await listing(1)]).toEqual([[], expect.stringMatching(/^preserved: A copy/)]);
});

it('waits with a vague refusal while the site has no control video', async () => {
  world = await startWorld();
  world.ytDlp.scripts.set('https://vimeo.com/1', { error: 'This video is unavailable' });
  await world.ask('vimeo.com/1');
  await workFor(2);
  expect(await world.listed()).toEqual({});
  await world.ask('vimeo.com/2');
  await workFor(2);
  expect((await world.listed())['vimeo-1']).toMatch(/^failed: Unavailable/);
});

it('parks jobs until yt-dlp is updated', async () => {
  world = await startWorld();
  world.ytDlp.scripts.set(watchUrl(1), { error: 'Requested format is not available' });
  await world.ask(watchUrl(1));
  await world.work();
  world.ytDlp.scripts.clear();
  await world.work();
  expect(await mediaNotices(world.context, world.clock.now())).toEqual([
    expect.stringContaining('yt-dlp to be updated'),
  ]);
  expect(world.context.reporter.alarms).toMatchObject([{ name: 'media-stuck' }]);
  world.ytDlp.version = '2027.03.01';
  await world.work();
  expect(await listing(1)).toMatch(/^preserved/);
});

it('lists a job that ran out of tries', async () => {
  world = await startWorld();
  world.ytDlp.scripts.set(watchUrl(1), { error: 'Something new' });
  await world.ask(watchUrl(1));
  await workFor(8);
  expect(await listing(1)).toMatch(/^failed.*Something new/);
});

it('lists a job whose workers kept dying', async () => {
  world = await startWorld();
  const id = await world.ask(watchUrl(1));
  const lease = { owner: 'elsewhere', token: 'lost', since: 0, until: 1 };
  await world.context.jobs.store.change(id, (job) => ({ ...job!, state: 'running', lease, retries: { error: 7 } }));
  await world.work();
  expect(await listing(1)).toMatch(/^failed.*The worker crashed/);
  expect(await world.context.jobs.get(id)).toMatchObject({ state: 'failed' });
});

it('moves a download that outlasts the short ones to the long-download queue', async () => {
  world = await startWorld({ shortWithin: 20 });
  world.ytDlp.scripts.set(watchUrl(1), { hangs: true });
  const id = await world.ask(watchUrl(1));
  await world.work();
  expect(await listing(1)).toMatch(/^preserved/);
  expect(await world.context.jobs.get(id)).toMatchObject({ pool: 'media-long', step: 'fetch-long' });
  expect(readdirSync(workRoot(world.context))).toEqual([]);
});

it('raises an alarm on a stack whose jobs no worker takes', async () => {
  world = await startWorld();
  await world.ask(watchUrl(1));
  world.clock.advance(7 * HOUR);
  vi.stubEnv('AWS_LAMBDA_FUNCTION_NAME', 'schedule');
  await hourlyTask(createContext({ ...world.context, runtime: {} })).run(new AbortController().signal);
  expect(world.context.reporter.alarms).toMatchObject([{ name: 'media-stuck' }]);
});

it('never lets long videos hold up a short one', async () => {
  world = await startWorld();
  for (let n = 0; n < 4; n++) {
    world.ytDlp.scripts.set(watchUrl(n), { info: { duration: 1500, filesize: 1000 }, takes: HOUR });
    await world.ask(watchUrl(n));
  }
  await world.ask(watchUrl(9));
  await world.work();
  expect([world.ytDlp.downloaded[0], world.ytDlp.downloaded.length]).toEqual([videoId(9), 5]);
});

it.each([
  [3, 60, /^preserved: Taken as 3 entries/],
  [51, 60, /^passed-over: It has more entries/],
  [10, 10_000, /^passed-over: At about 27.8 hours/],
  [10, 8000, /^passed-over: At about 23.84GB/],
])('judges a playlist of %i videos of %i seconds beforehand', async (length, duration, reason) => {
  world = await startWorld();
  const entries = Array.from({ length }, (_, n) => ({ url: watchUrl(n), duration }));
  world.ytDlp.scripts.set(PLAYLIST, { info: { entries: [{ entries }, null] } });
  world.archive.add(item(1), ['theirs.mkv']);
  await world.ask(PLAYLIST);
  await world.work();
  expect((await world.listed())[`youtube-playlist-PL${'a'.repeat(32)}`]).toMatch(reason);
  expect(world.ytDlp.downloaded.toSorted()).toEqual(length === 3 ? [0, 2].map(videoId) : []);
  if (length === 3) expect(await listing(1)).toMatch(/^already-held/);
});

it('measures a few entries of a list that gives no lengths', async () => {
  world = await startWorld();
  const entries = Array.from({ length: 30 }, (_, n) => ({ url: `https://vimeo.com/${n}` }));
  for (const { url } of entries) world.ytDlp.scripts.set(url, { info: { duration: 3600 } });
  world.ytDlp.scripts.set('https://vimeo.com/showcase/7', { info: { entries } });
  await world.ask('vimeo.com/showcase/7');
  await world.work();
  expect([await world.listed(), world.ytDlp.asked.length]).toEqual([
    { 'vimeo-playlist-7': expect.stringContaining('30 hours') },
    4,
  ]);
});

it("takes a track's name and its number as one item, described as tubeup would", async () => {
  world = await startWorld({ media: { upload: 'always' } });
  const info = {
    id: '42',
    extractor_key: 'Soundcloud',
    tags: ['a', 'é'.repeat(200)],
    upload_date: '20200102',
    description: '<b>\nx',
  };
  world.ytDlp.scripts.set('https://soundcloud.com/band/song', { info });
  await world.ask('soundcloud.com/band/song');
  await world.work();
  expect(await world.ask('m.soundcloud.com/Band/song')).toBe(await world.ask('api.soundcloud.com/tracks/42'));
  await world.work();
  expect([world.ytDlp.downloaded, await world.listed()]).toEqual([
    ['42'],
    { 'soundcloud-42': expect.stringContaining('same checksums') },
  ]);
  expect(world.archive.items.get('soundcloud-42')!.metadata).toMatchObject({
    collection: ['opensource_audio'],
    subject: ['Soundcloud;video;a;'],
    date: ['2020-01-02'],
    description: ['&lt;b&gt;<br>x'],
  });
});

it('uploads under when-gone only what has stayed gone', async () => {
  world = await startWorld({ media: { upload: 'when-gone', recheck: '2d' } });
  for (const n of [1, 2, 3]) await world.ask(watchUrl(n));
  await world.work();
  for (const n of [1, 2]) world.ytDlp.scripts.set(watchUrl(n), { error: 'Video unavailable' });
  world.ytDlp.scripts.set(watchUrl(3), { error: 'Sign in to confirm your age' });
  await workFor(2);
  expect(world.archive.puts).toEqual([]);
  world.ytDlp.scripts.delete(watchUrl(2));
  await workFor(4);
  expect([...world.archive.items.keys()]).toEqual([item(1)]);
});

it('forgets the failures of a recheck once one succeeds', async () => {
  world = await startWorld({ media: { upload: 'when-gone', recheck: '2d' } });
  const retries = async () => (await world.context.jobs.get(`media:${item(1)}`))?.retries?.transient;
  await world.ask(watchUrl(1));
  await world.work();
  world.ytDlp.scripts.set(watchUrl(1), { error: 'Unable to download webpage: The read operation timed out' });
  await workFor(2);
  expect(await retries()).toBeGreaterThan(0);
  world.ytDlp.scripts.clear();
  await workFor(3);
  expect(await retries()).toBeUndefined();
});

it('keeps to the daily cap, and finishes an item that lacks its video', async () => {
  world = await startWorld({ media: { upload: 'always' }, uploads: { perDay: 2 } });
  world.archive.add(item(0), ['notes.txt'], { ours: true });
  for (let n = 0; n < 3; n++) {
    world.ytDlp.scripts.set(watchUrl(n), { takes: n * 20_000 });
    await world.ask(watchUrl(n));
  }
  await world.work();
  expect(world.archive.items.size).toBe(2);
  await workFor(1);
  for (let n = 0; n < 3; n++) expect(await listing(n)).toContain('same checksums');
  const first = await mediaList(world.context.table, 'preserved', { limit: 2 });
  const rest = await mediaList(world.context.table, 'preserved', { from: first.next, limit: 2 });
  expect([first.entries[0]!.item, first.entries.length, rest.entries.length, rest.next]).toEqual([
    item(2),
    2,
    1,
    undefined,
  ]);
});

it('tries a refused upload again only when a person asks', async () => {
  world = await startWorld({ media: { upload: 'always' } });
  world.archive.troubles.push('spam');
  await world.ask(watchUrl(1));
  await workFor(9);
  await world.ask(watchUrl(1));
  await world.work();
  expect(await listing(1)).toMatch(/^preserved: .*spam filter/);
  await world.ask(watchUrl(1), Priority.request);
  await world.work();
  expect([await listing(1), world.ytDlp.downloaded.length]).toEqual([expect.stringContaining('same checksums'), 1]);
});

it('downloads while archive.org is down', async () => {
  world = await startWorld();
  await world.archive.close();
  await world.ask(watchUrl(1));
  await world.work();
  expect(await listing(1)).toMatch(/^preserved/);
});

it.each([{ media: { minFree: '900TB' } }, { storage: { maxSize: '1MB' } }])(
  'waits for room under %j',
  async (settings) => {
    world = await startWorld(settings);
    await world.ask(watchUrl(1));
    await world.work();
    expect([world.ytDlp.downloaded, await listing(1)]).toEqual([[], undefined]);
    expect(world.context.reporter.alarms).toMatchObject([{ name: 'store-full' }]);
  },
);

it('never fetches what was purged, and removes what a killed process left', async () => {
  world = await startWorld();
  const left = (pid: number) =>
    join(workRoot(world.context), `${Buffer.from(`${hostname()}:${pid}:x`).toString('hex')}-a`);
  for (const pid of [process.pid, process.ppid]) mkdirSync(left(pid), { recursive: true });
  await world.context.fileQuota.purge(item(1));
  await world.ask(watchUrl(1));
  await world.work();
  expect([world.ytDlp.asked, existsSync(left(process.pid)), existsSync(left(process.ppid))]).toEqual([[], false, true]);
});

it('runs a program without a shell or our secrets, and kills it on request', async () => {
  vi.stubEnv('CITEKEEPER_UPLOAD_KEYS', 'a:b');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'c');
  const show = ['-p', 'Object.keys(process.env) + process.argv[1]', '$(echo hi)'];
  const { stdout } = await runProgram(process.execPath, show, { signal: new AbortController().signal });
  expect(stdout).toMatch(/PATH.*\$\(echo hi\)/);
  expect(stdout).not.toMatch(/CITEKEEPER|AWS/);
  const endless = runProgram(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], {
    signal: AbortSignal.timeout(100),
  });
  await expect(endless).rejects.toThrow(/timeout/);
});
