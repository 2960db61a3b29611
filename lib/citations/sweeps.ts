import { CAPTURE, INDEX, PLAYBACK } from '../archives/budgets.ts';
import { digest, plural } from '../core/text.ts';
import { DAY, MINUTE, SECOND } from '../core/time.ts';
import { backlogOf, COUNT_CAP } from '../jobs/backlog.ts';
import { freeAt } from '../jobs/budgets.ts';
import type { Context } from '../jobs/context.ts';
import { isFinished, type Job, type JobKind, Priority, type StepResult } from '../jobs/job.ts';
import { sortable } from '../storage/rows.ts';
import type { Table } from '../storage/table.ts';
import { editBudget, readBudget } from '../wiki/budgets.ts';
import { categoryMembers, pagesCiting } from '../wiki/lists.ts';
import { type Wiki, type WikiPage, wikiOf } from '../wiki/wiki.ts';
import { absolute } from './eligibility.ts';
import { isReady } from './gathering.ts';
import { isLook, type LinkData, type LinkResult, linkIdentity, linkKind, lookIdentity } from './kinds.ts';
import { callEdit } from './link-endings.ts';
import { isOutdatedLook } from './looks.ts';
import { OpenPage, type PageReader } from './page-reading.ts';

export type PageSource = { titles: string[] } | { category: string } | { domain: string };

/** Pages that a person asked for. It keeps its place in the list, so it survives any stop. */
export interface SweepData {
  wiki: string;
  source: PageSource;
  reviewed?: boolean;
  askedIn?: LinkData['askedIn'];
  /** Where the wiki's list goes on, and the pages of the present part that are not opened yet. */
  from?: string;
  waiting?: string[];
  opened: number;
}

/** One page of a sweep. Without an id it could not be worked on, and `reason` says why. */
export interface SweptPage {
  title: string;
  pageId?: number;
  reason?: string;
}

export const sweepKind: JobKind<SweepData, 'open'> = {
  name: 'sweep',
  first: 'open',
  steps: { open: { lane: 'validate', budget: ({ wiki }) => readBudget(wiki) } },
};

export const MAX_TITLES = 1000;
const PAGES_PER_STEP = 10;

/** The group of all that the `page` command starts, so that it can work on that alone. */
export const onDemandGroup = (wiki: string): string => `${wiki}+page`;

const pagesOf = (sweep: Job): string => `swept#${sweep.id}#${sweep.createdAt}`;

/** Asking again for a sweep that is under way in the same mode joins it. */
export async function startSweep(
  context: Context,
  wiki: string,
  source: PageSource,
  reviewed: boolean,
): Promise<string> {
  const priority = 'titles' in source && source.titles.length <= 50 ? Priority.request : Priority.background;
  const askedIn = wikiOf(context, wiki).config.mode;
  const data = { wiki, source, reviewed, askedIn, opened: 0, ...('titles' in source && { waiting: source.titles }) };
  const identity = `${wiki}.${digest(JSON.stringify([source, reviewed]))}${isLook(data) ? `.${askedIn}` : ''}`;
  const options = { priority, group: onDemandGroup(wiki), reopen: true };
  return (await context.jobs.enqueue(sweepKind, identity, data, options)).id;
}

export async function sweptPages(table: Table, sweep: Job, from: number, limit: number): Promise<SweptPage[]> {
  return (await table.query<SweptPage>(pagesOf(sweep), { from: sortable(from), limit })).map((row) => row.data);
}

export async function openNextPages(
  context: Context,
  reader: PageReader,
  job: Job<SweepData>,
): Promise<StepResult<SweepData, 'open'>> {
  const { table, clock } = context;
  const { source, reviewed, askedIn, opened } = job.data;
  if (isOutdatedLook(context, job.data)) return { end: 'done', note: 'It was a look, and the mode has changed' };
  const wiki = wikiOf(context, job.data.wiki);
  const wait = job.priority === Priority.background ? await waitForRoom(context, job) : 0;
  if (wait > 0) return { next: 'open', at: clock.now() + wait };
  const { from, waiting } = job.data.waiting?.length
    ? { ...job.data, waiting: job.data.waiting }
    : await listMore(wiki, job.data);
  const titles = waiting.slice(0, PAGES_PER_STEP);
  const pages = await wiki.pagesByTitle(titles, { followRedirects: true });
  for (const [at, title] of titles.entries()) {
    const request = {
      askedAt: Math.min(job.createdAt, clock.now()),
      askedIn,
      reviewed,
      domain: 'domain' in source ? source.domain : undefined,
    };
    const data = await requestPage(context, reader, wiki, pages[at], {
      ...request,
      priority: job.priority,
      group: job.group,
    });
    const row = { pk: pagesOf(job), sk: sortable(opened + at), data: { title, ...data } };
    await table.put({ ...row, expiresAt: clock.now() + 30 * DAY });
  }
  const data = { ...job.data, from, waiting: waiting.slice(PAGES_PER_STEP), opened: opened + titles.length };
  return data.waiting.length > 0 || from ? { next: 'open', data } : { end: 'done', data };
}

