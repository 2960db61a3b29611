import { DAY } from '../core/time.ts';
import { sortable } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Key, NewRow } from '../storage/table.ts';
import { isFinished, type Job } from './job.ts';

/** Where each job stands in the table and its index. Every unfinished job is in the index, so none can be forgotten. */

const KEEP_DONE = 30 * DAY;
const KEEP_FAILED = 90 * DAY;
const PRIORITY_OFFSET = 5_000_000;

export function jobIdOf({ pk, sk }: Key): string {
  return pk.slice('job#'.length) + (sk === '-' ? '' : sk);
}

/** A queue is made of partitions: one for each priority, step and group, in the order of due time. */
export interface Partition {
  prefix: string;
  priority: number;
  kind: string;
  step: string;
  group: string;
}

export function readIndexKey(sortKey: string): { partition: Partition; dueAt: number } {
  const parts = sortKey.split('#');
  const [rank, kind = '', step = '', group = '', due] = parts;
  const prefix = `${parts.slice(0, 4).join('#')}#`;
  return { partition: { prefix, priority: Number(rank) - PRIORITY_OFFSET, kind, step, group }, dueAt: Number(due) };
}

function indexKeyOf(job: Job): Key | undefined {
  const rank = String(Math.max(0, Math.min(9_999_999, job.priority + PRIORITY_OFFSET))).padStart(7, '0');
  if (job.lease) return { pk: Index.active(job.pool), sk: `${sortable(job.lease.until)}#${job.id}` };
  if (job.state === 'blocked')
    return { pk: Index.blocked(job.blockedReason ?? ''), sk: `${rank}#${sortable(job.createdAt)}#${job.order}` };
  if (job.state === 'failed') return { pk: Index.failed(), sk: `${sortable(job.finishedAt ?? 0)}#${job.id}` };
  if (job.state === 'done') return undefined;
  const group = job.group.replaceAll('#', '_');
  return {
    pk: Index.ready(job.queue),
    sk: [rank, job.kind, job.step, group, sortable(job.dueAt), job.order].join('#'),
  };
}

export function jobRow(job: Job): NewRow<Job> {
  const expires = isFinished(job) && !job.permanent && !job.lease;
  const { keep = job.state === 'done' ? KEEP_DONE : KEEP_FAILED } = job;
  return {
    ...Rows.job(job.id),
    data: job,
    index: indexKeyOf(job),
    expiresAt: expires ? (job.finishedAt ?? 0) + keep : undefined,
  };
}
