import { Index } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import type { JobContext } from './context.ts';
import type { Partition } from './index-keys.ts';
import type { Pool } from './job.ts';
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

export function countActive(table: Table, pool: Pool, cap: number = COUNT_CAP): Promise<number> {
  return count(table, Index.active(pool), cap);
}

export function countBlocked(table: Table, name: string, cap: number = COUNT_CAP): Promise<number> {
  return count(table, Index.blocked(name), cap);
}

export function countFailed(table: Table): Promise<number> {
  return count(table, Index.failed(), COUNT_CAP);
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
