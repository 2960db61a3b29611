import { CAPTURE, INDEX, PLAYBACK } from '../../archives/limits.ts';
import type { WikiConfig } from '../../config/wikis.ts';
import type { Context } from '../../context.ts';
import { digest, plural } from '../../core/text.ts';
import { DAY, MINUTE, SECOND } from '../../core/time.ts';
import { parseLink } from '../../core/url.ts';
import { AdmissionWindow } from '../../jobs/admission-window.ts';
import { USUAL_MAX_AGE } from '../../jobs/feature.ts';
import { type Job, type JobKind, Priority, type StepResult } from '../../jobs/job.ts';
import { sortable } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { Table } from '../../storage/table.ts';
import { categoryMembers, pagesCiting } from '../../wiki/client/lists.ts';
import { editService, readService } from '../../wiki/limits.ts';
import type { Wiki, WikiPage } from '../../wiki/wiki.ts';
import type { Link } from '../decide.ts';
import type { PageData } from '../page-job.ts';
import { isReady, isUnderWay, pageJobId } from '../page-job.ts';
import { changeLinks } from '../page-links.ts';
import { EditablePage, type PageReader } from '../page-reader.ts';

export type PageSource = { titles: string[] } | { category: string } | { domain: string };

/** Pages that a person asked for. It keeps its place in the list, so it survives any stop. */
export interface SweepData {
  wiki: string;
  source: PageSource;
  reviewed?: boolean;
  /** The wiki's mode when it was asked for. In one that does not edit, it is a dry run. */
  askedIn: WikiConfig['mode'];
  /** Where the wiki's list goes on, and the pages of the present part that are not opened yet. */
  from?: string;
  waiting?: string[];
  opened: number;
  /** Since when it has had as many pages in flight as it may. */
  stalledSince?: number;
}

/** One page of a sweep. Without an id it could not be worked on, and `reason` says why. */
export interface SweptPage {
  title: string;
  pageId?: number;
  reason?: string;
  isMissing?: true;
}

export const sweepKind: JobKind<SweepData, 'open'> = {
  name: 'sweep',
  first: 'open',
  steps: { open: { pool: 'validate', queue: ({ wiki }) => readService(wiki) } },
};

export const MAX_TITLES = 1000;
const PAGES_PER_STEP = 10;
/** Opening pages faster than the rate limits serve them would only make their checks go stale. */
const PAGES_IN_FLIGHT = 200;

/** The group of all that the `page` command starts, so that it can work on that alone. */
export const onDemandGroup = (wiki: string): string => `${wiki}+page`;

const runOf = (sweep: Job): string => `${sweep.id}#${sweep.createdAt}`;

/** Asking again for a sweep that is under way in the same mode joins it. */
export async function startSweep(
  context: Context,
  wiki: string,
  source: PageSource,
  reviewed: boolean,
): Promise<string> {
  const priority = 'titles' in source && source.titles.length <= 50 ? Priority.request : Priority.background;
  const askedIn = context.wikis.get(wiki).config.mode;
  const data = { wiki, source, reviewed, askedIn, opened: 0, ...('titles' in source && { waiting: source.titles }) };
  const identity = `${wiki}.${digest(JSON.stringify([source, reviewed]))}${askedIn === 'edit' ? '' : `.${askedIn}`}`;
  const options = { priority, group: onDemandGroup(wiki), reopen: true };
  return (await context.jobs.enqueue(sweepKind, identity, data, options)).id;
}

export async function sweptPages(table: Table, sweep: Job, from: number, limit: number): Promise<SweptPage[]> {
  return (await table.query<SweptPage>(Rows.sweptPage(runOf(sweep), 0).pk, { from: sortable(from), limit })).map(
    (row) => row.data,
  );
}

export async function openNextPages(
  context: Context,
  reader: PageReader,
  job: Job<SweepData>,
): Promise<StepResult<SweepData, 'open'>> {
  const { table, clock } = context;
  const { source, reviewed, askedIn, opened } = job.data;
  const wiki = context.wikis.get(job.data.wiki);
  if (askedIn !== 'edit' && askedIn !== wiki.config.mode)
    return { end: 'done', note: 'It was a dry run, and the mode has changed' };
  const window =
    job.priority === Priority.background ? new AdmissionWindow(context, job.group, PAGES_IN_FLIGHT) : undefined;
  if (window && !(await hasRoom(context, window))) {
    const { stalledSince = clock.now() } = job.data;
    return {
      next: 'open',
      at: clock.now() + (await waitForRoom(context, wiki.id, stalledSince)),
      data: { ...job.data, stalledSince },
    };
  }
  const { from, waiting } = job.data.waiting?.length
    ? { ...job.data, waiting: job.data.waiting }
    : await listMore(wiki, job.data);
  const titles = waiting.slice(0, PAGES_PER_STEP);
  const pages = await wiki.pagesByTitle(titles, { followRedirects: true });
  const request = {
    askedAt: Math.min(job.createdAt, clock.now()),
    askedIn,
    reviewed,
    domain: 'domain' in source ? source.domain : undefined,
    priority: job.priority,
    group: job.group,
  };
  const started: string[] = [];
  for (const [at, title] of titles.entries()) {
    const swept = { title, ...(await requestPage(context, reader, wiki, pages[at], request)) };
    if (swept.pageId !== undefined)
      started.push(pageJobId({ wiki: wiki.id, pageId: swept.pageId, dryRunIn: dryRunMode(askedIn) }));
    await table.put({ ...Rows.sweptPage(runOf(job), opened + at), data: swept, expiresAt: clock.now() + 30 * DAY });
  }
  await window?.admit(started, clock.now() + USUAL_MAX_AGE);
  const data = {
    ...job.data,
    from,
    waiting: waiting.slice(PAGES_PER_STEP),
    opened: opened + titles.length,
    stalledSince: undefined,
  };
  return data.waiting.length > 0 || from ? { next: 'open', data } : { end: 'done', data };
}

