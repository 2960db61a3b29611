import { DAY } from '../core/time.ts';
import { sortable } from '../storage/rows.ts';
import type { Key, NewRow } from '../storage/table.ts';
import { isFinished, type Job, type Lane } from './job.ts';

/** Where each job stands in the table and its index. Every unfinished job has a place, so none can be forgotten. */

const KEEP_DONE = 30 * DAY;
const KEEP_FAILED = 90 * DAY;
const PRIORITY_OFFSET = 5_000_000;

export const FAILED = 'failed';
export const readyList = (list: string): string => `ready#${list}`;
export const activeList = (lane: Lane): string => `active#${lane}`;
export const heldList = (name: string): string => `held#${name}`;

export function jobKey(id: string): Key {
  const slash = id.indexOf('/');
  return slash < 0 ? { pk: `job#${id}`, sk: '-' } : { pk: `job#${id.slice(0, slash)}`, sk: id.slice(slash) };
}

export function jobIdOf({ pk, sk }: Key): string {
  return pk.slice('job#'.length) + (sk === '-' ? '' : sk);
}

/** A ready list is made of lines: one for each priority, step and group, in the order of due time. */
export interface Line {
  prefix: string;
  priority: number;
  kind: string;
  step: string;
  group: string;
}

export function readPlace(sortKey: string): { line: Line; dueAt: number } {
  const parts = sortKey.split('#');
  const [rank, kind = '', step = '', group = '', due] = parts;
  const prefix = `${parts.slice(0, 4).join('#')}#`;
  return { line: { prefix, priority: Number(rank) - PRIORITY_OFFSET, kind, step, group }, dueAt: Number(due) };
}

function placeOf(job: Job): Key | undefined {
  const rank = String(Math.max(0, Math.min(9_999_999, job.priority + PRIORITY_OFFSET))).padStart(7, '0');
  if (job.lease) return { pk: activeList(job.lane), sk: `${sortable(job.lease.until)}#${job.id}` };
  if (job.state === 'held') return { pk: heldList(job.list), sk: `${rank}#${sortable(job.createdAt)}#${job.order}` };
  if (job.state === 'failed') return { pk: FAILED, sk: `${sortable(job.finishedAt ?? 0)}#${job.id}` };
  if (job.state === 'done') return undefined;
  const group = job.group.replaceAll('#', '_');
  return { pk: readyList(job.list), sk: [rank, job.kind, job.step, group, sortable(job.dueAt), job.order].join('#') };
}

export function jobRow<Stored extends Job>(job: Stored): NewRow<Stored> {
  const expires = isFinished(job) && !job.permanent && !job.lease;
  const { keep = job.state === 'done' ? KEEP_DONE : KEEP_FAILED } = job;
  return {
    ...jobKey(job.id),
    data: job,
    index: placeOf(job),
    expiresAt: expires ? (job.finishedAt ?? 0) + keep : undefined,
  };
}
