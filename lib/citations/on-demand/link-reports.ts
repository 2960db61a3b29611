import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../context.ts';
import { parseArchiveUrl, toTimestamp } from '../../core/archive-urls.ts';
import { DAY, isoDay } from '../../core/time.ts';
import { absolute } from '../../core/url.ts';
import { type Job, Priority } from '../../jobs/job.ts';
import type { Messages } from '../../messages/messages.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import { type Change, timestampWrittenBy } from '../../wikitext/changes.ts';
import { escapeText } from '../../wikitext/edit/escape.ts';
import { urlsIn } from '../../wikitext/links.ts';
import { mayBeUsurped, readCheck } from '../check-record.ts';
import { EditablePage, type PageReader } from '../page-reader.ts';
import { describeRuling, keepRuling, rulingOn, targetOfLink } from '../rulings.ts';
import { editsOfPage, isDisputed } from '../safety/edit-records.ts';
import { trialIsOver } from '../safety/trial.ts';
import { withdrawSnapshot } from '../safety/undo.ts';
import { listPages } from '../sweeps/page-lists.ts';
import { startLinks } from '../sweeps/start-links.ts';
import { sweepTarget } from '../sweeps/sweep.ts';

/** What comes of "this link works" and "this capture is bad" on the request page. */

export interface ReportData {
  wiki: string;
  user: string;
  url?: string;
  report?: 'works' | 'bad-snapshot' | 'unclear';
  /** For a bad snapshot: the pages that may still cite it, and on how many it has gone or stays. */
  citing?: number[];
  withdrawn?: number;
  left?: number;
  answer?: string;
}

export const howToReport = (messages: Messages): string =>
  messages.text('refusal-unclear', messages.text('request-works'), messages.text('request-bad'));

const REPORTED = 'An editor has reported it as bad';
/** A link that works today may die, and whoever said so will not come back to tell. */
const WORD_LASTS = 365 * DAY;
/** One report makes us edit no more pages than this, and read no more parts of a list. */
const MAX_PAGES = 50;
const MAX_LIST_PARTS = 12;

/** Gives the answer, or else the pages to take a snapshot out of. */
export async function takeReport(context: Context, job: Job<ReportData>): Promise<Partial<ReportData>> {
  const { url = '', report, user } = job.data;
  const wiki = context.wikis.get(job.data.wiki);
  const messages = await wiki.messages();
  if (report === 'works') return { answer: await vouchFor(context, wiki, url, user) };
  const { original, time } = parseArchiveUrl(url) ?? {};
  if (!original || time === undefined || !url.includes(toTimestamp(time)))
    return { answer: messages.text('answer-not-done', howToReport(messages)) };
  await context.archives.reject(original, time, REPORTED);
  const citing: number[] = [];
  for (const pageId of await pagesThatMayCite(wiki, [url, original])) {
    if ((await changesCiting(context, wiki, pageId, url)).length > 0) citing.push(pageId);
  }
  return outcomeOf(messages, {
    ...job.data,
    citing: citing.slice(0, MAX_PAGES),
    left: Math.max(0, citing.length - MAX_PAGES),
  });
}

async function vouchFor(context: Context, wiki: Wiki, url: string, user: string): Promise<string> {
  const { table, clock } = context;
  const messages = await wiki.messages();
  const target = targetOfLink(url);
  if (!target) return messages.text('answer-not-done', messages.text('refusal-address'));
  const standing = await rulingOn(context, url, wiki.id);
  if (standing && !standing.asked) {
    const cause = messages.takesReasons ? escapeText(describeRuling(standing)) : messages.text('cause-ruling');
    return messages.text('answer-nothing-done', cause);
  }
  const check = await readCheck(table, url);
  if (check && mayBeUsurped(check)) return messages.text('answer-not-done', messages.text('refusal-usurped'));
  const asked = { wiki: wiki.id, user, until: clock.now() + WORD_LASTS };
  await keepRuling(table, { target, is: 'alive', at: clock.now(), asked });
  await sweepTarget(context, wiki.id, target);
  return messages.text('answer-alive', isoDay(asked.until));
}

async function pagesThatMayCite(wiki: Wiki, urls: string[]): Promise<Set<number>> {
  const titles = new Set<string>();
  for (const target of urls.flatMap((url) => targetOfLink(url) ?? [])) {
    let from: string | undefined;
    for (let parts = 0; parts < MAX_LIST_PARTS && (parts === 0 || from !== undefined); parts++) {
      const { pages, next } = await listPages(wiki, { target }, '', from);
      for (const title of pages) titles.add(String(title));
      from = next;
    }
  }
  const pages = await wiki.pagesByTitle([...titles].slice(0, 2 * MAX_PAGES), { followRedirects: true });
  return new Set(pages.flatMap((page) => page?.id ?? []));
}

