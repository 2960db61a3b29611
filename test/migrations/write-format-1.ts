/**
 * Writes `format-1.json.gz` with the code of commit 21e75d7: its data folder, its export, and the wiki as it left it.
 * Usage: tsx test/migrations/write-format-1.ts FOLDER, where FOLDER is a checkout of that commit after `npm ci`.
 */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { CITED, report, startCitedSite } from './cited-site.ts';

const MODULES = `lib/app/backup lib/app/features lib/app/local-home lib/capture/feature lib/irc/chat lib/jobs/dispatcher
  lib/jobs/feature lib/jobs/runner lib/media/download/yt-dlp lib/media/feature lib/media/intake lib/media/links/recognise
  lib/sites/session lib/web/http test/capture/support test/citations/world test/sites/support test/stand-ins/wayback
  test/stand-ins/wiki test/support/context test/support/simulated-clock test/support/test-wiki`.split(/\s+/);
const old: any = {};
for (const name of MODULES) Object.assign(old, await import(resolve(process.argv[2]!, `${name}.ts`)));

const EMPTY_ZIP = Buffer.from('504b0506'.padEnd(44, '0'), 'hex');
const folder = mkdtempSync(join(tmpdir(), 'format-1-'));
const clock = new old.SimulatedClock(Date.parse('2026-11-02T12:00:00Z'));
const living = ['/archived', '/reverted', '/blocked', '/submitted', '/unanswered', '/waiting', '/dispatched', '/site'];
const cited = await startCitedSite(living);
const wiki = await old.startWiki({ clock });
const wayback = await old.startWayback({ clock, keys: old.KEYS, captureTakes: MINUTE, fetchPage: cited.fetchPage });
const store = await old.openLocalStore(join(folder, 'data'));
const http = new old.Http({ allow: ['127.0.0.0/8'], timeout: 5000, lookup: cited.lookup });

function open(mode = 'edit') {
  const { wikis, env } = old.accessTo(wiki, { mode });
  const settings = { wikis, wayback: { url: wayback.url }, media: { minFree: 0 }, dataDir: join(folder, 'data') };
  return old.testContext(settings, {
    clock,
    ...store,
    http,
    owner: 'host:1:a',
    env: { ...env, CITEKEEPER_WAYBACK_KEYS: old.KEYS },
  });
}

async function watch({ mode = 'edit', ...options }: any = {}) {
  const context = open(mode);
  await old.run(context, old.pipelineFeatures(context), { untilIdleFor: 30 * MINUTE, lookEvery: HOUR, ...options });
}

async function pass(days: number, options = {}) {
  await watch(options);
  for (let day = 0; day < days; day++) {
    clock.advance(DAY + MINUTE);
    await watch(options);
  }
}

const write = (title: string) => wiki.edit(title, old.cite(`${CITED}/${title.toLowerCase()}`));
const snapshots = [`${CITED}/rescued`, `${CITED}/failing`].map((url) => ({ url, at: clock.now() - 99 * DAY }));
for (const { url, at } of snapshots) wayback.add(url, at, report(20));

// Finished work: edits that can be undone, rechecks, and a revert.
await watch();
for (const title of ['Archived', 'Reverted', 'Rescued', 'Tagged']) await write(title);
await pass(10);
await wiki.undo('Reverted', (await wiki.history('Reverted')).at(-1).id);

// A site run, a browser capture and a video.
const context = open();
await old.archiveSite(context, 'list.txt', old.listingOf([`${CITED}/site`]), {});
const say = (line: string) => old.answer(context, { name: 'ada', role: 'operator', audience: 'test/#c' }, line);
const captured = old.idIn((await say(`!b ${CITED}/captured`)).join());
const browser = old.fakeBrowser();
const { capture } = browser;
browser.capture = async (request: object) => {
  const result = await capture(request);
  writeFileSync(result.files.warc, gzipSync('WARC/1.1'));
  writeFileSync(result.files.wacz, EMPTY_ZIP);
  return result;
};
const pipeline = old.capturePipeline(context, { name: 'east', concurrency: 1, browser });
await old.run(context, [old.captureFeature(context), pipeline], { untilIdleFor: HOUR });
const ytDlp = new old.YtDlp(context.config.media, async (_: string, args: string[], { cwd }: any) => {
  if (args.includes('--load-info-json')) writeFileSync(join(cwd, 'video000001.mp4'), 'film');
  const info = { id: 'video000001', title: 'Harbour film', duration: 60 };
  return { status: 0, stdout: args.includes('--version') ? '2026.10.01' : JSON.stringify(info), stderr: '' };
});
const addVideo = (id: string) =>
  old.takeMedia(context, old.recognise(`https://www.youtube.com/watch?v=${id}`), { wiki: 'test', page: 'Film' }, 20);
await addVideo('video000001');
await old.run(context, [old.mediaFeature(context, ytDlp)], { untilIdleFor: 3 * MINUTE });

// An edit that is saved and not answered. No edit job is worked after it.
await write('Unanswered');
await pass(1);
clock.advance(DAY);
wiki.switches.lostReplies = 1;
await watch({ until: () => wiki.switches.lostReplies === 0 });
const restrained = { mode: 'archive', lanes: ['validate', 'archive'] };

// Two failures of three, a link whose edit the mode forbids, and new links at three stages.
for (const title of ['Failing', 'Blocked']) await write(title);
await pass(4, restrained);
await write('Submitted');
await watch(restrained);
clock.advance(HOUR);
await write('Dispatched');
await pass(1, restrained);
clock.advance(DAY - HOUR);
await write('Waiting');
await watch({ ...restrained, until: () => wayback.submissions.at(-1).url.endsWith('/submitted') });
clock.advance(2 * HOUR);
const messages: object[] = [];
const queue = { send: async (sent: object[]) => void messages.push(...sent) };
const { budgets } = old.combine(old.pipelineFeatures(context));
await new old.Dispatcher(context, { budgets, horizon: 0 }).dispatch('validate', queue, 10);
const queued = old.idIn((await say(`!b ${CITED}/queued`)).join());
await addVideo('video000002');

await old.exportTo(context, join(folder, 'export'));
store.close();
const files = readdirSync(folder, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ parentPath, name }) => join(parentPath, name));
const fixture = {
  now: clock.now(),
  files: Object.fromEntries(files.map((path) => [relative(folder, path), readFileSync(path, 'base64')])),
  revisions: wiki.store.revisions.map(({ page, ...revision }: any) => ({ ...revision, title: page.title })),
  living,
  snapshots,
  messages,
  captured,
  queued,
};
writeFileSync(new URL('format-1.json.gz', import.meta.url), gzipSync(JSON.stringify(fixture), { level: 9 }));
await Promise.all([cited.close(), wiki.close(), wayback.close(), http.close()]);
rmSync(folder, { recursive: true });
