/**
 * Runs `repair-archives` on real articles, on stand-ins, with mwparserfromhell as the judge. Every original has a good
 * capture. `--held-out` takes the third that the rules were not written on, and `--verbose` prints every change.
 */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { escapeText as escapeHtml } from 'entities/escape';
import { pipelineFeatures } from '../../lib/app/features.ts';
import { undoSelected } from '../../lib/citations/safety/undo.ts';
import { fromTimestamp } from '../../lib/core/archive-urls.ts';
import { groupBy } from '../../lib/core/group-by.ts';
import { DAY, HOUR } from '../../lib/core/time.ts';
import { run } from '../../lib/jobs/runner.ts';
import { SqliteTable } from '../../lib/storage/local/sqlite-table.ts';
import { guessProfile } from '../../lib/wikitext/profiles/guess.ts';
import { startOutside } from '../citations/world.ts';
import { memoryBlobs } from '../reports/stores.ts';
import type { WaybackStandIn } from '../stand-ins/wayback.ts';
import { HOME, PDF, paragraphs, sitePage } from '../stand-ins/web-pages.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';
import { isHeldOut, share } from './corpus.ts';
import { articlesIn, python } from './wikitext-corpus.ts';

interface ArchiveLink {
  deprecated: boolean;
  stamp: string | null;
  /** Empty where neither the address nor its citation tells. */
  original: string;
  title: string;
  text: string;
}

interface Verdict {
  changes: { kind: string; before: string; after: string }[];
  /** The deprecated links that are still there. */
  left: ArchiveLink[];
}

/** Before the first and after the last of the deprecated snapshots, since a usurped link takes no later one. */
const CAPTURED = [Date.UTC(2004, 2, 4, 5, 6, 7), Date.UTC(2025, 6, 8, 9, 10, 11)];
const PAGE = 'Article';

function judge<Result>(task: 'links' | 'compare', cases: object[]): Result[] {
  const script = fileURLToPath(new URL('repair-archives-judge.py', import.meta.url));
  const input = JSON.stringify(cases);
  return JSON.parse(execFileSync(python(), [script, task], { input, encoding: 'utf8', maxBuffer: 1e8 }));
}

