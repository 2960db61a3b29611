import { plural } from '../core/text.ts';
import { allEntries, LAST, sortable } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import { trustedTime } from '../storage/wrong-clock.ts';
import type { JobContext } from './context.ts';
import { jobIdOf } from './index-keys.ts';
import type { Pool } from './job.ts';
import { partitionsOf } from './ready-queue.ts';
import { setBack } from './transitions.ts';

/** The search of a partition ends after this many sound jobs in a row, so its cost does not grow with the backlog. */
const SOUND_IN_A_ROW = 50;

/** Sets back the jobs that a clock which ran ahead has left in the future. They stand at the far end of their partitions. */
export async function bringBack(context: JobContext, pool: Pool, queues: string[]): Promise<void> {
  const { table, clock, reporter } = context;
  await trustedTime(table, clock.now());
  let count = await search(context, Index.active(pool), '');
  for (const queue of queues) {
    for (const { partition } of await partitionsOf(table, queue))
      count += await search(context, Index.ready(queue), partition.prefix);
  }
  if (count > 0)
    reporter.warn(`A clock that ran ahead had put off ${plural(count, 'job')}. They are due at the right time again.`);
}

async function search({ table, clock, jobs }: JobContext, queue: string, prefix: string): Promise<number> {
  let [count, sound] = [0, 0];
  const later = { from: prefix + sortable(clock.now()), to: prefix + LAST, descending: true };
  for await (const entry of allEntries(table, queue, later)) {
    const row = await table.get(Rows.job(jobIdOf(entry.row)));
    if (row && setBack(row.data, clock.now()) !== row.data) {
      // The store sets back each job that it reads, so writing it is enough.
      await jobs.store.change(jobIdOf(row), (job) => job, row);
      [count, sound] = [count + 1, 0];
    } else if (++sound === SOUND_IN_A_ROW) break;
  }
  return count;
}
