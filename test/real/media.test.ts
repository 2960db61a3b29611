import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { OUR_ADDRESS, startVideoSites } from '../media/video-sites.ts';
import { startArchiveItems } from '../stand-ins/archive-items.ts';
import { cli, project, startCli } from '../support/cli.ts';
import { startMediaWiki } from '../support/mediawiki.ts';
import { tempFolder } from '../support/temp.ts';

let sites: Awaited<ReturnType<typeof startVideoSites>>;
let archive: Awaited<ReturnType<typeof startArchiveItems>>;
const [film, video, audio] = ['film.mp4', 'video.mp4', 'audio.m4a'].map((name) => join(tempFolder(), name)) as [
  string,
  string,
  string,
];
const url = (id: string) => `https://www.dailymotion.com/video/${id}`;
const soon = (check: () => void) => vi.waitFor(check, { timeout: 90_000, interval: 50 });

beforeAll(async () => {
  execFileSync('yt-dlp', ['--ignore-config', '--version']);
  const sources = ['testsrc=duration=2', 'sine=duration=2'].flatMap((source) => ['-f', 'lavfi', '-i', source]);
  execFileSync('ffmpeg', ['-v', 'error', ...sources, film, '-an', video, '-vn', audio]);
  sites = await startVideoSites();
  for (const id of ['x1film', 'x2film', 'x3film']) sites.videos.set(id, { file: film });
});
afterAll(() => sites.close());
beforeEach(async () => {
  archive = await startArchiveItems();
});
afterEach(() => archive.close());

function setUp(media = {}, settings = {}) {
  const uploads = { ...archive.settings, verifyAfter: '100ms', slowDownWait: '300ms' };
  const cwd = project({
    uploads,
    media: { program: sites.program, gap: 0, minFree: 0, upload: 'always', ...media },
    ...settings,
  });
  return { cwd, env: archive.env };
}

function expectUploaded(id: string) {
  expect(archive.items.get(`dailymotion-${id}`)!.files.get(`${id}.mp4`)!.body!.equals(readFileSync(film))).toBe(true);
}

it('takes links on a real wiki to byte-identical items, through a 307', async () => {
  const wiki = await startMediaWiki({ templates: 'none' });
  try {
    archive.redirect = true;
    await wiki.edit('Talk:Lost film', 'It turned up (dai.ly/x1film)!');
    const here = setUp({}, { wikis: [{ id: 'test', url: wiki.api, mode: 'archive', media: true, tasks: [] }] });
    expect(await cli(['watch', '--once'], here)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Saved https://'),
    });
    expectUploaded('x1film');
    const { files, metadata } = archive.items.get('dailymotion-x1film')!;
    expect([...files.keys()].map((name) => name.slice(7))).toEqual([
      'info.json',
      'description',
      'en.srt',
      'jpg',
      'mp4',
    ]);
    expect(metadata).toMatchObject({
      title: ['Café film'],
      creator: ['Ann'],
      date: ['2020-01-02'],
      originalurl: [url('x1film')],
    });
    expect(String(files.get('x1film.info.json')!.body)).not.toMatch(new RegExp(`${OUR_ADDRESS}|cookie|${here.cwd}`));

    sites.playlists.set('x9list', ['x1film', 'x2film', 'x8gone']);
    await wiki.edit('Template:Tapes', '{{#ev:dailymotionplaylist|x9list}}');
    expect(await cli(['media', '--backfill'], here)).toMatchObject({ status: 0 });
    expectUploaded('x2film');
    const { json } = await cli(['media', '--list', '--json'], here);
    expect(json.map(({ id, list, page }) => `${id} ${list} ${page}`).sort()).toEqual([
      'x1film preserved Talk:Lost film',
      'x2film preserved Template:Tapes',
      'x8gone failed Template:Tapes',
      'x9list preserved Template:Tapes',
    ]);
    const { stdout } = await cli(['doctor'], here);
    expect(stdout).toMatch(/yt-dlp.*Version 20[\s\S]*ffmpeg \d[\s\S]*JavaScript runtime/);
  } finally {
    await wiki.close();
  }
});

