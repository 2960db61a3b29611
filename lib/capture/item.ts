import type { Config } from '../config/schema.ts';
import { DAY } from '../core/time.ts';
import { identityOf } from '../core/url.ts';
import { readJob } from '../jobs/backlog.ts';
import { isFinished } from '../jobs/job.ts';
import type { StatusView } from '../jobs/status.ts';
import { sortable } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Key, Table } from '../storage/table.ts';
import { failuresOf, ITEM, type ItemData, type ItemJob, isItemId, isUnderWay, itemIdOf, itemJobId } from './kinds.ts';

export type ItemStatus = 'todo' | 'claimed' | 'done' | 'error' | 'stashed';

/** An item as people see it. */
export interface CaptureItem extends Omit<ItemData, 'ending' | 'settled'> {
  id: string;
  status: ItemStatus;
  queuedAt: number;
  /** Failed tries since it was queued, or since `citekeeper retry`. */
  failures: number;
  /** When a waiting item may next be tried. */
  dueAt: number;
  /** Of the present claim. */
  claimedAt?: number;
  finishedAt?: number;
  error?: string;
}

export const LIMBO_AFTER: number = DAY;

export function statusOf(job: ItemJob): ItemStatus {
  const { ending, settled } = job.data;
  const isRetried = settled && !isFinished(job);
  if (ending && !isRetried) return ending.error === undefined ? 'done' : 'error';
  if (isFinished(job)) return 'error';
  if (job.state === 'blocked') return 'stashed';
  return job.state === 'running' ? 'claimed' : 'todo';
}

export function isOver(status: ItemStatus): boolean {
  return status === 'done' || status === 'error';
}

export function isInLimbo({ claimedAt }: CaptureItem, now: number): boolean {
  return claimedAt !== undefined && now - claimedAt > LIMBO_AFTER;
}

export function itemOf(job: ItemJob, indexRow?: UrlIndexRow): CaptureItem {
  const { ending, settled: _, ...data } = job.data;
  const status = statusOf(job);
  return {
    ...data,
    id: itemIdOf(job),
    status,
    explanation: (indexRow?.explanation ?? data.explanation) || undefined,
    queuedAt: job.createdAt,
    failures: failuresOf(job),
    dueAt: job.dueAt,
    claimedAt: status === 'claimed' ? job.lease?.since : undefined,
    finishedAt: isOver(status) ? (ending?.at ?? job.finishedAt) : undefined,
    error: status === 'error' ? (ending?.error ?? job.result?.message) : undefined,
  };
}

function noteOf({ status, error, attempts }: CaptureItem): string | undefined {
  const last = attempts.at(-1);
  if (status === 'done') return last?.warning && `Incomplete: ${last.warning}`;
  return status === 'todo' && last?.error ? `Try ${attempts.length}: ${last.error}` : error;
}

/** Its state is the item's, which scripts written for mnbot know, and not its job's. */
export function statusOfItem(item: CaptureItem, now: number): StatusView & { state: ItemStatus } {
  const { id, url, status, dueAt, failures, attempts, adminLog = [] } = item;
  const history = [
    ...attempts.map(({ at, pipeline, error, status }) => ({
      at,
      text: `${pipeline}: ${error ?? (status ? `HTTP ${status}` : 'No result yet')}`,
    })),
    ...adminLog.map(({ at, by, action, reason }) => ({ at, text: `${by}: ${action}${reason ? ` (${reason})` : ''}` })),
  ];
  return {
    id: itemJobId(id),
    kind: ITEM.name,
    step: ITEM.first,
    url,
    state: status,
    dueAt: status === 'todo' && dueAt > now ? dueAt : undefined,
    note: noteOf(item),
    tries: failures,
    history: history.sort((a, b) => a.at - b.at),
  };
}

/** The pipeline that is working on the item now. */
export function holderOf({ status, attempts }: CaptureItem): string | undefined {
  const last = attempts.at(-1);
  return status === 'claimed' && isUnderWay(last) ? last.pipeline : undefined;
}

export async function readItemJob(table: Table, id: string): Promise<ItemJob | undefined> {
  return isItemId(id) ? readJob<ItemJob>(table, itemJobId(id.toLowerCase())) : undefined;
}

export async function itemOfJob(table: Table, job: ItemJob): Promise<CaptureItem> {
  return itemOf(job, (await table.get<UrlIndexRow>(urlIndexKey(job, job.data.url)))?.data);
}

/** Gives nothing for text that is no item's id. */
export async function readItem(table: Table, id: string): Promise<CaptureItem | undefined> {
  const job = await readItemJob(table, id);
  return job && itemOfJob(table, job);
}

export function itemLink({ viewer }: Config, id: string): string | undefined {
  return viewer.url && `${viewer.url}/item/${id}`;
}

const seconds = (time: number | undefined): number | null => (time === undefined ? null : time / 1000);

/** The item in mnbot's shape. `script` is the text of its custom JavaScript. */
export function itemJson(item: CaptureItem, script?: string): Record<string, unknown> {
  return {
    id: item.id,
    item: item.url,
    queued_by: item.queuedBy,
    pipeline_type: 'brozzler',
    status: item.status,
    attempts: item.attempts.map(({ pipeline, at, version, error }) => ({
      pipeline,
      time: seconds(at),
      ver: version,
      error,
    })),
    queued_at: seconds(item.queuedAt),
    claimed_at: seconds(item.claimedAt),
    finished_at: seconds(item.finishedAt),
    expires: null,
    explanation: item.explanation ?? null,
    parent_item: item.parent ?? null,
    priority: item.nice,
    run_on: item.pipeline ?? null,
    stash: item.stash ?? null,
    admin_log: (item.adminLog ?? []).map(({ at, action, by, reason }) => ({ time: seconds(at), action, by, reason })),
    metadata: { ua: item.userAgent, custom_js: script ?? null },
  };
}

/**
 * Files an item under its URL and, once it is over, in the list of finished ones. It also holds a changed
 * explanation, which a running worker would overwrite in the job's row.
 */
export interface UrlIndexRow {
  id: string;
  explanation?: string;
}

export function urlIndexOf(url: string): string {
  return Rows.itemByUrl(identityOf(url).resource, '').pk;
}

export function urlIndexKey(job: Pick<ItemJob, 'id' | 'createdAt'>, url: string): Key<UrlIndexRow> {
  return Rows.itemByUrl(identityOf(url).resource, `${sortable(job.createdAt)}#${itemIdOf(job)}`);
}