async function listMore(wiki: Wiki, { source, from }: SweepData): Promise<{ from?: string; waiting: string[] }> {
  if ('titles' in source) return { waiting: [] };
  const part = await ('category' in source
    ? categoryMembers(wiki, source.category, from)
    : pagesCiting(wiki, source.domain, from));
  return { from: part.next, waiting: [...new Set(part.pages.map(({ title }) => title))] };
}

/** Opening pages faster than the allowances serve them would only make their checks go stale. */
async function waitForRoom({ table, clock, budgets }: Context, { data, group }: Job<SweepData>): Promise<number> {
  const now = clock.now();
  const waits = ['validate', PLAYBACK, INDEX, CAPTURE, editBudget(data.wiki)].map(async (list) => {
    const lines = await backlogOf(table, list, now);
    if (!lines.some((line) => line.group === group && line.due >= COUNT_CAP)) return 0;
    // Under a minute keeps `page` and `watch --once` going, which is no use while the list stands still.
    return freeAt(await budgets.state(list)) > now + MINUTE ? 5 * MINUTE : MINUTE - SECOND;
  });
  return Math.max(...(await Promise.all(waits)));
}

export interface PageRequest {
  askedAt: number;
  askedIn: LinkData['askedIn'];
  priority: number;
  group: string;
  reviewed?: boolean;
  /** Only the links to this domain. */
  domain?: string;
}

/** Starts every workable link of a page now, also those that are waiting or held. A look leaves those as they are. */
export async function requestPage(
  { jobs }: Context,
  reader: PageReader,
  wiki: Wiki,
  page: WikiPage | undefined,
  { askedAt, askedIn, priority, group, reviewed, domain }: PageRequest,
): Promise<Omit<SweptPage, 'title'>> {
  if (!page) return { reason: 'There is no such page' };
  const open = await reader.open(wiki, page);
  if (!(open instanceof OpenPage)) return { reason: open.reason };
  const ref = { wiki: wiki.id, pageId: page.id, page: page.title };
  const isWanted = (url: string): boolean => !domain || `.${URL.parse(absolute(url))?.hostname}`.endsWith(`.${domain}`);
  const urls = new Set(open.links.flatMap(({ url, isArchive }) => (!isArchive && isWanted(url) ? [url] : [])));
  const { workable, passedOver } = open.sift('request', urls);
  let someAreReady = false;
  for (const { url, cited } of workable) {
    const data: LinkData = { ...ref, url, cited, askedAt, askedIn, reviewed, origin: 'request' };
    const identity = (isLook(data) ? lookIdentity : linkIdentity)(ref, url);
    const isEarlier = (job: Job<LinkData>): boolean => job.data.askedAt !== askedAt;
    // One that has ended since the request may have changed the page after we read it.
    const reopen = (job: Job<LinkData>): boolean => isEarlier(job) && (job.finishedAt ?? 0) <= askedAt;
    const options = { step: 'check' as const, priority, group, reopen };
    const { id, created } = await jobs.enqueue(linkKind, identity, data, options);
    if (created) continue;
    await jobs.steer(linkKind, id, (job): LinkResult | undefined => {
      someAreReady ||= isReady(job);
      if (isFinished(job) || !isEarlier(job)) return undefined;
      // A sweep must not push a new link down to its own priority.
      const urgency = { priority: Math.min(priority, job.priority), group };
      // Its edit may be under way, and must still find it ready.
      if (isReady(job))
        return { next: 'ready', at: job.dueAt, ...urgency, data: { ...job.data, askedAt, askedIn, origin: 'request' } };
      const { addedAt, revisionId, rechecks } = job.data;
      return { next: 'check', ...urgency, data: { ...data, addedAt, revisionId, rechecks } };
    });
  }
  if (someAreReady) await callEdit({ jobs }, ref, { priority, group });
  if (workable.length > 0) return { pageId: page.id };
  const reasons = [...passedOver].map(([reason, count]) => `${reason} (${plural(count, 'link')})`);
  return { reason: reasons.join('. ') || 'It has no links to look after' };
}