it("joins YouTube's picture and sound, and tells a block from a loss", async () => {
  sites.videos.set('pilot000001', { parts: { video, audio } });
  sites.videos.set('jNQXAC9IVRw', { parts: { video, audio } });
  sites.videos.set('blocked0001', { refusal: "This content isn't available, try again later." });
  const here = setUp({ upload: 'never' });
  const { json } = await cli(['media', 'youtu.be/pilot000001', 'youtu.be/gone0000001', '--json'], here);
  expect(json).toMatchObject([
    { status: 'preserved' },
    { status: 'failed', reason: expect.stringContaining('Unavailable') },
  ]);
  const probe = [
    '-v',
    'error',
    '-show_entries',
    'stream=codec_type',
    '-of',
    'csv=p=0',
    join(json[0].folder, 'pilot000001.mp4'),
  ];
  expect(String(execFileSync('ffprobe', probe))).toBe('video\naudio\n');
  const blocked = await cli(['media', 'youtu.be/blocked0001', '--json'], here);
  expect(blocked).toMatchObject({
    status: 1,
    json: [{ status: 'waiting', reason: expect.stringContaining('is blocking this host') }],
  });
});

it('takes a refusal that the control video gets too for a block', async () => {
  for (const id of ['vague000001', 'jNQXAC9IVRw']) sites.videos.set(id, { refusal: "This content isn't available." });
  const { json } = await cli(['media', 'youtu.be/vague000001', '--json'], setUp({ upload: 'never' }));
  expect(json).toMatchObject([{ status: 'waiting', reason: expect.stringContaining('a control video fails too') }]);
});

it('keeps our copy of a dark item and of one refused as spam', async () => {
  archive.add('dailymotion-x1film', [], { dark: true });
  archive.troubles.push('spam');
  const { json, stderr } = await cli(['media', url('x1film'), url('x2film'), '--json'], setUp());
  expect(json.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('taken this item down'),
    expect.stringContaining('spam'),
  ]);
  expect([archive.puts.length, existsSync(join(json[1].folder, 'x2film.mp4'))]).toEqual([1, true]);
  expect(stderr).toContain('Alarm');
});

it('waits out a full disk, and finishes an item after a kill in mid-upload', async () => {
  const here = setUp();
  sites.wrap('ln -sf /dev/full x3film.mp4.part');
  const full = await cli(['media', url('x3film'), '--json'], here).finally(() => sites.wrap());
  expect(full).toMatchObject({
    status: 1,
    json: [{ status: 'waiting' }],
    stderr: expect.stringContaining('Alarm (store-full)'),
  });

  archive.troubles.push(undefined, undefined, undefined, undefined, 'stall');
  const killed = startCli(['media', url('x3film')], here);
  await soon(() => expect(archive.stalled).toBe(1));
  killed.child.kill('SIGKILL');
  await killed.done;
  expect(await cli(['worker', '--only', 'media', '--once'], here)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('same checksums'),
  });
  expectUploaded('x3film');
  expect(archive.puts).toHaveLength(6);
});

it('cuts off an endless file, and leaves no download running or lying about after a kill', async () => {
  sites.videos.set('x7long', { endless: true });
  const here = setUp({ maxSize: '20MB' });
  const killed = startCli(['media', url('x7long')], here);
  await soon(() => expect(sites.openStreams).toBe(1));
  killed.child.kill('SIGKILL');
  await soon(() => expect(sites.openStreams).toBe(0));
  const { json } = await cli(['media', url('x7long'), '--json'], here);
  expect(json).toMatchObject([{ status: 'passed-over', reason: expect.stringContaining('maxSize') }]);
  expect(readdirSync(join(here.cwd, 'data', 'downloads'))).toEqual([]);
});

it('waits as SlowDown asks, and then goes on', async () => {
  archive.troubles.push('SlowDown');
  expect(await cli(['media', url('x1film')], setUp())).toMatchObject({ status: 0 });
  expectUploaded('x1film');
  expect(archive.puts).toHaveLength(6);
});

it('explains an address that is no media, and a missing yt-dlp', async () => {
  const cwd = project({ media: { program: '/no/yt-dlp' } });
  const [wrong, missing] = await Promise.all([
    cli(['media', 'https://example.org/'], { cwd }),
    cli(['media', url('x1film')], { cwd }),
  ]);
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('is no video') });
  expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining('/no/yt-dlp cannot be run') });
});
