import { digest } from '../core/text.ts';
import { DAY } from '../core/time.ts';
import { allRows, rowsOf, sortable, withPrefix } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Key, Table } from '../storage/table.ts';

/** One pass over a site, by the command or on the schedule. */
export interface SiteRun {
  /** The site's id, a slash, and a part that sorts by time. */
  id: string;
  source: string;
  scheduled: boolean;
  startedAt: number;
  /** The last time that anything happened. */
  updatedAt: number;
  finishedAt?: number;
  /** The pages that the source has. */
  total: number;
  succeeded: number;
  failed: number;
  skipped: number;
  /** Why it ended before every page was tried. */
  ending?: string;
  /** The blob key of the Markdown report, once the run has ended. */
  report?: string;
  /** The process that works it, unless it is scheduled. */
  owner?: string;
  /** The pages whose results are yet to be recorded, each with the time when its snapshot was asked for. */
  inFlight: { url: string; at: number }[];
  /** How far the run has read its list of pages. */
  cursor: number;
}

export const GROUP_PREFIX = 'site:';

function keyOf(id: string): Key<SiteRun> {
  const [site = '', sk = ''] = id.split('/');
  return Rows.siteRun(site, sk);
}

/** The runs of every site, newest first. */
export async function siteRuns(table: Table, limit: number): Promise<SiteRun[]> {
  const entries = await table.queryIndex(Index.siteRuns(), { limit, descending: true });
  return (await rowsOf<SiteRun>(table, entries)).map(({ data }) => data);
}

/** The runs of one site, newest first. */
export async function runsOfSite(table: Table, site: string, limit: number): Promise<SiteRun[]> {
  return (await table.query<SiteRun>(keyOf(site).pk, { limit, descending: true })).map(({ data }) => data);
}

export async function readRun(table: Table, id: string): Promise<SiteRun | undefined> {
  return (await table.get<SiteRun>(keyOf(id)))?.data;
}

export async function saveRun(table: Table, run: SiteRun): Promise<void> {
  await table.put({
    ...keyOf(run.id),
    index: { pk: Index.siteRuns(), sk: `${sortable(run.startedAt)}#${run.id}` },
    data: run,
  });
}

export function newRun(id: string, facts: Pick<SiteRun, 'source' | 'scheduled' | 'startedAt' | 'owner'>): SiteRun {
  return {
    id,
    ...facts,
    updatedAt: facts.startedAt,
    total: 0,
    succeeded: 0,
    failed: 0,
    skipped: 0,
    inFlight: [],
    cursor: 0,
  };
}

/** Each site has a partition of its own in the queues, so that sites are served in rotation. */
export function groupOf({ id }: SiteRun): string {
  return GROUP_PREFIX + id.split('/')[0];
}

export type SitePageResult = { url: string; at: number } & (
  | { status: 'archived'; snapshot: string; capturedAt: number }
  | { status: 'failed' | 'skipped'; reason: string }
);

/** They are needed until the report is written, and a large site on a busy deployment takes most of a year. */
const KEEP = 400 * DAY;

/** `askedAt` keeps the order, and makes a repeated call write the same row. */
export async function saveResult(table: Table, run: SiteRun, askedAt: number, result: SitePageResult): Promise<void> {
  const sk = `${result.status}#${sortable(askedAt)}#${digest(result.url)}`;
  await table.put({ ...Rows.siteResult(run.id, sk), data: result, expiresAt: askedAt + KEEP });
}

export async function* resultsOf(
  table: Table,
  run: SiteRun,
  status: SitePageResult['status'],
): AsyncGenerator<SitePageResult> {
  for await (const { data } of allRows<SitePageResult>(table, Rows.siteResult(run.id, '').pk, withPrefix(`${status}#`)))
    yield data;
}

/** What there is to say about the source. */
export async function saveNotes(table: Table, run: SiteRun, notes: string[]): Promise<void> {
  if (notes.length > 0) await table.put({ ...Rows.siteNotes(run.id), data: notes, expiresAt: run.startedAt + KEEP });
}

export async function notesOf(table: Table, run: SiteRun): Promise<string[]> {
  return (await table.get(Rows.siteNotes(run.id)))?.data ?? [];
}