/** Another link's snapshot can be from the same second. A redirect or a tracking parameter makes the address differ. */
function cites(change: Change, snapshot: string): boolean {
  const { original = '', time = 0 } = parseArchiveUrl(snapshot) ?? {};
  const isSame = (url = ''): boolean => isDeepStrictEqual(targetOfLink(url), targetOfLink(original));
  const written = [...urlsIn(change.traces.map((trace) => Object.values(trace).join(' ')).join(' '))];
  return (
    timestampWrittenBy(change) === toTimestamp(time) &&
    (isSame(change.url) || written.some((url) => isSame(parseArchiveUrl(url)?.original)))
  );
}

async function changesCiting({ table }: Context, wiki: Wiki, pageId: number, snapshot: string): Promise<Change[]> {
  const edits = await editsOfPage(table, { wiki: wiki.id, pageId });
  return edits
    .flatMap(({ changes, withdrawn = [] }) => [...changes, ...withdrawn])
    .filter((change) => cites(change, snapshot));
}

/** Takes a bad snapshot out of one page, and starts its link again. */
export async function withdrawNext(
  context: Context,
  reader: PageReader,
  { data }: Job<ReportData>,
): Promise<Partial<ReportData>> {
  const { url = '', citing: [pageId = 0, ...citing] = [], withdrawn = 0, left = 0 } = data;
  const wiki = context.wikis.get(data.wiki);
  const messages = await wiki.messages();
  if (wiki.config.mode !== 'edit') return outcomeOf(messages, { ...data, citing: [], left: left + citing.length + 1 });
  const changes = await changesCiting(context, wiki, pageId, url);
  const { time = 0 } = parseArchiveUrl(url) ?? {};
  for (const change of changes) await context.archives.reject(absolute(change.url), time, REPORTED);
  const links = [...new Set(changes.map((change) => change.url))];
  const open = await reader.open(wiki, await wiki.pageById(pageId));
  const ifLeft = outcomeOf(messages, { ...data, citing, left: left + 1 });
  if (!(open instanceof EditablePage && (await canBeRedone(context, open, links)))) return ifLeft;
  const ref = { wiki: wiki.id, pageId, page: open.page.title };
  if ((await withdrawSnapshot(context, wiki, ref, (change) => cites(change, url)))?.problem) return ifLeft;
  const withdrawals = (await editsOfPage(context.table, ref)).flatMap((edit) => edit.withdrawn ?? []);
  for (const link of links) {
    const wasDead = withdrawals.findLast((change) => change.url === link)?.actions.includes('rescued');
    const terms = { askedIn: 'edit', wasDead, only: targetOfLink(link), askedAt: context.clock.now() } as const;
    await startLinks(context, reader, wiki, await wiki.pageById(pageId), {
      ...terms,
      priority: Priority.request,
      group: wiki.id,
    });
  }
  return outcomeOf(messages, { ...data, citing, withdrawn: withdrawn + 1 });
}

/** An archive goes only where we may go on to mend its citation. A usurped link would be in plain view meanwhile. */
async function canBeRedone(
  context: Context,
  { wiki, links: all, edits }: EditablePage,
  links: string[],
): Promise<boolean> {
  const isClosed = all.some(
    ({ url, ignored, unfit, shownAs }) => links.includes(url) && (ignored || unfit || shownAs === 'usurped'),
  );
  const rulings = await Promise.all(links.map((link) => rulingOn(context, link, wiki.id)));
  if (isClosed || rulings.some((ruling) => ruling?.is === 'ignore' || ruling?.is === 'usurped')) return false;
  if (links.some((link) => isDisputed(edits, link))) return false;
  return wiki.config.tasks.includes('rescue-dead') && !(await trialIsOver(context.table, wiki.config));
}

function outcomeOf(messages: Messages, { citing = [], withdrawn = 0, left = 0 }: ReportData): Partial<ReportData> {
  if (citing.length > 0) return { citing, withdrawn, left };
  const lines = [
    messages.text('answer-rejected'),
    withdrawn > 0 && messages.text('answer-withdrawn', withdrawn),
    left > 0 && messages.text('answer-left', left),
    withdrawn + left === 0 && messages.text('answer-not-found'),
  ];
  return { citing, answer: lines.filter(Boolean).join(' ') };
}
