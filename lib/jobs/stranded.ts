import { plural } from '../core/text.ts';
import { allEntries, LAST, sortable } from '../storage/rows.ts';
import type { Context } from './context.ts';
import type { Job, Lane } from './job.ts';
import { activeList, jobIdOf, readyList } from './places.ts';
import { linesOf } from './ready-list.ts';
import { setBack } from './transitions.ts';
import { trustedTime } from './wrong-clock.ts';

/** The search of a line ends after this many sound jobs in a row, so its cost does not grow with the backlog. */
const SOUND_IN_A_ROW = 50;

/** Sets back the jobs that a clock which ran ahead has left in the future. They stand at the far end of their lines. */
export async function bringBack(context: Context, lane: Lane, lists: string[]): Promise<void> {
  const { table, clock, reporter } = context;
  await trustedTime(table, clock.now());
  let count = await search(context, activeList(lane), '');
  for (const list of lists) {
    for (const { line } of await linesOf(table, list)) count += await search(context, readyList(list), line.prefix);
  }
  if (count > 0) reporter.warn(`A clock that ran ahead had put off ${plural(count, 'job')}. That is mended.`);
}

async function search({ table, clock, jobs }: Context, list: string, prefix: string): Promise<number> {
  let [count, sound] = [0, 0];
  const later = { from: prefix + sortable(clock.now()), to: prefix + LAST, descending: true };
  for await (const entry of allEntries(table, list, later)) {
    const row = await table.get<Job>(entry.row);
    if (row && setBack(row.data, clock.now()) !== row.data) {
      // The store sets back each job that it reads, so writing it is enough.
      await jobs.store.change(jobIdOf(row), (job) => job, row);
      [count, sound] = [count + 1, 0];
    } else if (++sound === SOUND_IN_A_ROW) break;
  }
  return count;
}
