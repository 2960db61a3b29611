import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../lib/jobs/runner.ts';
import type { RunProgram } from '../../lib/media/download/program.ts';
import { YtDlp } from '../../lib/media/download/yt-dlp.ts';
import { mediaFeature, mediaObserver } from '../../lib/media/feature.ts';
import { takeMedia } from '../../lib/media/intake.ts';
import { recognise } from '../../lib/media/links/recognise.ts';
import { LISTS, mediaList } from '../../lib/media/lists.ts';
import { wikisFeature } from '../../lib/wiki/changes/feed.ts';
import { startArchiveItems } from '../stand-ins/archive-items.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';

export const videoId = (n: number) => `video${String(n).padStart(6, '0')}`;
export const watchUrl = (n: number) => `https://www.youtube.com/watch?v=${videoId(n)}`;

interface Script {
  /** Added to the description. */
  info?: object;
  error?: string;
  downloadError?: string;
  /** How long the download takes. */
  takes?: number;
  size?: number;
  /** The first download never ends by itself. */
  hangs?: boolean;
}

/** yt-dlp as our code sees it. Any address is a minute of video, unless `scripts` says otherwise. */
export function fakeYtDlp(clock: SimulatedClock) {
  const fake = {
    version: '2027.02.01',
    scripts: new Map<string, Script>(),
    asked: [] as string[],
    downloaded: [] as string[],
  };
  const said = (stdout: string) => ({ status: 0, stdout, stderr: '' });
  const failed = (error: string) => ({ status: 1, stdout: '', stderr: `WARNING: aside\nERROR: [site] id: ${error}\n` });
  const program: RunProgram = async (_, args, { cwd = '', signal }) => {
    if (args.includes('--version')) return said(fake.version);
    if (args.includes('--dump-single-json')) {
      const url = args.at(-1)!;
      const { info, error } = fake.scripts.get(url) ?? {};
      fake.asked.push(url);
      const id = url.split(/[=/]/).at(-1);
      const own = {
        url: 'https://cdn.invalid/?ip=203.0.113.7',
        cookies: 'SID=secret',
        webpage_url: url,
        original_url: url,
      };
      return error
        ? failed(error)
        : said(JSON.stringify({ id, title: `Title of ${id}`, duration: 60, ...own, ...info }));
    }
    const { id, original_url } = JSON.parse(
      readFileSync(join(cwd, args[args.indexOf('--load-info-json') + 1]!), 'utf8'),
    );
    const { hangs, ...script } = fake.scripts.get(original_url) ?? {};
    const { downloadError, takes = 0, size } = script;
    if (hangs) {
      fake.scripts.set(original_url, script);
      await once(signal, 'abort');
      signal.throwIfAborted();
    }
    await clock.sleep(takes);
    if (downloadError) return failed(downloadError);
    writeFileSync(join(cwd, `${id}.mp4`), size ? Buffer.alloc(size) : `film ${id}`);
    fake.downloaded.push(id);
    return said('');
  };
  return Object.assign(fake, { program });
}

/** A wiki with media on, archive.org and yt-dlp, under a simulated clock. */
export async function startWorld({
  media = {},
  wiki: wikiSettings = {},
  uploads = {},
  shortWithin,
  ...settings
}: any = {}) {
  const clock = new SimulatedClock();
  const [wiki, archive] = await Promise.all([startWiki({ clock, templates: 'none' }), startArchiveItems()]);
  const wikis = [{ id: 'test', url: wiki.api, mode: 'archive', media: true, ...wikiSettings }];
  const context = testContext(
    { wikis, media: { minFree: 0, ...media }, uploads: { ...archive.settings, ...uploads }, ...settings },
    { clock, env: archive.env },
  );
  const ytDlp = fakeYtDlp(clock);
  const feature = () => mediaFeature(context, new YtDlp(context.config.media, ytDlp.program, shortWithin));
  const features = () => [wikisFeature(context, { observers: [mediaObserver(context)] }), feature()];
  return {
    clock,
    wiki,
    archive,
    context,
    ytDlp,
    ask: (url: string, priority = 20) => takeMedia(context, recognise(url)!, { wiki: 'test', page: 'Page' }, priority),
    /** As `watch --once` does, though a little more patient. */
    work: (untilIdleFor = 180_000) => run(context, features(), { untilIdleFor, lookEvery: 60_000 }),
    /** As a stack does: it finds media and downloads none. */
    discover: () => run(context, features(), { untilIdleFor: 0, pools: ['validate'] }),
    /** Each item's list and reason. */
    async listed() {
      const pages = await Promise.all(LISTS.map((list) => mediaList(context.table, list, { limit: 10_000 })));
      return Object.fromEntries(pages.flatMap(({ entries }) => entries).map((e) => [e.item, `${e.list}: ${e.reason}`]));
    },
    async close() {
      await Promise.all([wiki.close(), archive.close(), context.http.close()]);
    },
  };
}

export type World = Awaited<ReturnType<typeof startWorld>>;
