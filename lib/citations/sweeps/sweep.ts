import type { Context } from '../../context.ts';
import { digest } from '../../core/text.ts';
import type { JobContext } from '../../jobs/context.ts';
import { type Job, type JobKind, jobId, Priority } from '../../jobs/job.ts';
import { sortable } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { Table } from '../../storage/table.ts';
import { readService } from '../../wiki/limits.ts';
import { isBusyWithRequest, type PageJob } from '../page-job.ts';
import { jobsOfPage } from '../page-links.ts';
import type { Target } from '../rulings.ts';
import { noteFollowed } from './following.ts';
import type { Listed, PageSource } from './page-lists.ts';
import { dryRunOf, type Terms } from './start-links.ts';

/** Work on the existing links of many pages. It keeps its place in the list, so it survives any stop. */
export interface SweepData extends Terms {
  wiki: string;
  source: PageSource;
  /** Where the list goes on, and the pages of the present part that are not opened yet. */
  from?: string;
  waiting?: Listed['pages'];
  shortfall?: string;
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
  /** The page as a whole may not be edited. */
  isClosed?: true;
}

export const sweepKind: JobKind<SweepData, 'open'> = {
  name: 'sweep',
  first: 'open',
  steps: { open: { pool: 'validate', queue: ({ wiki }) => readService(wiki) } },
};

/** Opening pages faster than the rate limits serve them would only make their checks go stale. */
export const PAGES_IN_FLIGHT = 500;
/** This many titles go ahead of all other work. */
const FEW_TITLES = 50;

/** The group of all that one `page` command starts, so that it can work on that alone. */
export const onDemandGroup = (wiki: string, isDryRun = false): string => `${wiki}+${isDryRun ? 'dry-run' : 'page'}`;

export const runOf = (sweep: Job): string => `${sweep.id}#${sweep.createdAt}`;

export const isFullyOpened = ({ waiting, from }: SweepData): boolean => waiting?.length === 0 && from === undefined;

/** For a person. Asking again for a sweep that is under way on the same terms joins it. */
export async function startSweep(
  context: Context,
  wiki: string,
  source: PageSource,
  { reviewed = false, tasks, isDryRun }: Pick<Terms, 'reviewed' | 'tasks'> & { isDryRun?: boolean } = {},
): Promise<string> {
  const priority = 'titles' in source && source.titles.length <= FEW_TITLES ? Priority.request : Priority.background;
  const askedIn = isDryRun ? 'any' : context.wikis.get(wiki).config.mode;
  const terms = digest(JSON.stringify([source, reviewed, ...(tasks ?? [])]));
  const identity = `${wiki}.${terms}${askedIn === 'edit' ? '' : `.${askedIn}`}`;
  const id = jobId(sweepKind, identity);
  if (isDryRun) await noteFollowed(context, wiki);
  if (priority === Priority.background && (await hasPagesInFlight(context, id))) return id;
  const data: SweepData = { wiki, source, reviewed, tasks, askedIn, opened: 0 };
  const options = { priority, group: onDemandGroup(wiki, isDryRun), reopen: true };
  return (await context.jobs.enqueue(sweepKind, identity, data, options)).id;
}

/** A sweep's job ends when it has opened its last page, which is before that page is done. */
async function hasPagesInFlight(context: Context, id: string): Promise<boolean> {
  const sweep = await context.jobs.get<SweepData>(id);
  if (sweep?.state !== 'done' || !isFullyOpened(sweep.data)) return false;
  const last = await sweptPages(context.table, sweep, sweep.data.opened - PAGES_IN_FLIGHT, PAGES_IN_FLIGHT);
  const jobs = await Promise.all(last.map((page) => jobsStartedBy(context, sweep, page)));
  return jobs.flat().some((job) => isBusyWithRequest(job, context.clock.now()));
}

export async function jobsStartedBy(
  context: JobContext,
  { data }: Job<SweepData>,
  { pageId }: SweptPage,
): Promise<PageJob[]> {
  const all = pageId === undefined ? [] : await jobsOfPage(context, { wiki: data.wiki, pageId });
  return all.filter((job) => job.data.dryRunIn === dryRunOf(data));
}

/** Carries a ruling, or the end of one, to the pages of a wiki that cite its target. */
export async function sweepTarget({ jobs, clock }: JobContext, wiki: string, target: Target): Promise<void> {
  const data: SweepData = { wiki, source: { target }, origin: 'recheck', askedIn: 'edit', opened: 0 };
  // One that is under way has passed some pages already.
  const identity = `${wiki}.${digest(JSON.stringify([target, clock.now()]))}`;
  await jobs.enqueue(sweepKind, identity, data, { priority: Priority.background, group: `${wiki}+rulings` });
}

export async function sweptPages(table: Table, sweep: Job, from: number, limit: number): Promise<SweptPage[]> {
  return (await table.query<SweptPage>(Rows.sweptPage(runOf(sweep), 0).pk, { from: sortable(from), limit })).map(
    (row) => row.data,
  );
}
