import type { Context } from '../context.ts';
import { AdmissionWindow } from '../jobs/admission-window.ts';
import type { Job } from '../jobs/job.ts';
import { allRows } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { isOver, statusOf } from './item.ts';
import { ITEM, type ItemJob, stashBlock } from './kinds.ts';

export interface StashRow {
  /** How many of its items may be in the queue or claimed. */
  limit: number;
}

/** The places of a stash's admission window share one row. */
export const MAX_DRIPFEED = 1000;

export async function readStash(table: Table, stash: string): Promise<StashRow | undefined> {
  return (await table.get(Rows.stash(stash)))?.data;
}

export async function noteStash(table: Table, stash: string): Promise<void> {
  await table.put({ ...Rows.stash(stash), data: { limit: 0 } }, null);
}

export async function setDripfeed(context: Context, stash: string, limit: number): Promise<void> {
  await context.table.put({ ...Rows.stash(stash), data: { limit } });
  await audit(context, stash);
}

async function windowOf(context: Context, stash: string): Promise<AdmissionWindow> {
  return new AdmissionWindow(context, stashBlock(stash), (await readStash(context.table, stash))?.limit ?? 0);
}

const hasLeft = (job: Job | undefined): boolean => !job || isOver(statusOf(job as ItemJob));

function unblock({ jobs }: Context, id: string): Promise<boolean> {
  return jobs.forceTransition(ITEM, id, ({ state }) =>
    state === 'blocked' ? { next: 'capture', note: 'Dripfed into the queue' } : undefined,
  );
}

async function nextInStash({ jobs }: Context, stash: string, window: AdmissionWindow): Promise<string[]> {
  const members = await window.members();
  const room = window.limit - members.length;
  if (room <= 0) return [];
  const head = async (limit: number): Promise<string[]> =>
    (await jobs.blocked(stashBlock(stash), limit)).map(({ id }) => id).filter((id) => !members.includes(id));
  const first = await head(room);
  // The head of the stash can be items that another dispatcher is just unblocking.
  return first.length === room ? first : (await head(room + members.length)).slice(0, room);
}

/**
 * Frees the places of the jobs that are over, and fills the window. An item is unblocked only once it has a place, so
 * any number of dispatchers together stay within the limit.
 */
export async function dripfeed(context: Context, stash: string, over: string[] = []): Promise<void> {
  const window = await windowOf(context, stash);
  await window.release(...over);
  const wanted = await nextInStash(context, stash, window);
  const ended: string[] = [];
  let raced = false;
  for (const id of await window.admit(wanted)) {
    if (await unblock(context, id)) continue;
    // Another dispatcher chose it too, and it may even have ended since.
    raced = true;
    if (hasLeft(await context.jobs.get(id))) ended.push(id);
  }
  if (raced) await dripfeed(context, stash, ended);
}

/** Also fixes what a crash left: a place whose item is over, or was never unblocked. */
async function audit(context: Context, stash: string): Promise<void> {
  const window = await windowOf(context, stash);
  await window.reclaim(async (job) => {
    if (job?.state === 'blocked') await unblock(context, job.id);
    return hasLeft(job);
  });
  if (window.limit > 0) await dripfeed(context, stash);
}

export async function dripfeedAll(context: Context, stop: AbortSignal): Promise<void> {
  for await (const { sk } of allRows<StashRow>(context.table, Rows.stash('').pk)) {
    if (stop.aborted) return;
    await audit(context, sk);
  }
}
