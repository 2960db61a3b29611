import { allEntries, LAST, sortable } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import type { JobContext } from './context.ts';
import { jobIdOf, type Partition } from './index-keys.ts';
import type { Job, Pool } from './job.ts';
import { dueIn, partitionsOf } from './ready-queue.ts';

/** Counting stops here, so that a million jobs cost what a thousand do. Show this count as "1,000+". */
export const COUNT_CAP = 1000;

export interface PartitionBacklog extends Omit<Partition, 'prefix'> {
  queue: string;
  due: number;
  later: number;
  /** The due time of the first job: in the past, it tells how long the partition is held up. */
  firstAt: number;
}

export async function backlogOf(table: Table, queue: string, now: number): Promise<PartitionBacklog[]> {
  return Promise.all(
    (await partitionsOf(table, queue)).map(async ({ partition, dueAt }) => {
      const { prefix: _, ...described } = partition;
      const due = dueAt > now ? [] : await dueIn(table, queue, partition, { to: now, limit: COUNT_CAP });
      const later = await dueIn(table, queue, partition, { from: now + 1, limit: COUNT_CAP });
      return { ...described, queue, due: due.length, later: later.length, firstAt: dueAt };
    }),
  );
}

async function count(table: Table, index: string, limit: number): Promise<number> {
  return (await table.queryIndex(index, { limit })).length;
}

export function countWaiting(table: Table, queue: string): Promise<number> {
  return count(table, Index.ready(queue), COUNT_CAP);
}

export function countActive(table: Table, pool: Pool, cap: number = COUNT_CAP): Promise<number> {
  return count(table, Index.active(pool), cap);
}

export function countBlocked(table: Table, name: string, cap: number = COUNT_CAP): Promise<number> {
  return count(table, Index.blocked(name), cap);
}

export function countFailed(table: Table): Promise<number> {
  return count(table, Index.failed(), COUNT_CAP);
}

/** Whether any of a pool's jobs has a live lease. */
export async function isWorked(table: Table, pool: Pool, now: number): Promise<boolean> {
  return (await table.queryIndex(Index.active(pool), { from: sortable(now), limit: 1 })).length > 0;
}

/** For a reader that has only the table. */
export async function readJob<Stored extends Job = Job>(table: Table, id: string): Promise<Stored | undefined> {
  return (await table.get(Rows.job<Stored>(id)))?.data;
}

async function jobsAt(table: Table, index: string, limit: number): Promise<Job[]> {
  const entries = await table.queryIndex(index, { limit });
  const rows = await Promise.all(entries.map(({ row }) => table.get(Rows.job(jobIdOf(row)))));
  // Any place in the partition will do: renewing a lease moves a job within it.
  return rows.flatMap((row) => (row?.index?.pk === index ? [row.data] : []));
}

/** The first jobs of a queue, by priority. */
export function waitingJobs(table: Table, queue: string, limit: number): Promise<Job[]> {
  return jobsAt(table, Index.ready(queue), limit);
}

/** The jobs of a pool that have a lease. */
export function activeJobs(table: Table, pool: Pool): Promise<Job[]> {
  return jobsAt(table, Index.active(pool), COUNT_CAP);
}

export async function* blockedJobIds(table: Table, reason: string): AsyncGenerator<string> {
  for await (const { row } of allEntries(table, Index.blocked(reason))) yield jobIdOf(row);
}

/** Only those that had failed by a time, so that one which is retried and fails again is not met twice. */
export async function* failedJobIds(table: Table, by: number): AsyncGenerator<string> {
  for await (const { row } of allEntries(table, Index.failed(), { to: sortable(by) + LAST })) yield jobIdOf(row);
}

export function showCount(value: number): string {
  return value >= COUNT_CAP ? `${value.toLocaleString('en')}+` : String(value);
}

/** Whether work could use a queue's service by a time, without overtaking a job that waits for it. */
export async function isQueueClear(
  { table, throttle, clock }: Pick<JobContext, 'table' | 'throttle' | 'clock'>,
  queue: string,
  by: number,
): Promise<boolean> {
  if ((await throttle.availableAt(queue)) > by) return false;
  return (await partitionsOf(table, queue)).every(({ dueAt }) => dueAt > clock.now());
}