function addCaptures(wayback: WaybackStandIn, links: ArchiveLink[]) {
  let seed = 0;
  for (const [original, uses] of groupBy(links, (link) => link.original.replace(/#.*/, ''))) {
    const titles = uses.map(({ title }) => title).filter((title) => title && !/^archived copy$/i.test(title));
    const [title = 'Harbour report', ...others] = [...new Set(titles)].map(escapeHtml);
    const main = `<h1>${title}</h1>${others.map((other) => `<h2>${other}</h2>`).join('')}${paragraphs(++seed, 6)}`;
    const body = sitePage(title, main, `<meta property="og:title" content="${title.replaceAll('"', '&quot;')}">`);
    const times = uses.flatMap(({ stamp }) => (stamp?.length === 14 && fromTimestamp(stamp)) || CAPTURED);
    const isPdf = original.endsWith('.pdf');
    const held = isPdf ? { headers: { 'content-type': 'application/pdf' } } : {};
    if (original) for (const time of new Set(times)) wayback.add(original, time, isPdf ? PDF : body, held);
  }
}

/** A wiki that holds one article, and a bot that can reach nothing but the stand-ins. */
async function startStage(text: string, links: ArchiveLink[]) {
  const clock = new SimulatedClock();
  const wiki = await startWiki({ clock });
  const outside = await startOutside(wiki, clock, { limits: false });
  const standIns = [wiki.api, outside.wayback.url].map((url) => new URL(url).origin);
  const own = { wait: 0, tasks: ['repair-archives'], links: 'all', profile: guessProfile(text).name };
  const { settings, env } = outside.access(own, { dead: { checks: 1 } });
  const context = testContext(settings, { clock, env, table: new SqliteTable(':memory:'), blobs: memoryBlobs() });
  const { http } = context;
  const send = http.open.bind(http);
  // The articles' hosts are real, so none is ever asked. The stand-in site answers for all: only home pages work.
  http.resolverWorks = async () => true;
  http.open = async (address, request) => {
    const url = new URL(address);
    if (standIns.includes(url.origin)) return send(url, request);
    const path = url.pathname === '/' ? '/' : '/gone';
    return Object.defineProperty(await send(outside.web.url + path, request), 'url', { value: url });
  };
  outside.pages['/'] = [200, HOME];
  addCaptures(outside.wayback, links);
  return {
    context,
    /** Saves a page as a person, and gives its text once the bot has done with it. */
    async repair(title: string, content: string) {
      await wiki.edit(title, content);
      for (let round = 0; round < 2; round++) {
        await run(context, pipelineFeatures(context), { untilIdleFor: HOUR, lookEvery: HOUR });
        clock.advance(4 * DAY);
      }
      return (await wiki.text(title))!;
    },
    async undo() {
      const pageIds = [wiki.store.page(PAGE)!.id];
      for await (const { problem } of undoSelected(context, context.wikis.get('test'), { pageIds }, true))
        if (problem) console.log(problem);
      return wiki.text(PAGE);
    },
    close: () => Promise.all([http.close(), outside.close(), wiki.close()]),
  };
}

async function repairArticle(name: string, before: string, links: ArchiveLink[]) {
  const stage = await startStage(before, links);
  const after = await stage.repair(PAGE, before);
  const reasons = stage.context.reporter.events.filter(({ name }) => name === 'needs-person');
  // Under another title, so that no record of the first edit holds the bot back.
  const isSettled = after === before || (await stage.repair('Copy', after)) === after;
  const isUndone = (await stage.undo()) === before;
  await stage.close();
  return { name, before, after, links, reasons, isSettled, isUndone };
}

const isVerbose = process.argv.includes('--verbose');
const articles = articlesIn(process.argv[2])
  .filter(({ name }) => isHeldOut({ file: name }) === process.argv.includes('--held-out'))
  // As a wiki would save it.
  .map(({ name, text }) => ({ name, text: text.normalize().replaceAll('\r\n', '\n').trim() }));
const found = judge<ArchiveLink[]>(
  'links',
  articles.map(({ text }) => ({ text })),
);
const runs = [];
for (const [at, { name, text }] of articles.entries()) runs.push(await repairArticle(name, text, found[at]!));
const verdicts = judge<Verdict>(
  'compare',
  runs.map(({ before, after }) => ({ before, after })),
);

for (const [at, { name, reasons, isSettled, isUndone }] of runs.entries()) {
  const { changes, left } = verdicts[at]!;
  for (const { kind, before, after } of changes)
    if (isVerbose || kind === 'harm') console.log(`${name}: ${kind}\n- ${before}\n+ ${after}`);
  for (const { text } of left) console.log(`${name}: left ${text}`);
  if (isVerbose) for (const { url, reason } of reasons) console.log(`${name}: for a person: ${url} ${reason}`);
  if (!isSettled) console.log(`${name}: a second run changed it`);
  if (!isUndone) console.log(`${name}: not restored`);
}

const withCapture = ({ deprecated, original }: ArchiveLink) => deprecated && original !== '';
const links = found.flat();
const repairable = links.filter(withCapture).length;
const changed = runs.filter(({ before, after }) => before !== after);
const kinds = groupBy(
  verdicts.flatMap(({ changes }) => changes),
  ({ kind }) => kind,
);
const harms = kinds.get('harm')?.length ?? 0;
const unsound = changed.filter(({ isSettled, isUndone }) => !isSettled || !isUndone);
console.table({
  articles: runs.length,
  'Wayback links': links.filter(({ deprecated }) => !deprecated).length,
  'deprecated links': links.filter(({ deprecated }) => deprecated).length,
  'of those with a capture, repaired': share(
    repairable - verdicts.flatMap(({ left }) => left).filter(withCapture).length,
    repairable,
  ),
  ...Object.fromEntries([...kinds].map(([kind, all]) => [`changes: ${kind}`, all.length])),
  harms,
  'unchanged by a second run': share(changed.filter(({ isSettled }) => isSettled).length, changed.length),
  'restored by undo': share(changed.filter(({ isUndone }) => isUndone).length, changed.length),
});
if (harms + unsound.length > 0) process.exitCode = 1;