async function listMore(wiki: Wiki, { source, from }: SweepData): Promise<{ from?: string; waiting: string[] }> {
  if ('titles' in source) return { waiting: [] };
  const part = await ('category' in source
    ? categoryMembers(wiki, source.category, from)
    : pagesCiting(wiki, source.domain, from));
  return { from: part.next, waiting: [...new Set(part.pages.map(({ title }) => title))] };
}

async function hasRoom({ clock }: Context, window: AdmissionWindow): Promise<boolean> {
  if ((await window.members()).length + PAGES_PER_STEP <= PAGES_IN_FLIGHT) return true;
  const now = clock.now();
  const holdsPlace = (link: Link, data: PageData): boolean =>
    link.state.is === 'rate-limited' || isUnderWay(link, data, now) || (isReady(link) && (data.gapEndsAt ?? 0) <= now);
  const hasLeft = (job: Job | undefined): boolean => {
    const data = job?.data as PageData | undefined;
    return !data?.links.some((link) => link.request && holdsPlace(link, data));
  };
  return (await window.reclaim(hasLeft)) >= PAGES_PER_STEP;
}

/** Under a minute keeps `page` and `watch --once` going, which is no use while a service stands still. */
async function waitForRoom({ clock, throttle }: Context, wiki: string, stalledSince: number): Promise<number> {
  const now = clock.now();
  const times = await Promise.all(
    [PLAYBACK, INDEX, CAPTURE, editService(wiki)].map((service) => throttle.availableAt(service)),
  );
  if (Math.max(...times) > now + MINUTE && now - stalledSince >= MINUTE) return 5 * MINUTE;
  return Math.min(MINUTE - SECOND, SECOND + now - stalledSince);
}

const dryRunMode = (mode: WikiConfig['mode']): PageData['dryRunIn'] => (mode === 'edit' ? undefined : mode);

export interface PageRequest extends Pick<SweepData, 'askedIn' | 'reviewed'> {
  askedAt: number;
  priority: number;
  group: string;
  /** Only the links to this domain. */
  domain?: string;
}

/** Starts every eligible link of a page now, also those that are waiting or blocked. A dry run leaves those as they are. */
export async function requestPage(
  context: Context,
  reader: PageReader,
  wiki: Wiki,
  page: WikiPage | undefined,
  { askedAt, askedIn, priority, group, reviewed, domain }: PageRequest,
): Promise<Omit<SweptPage, 'title'>> {
  if (!page) return { reason: 'There is no such page', isMissing: true };
  const open = await reader.open(wiki, page);
  if (!(open instanceof EditablePage)) return { reason: open.reason };
  const isWanted = (url: string): boolean => !domain || `.${parseLink(url)?.hostname}`.endsWith(`.${domain}`);
  const urls = new Set(open.links.flatMap(({ url, isArchive }) => (!isArchive && isWanted(url) ? [url] : [])));
  const { eligible, passedOver } = open.filter('request', urls);
  const ref = { wiki: wiki.id, pageId: page.id, page: page.title, dryRunIn: dryRunMode(askedIn) };
  await changeLinks(context, ref, eligible, (url, known) => {
    // One that has ended since the request may have changed the page after we read it.
    if (known?.request?.at === askedAt || (known?.state.is === 'done' && known.state.at > askedAt)) return undefined;
    // A sweep must not push a new link down to its own priority.
    const own = known && known.state.is !== 'done' ? (known.priority ?? Priority.normal) : priority;
    const asked = {
      origin: 'request',
      request: { at: askedAt, reviewed },
      priority: Math.min(priority, own),
      group,
    } as const;
    // Its edit may be under way, and must still find it ready.
    if (known && isReady(known) && !ref.dryRunIn) return { ...known, ...asked, request: { at: askedAt } };
    const { addedAt, revisionId, rechecks } = known ?? {};
    return {
      url,
      state: { is: 'waiting', until: context.clock.now() },
      ...asked,
      checkFrom: askedAt,
      addedAt,
      revisionId,
      rechecks,
    };
  });
  if (eligible.length > 0) return { pageId: page.id };
  const reasons = [...passedOver].map(([reason, count]) => `${reason} (${plural(count, 'link')})`);
  return { reason: reasons.join('. ') || 'It has no links to look after' };
}
