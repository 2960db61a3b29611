import type { Context } from '../context.ts';
import { allRows, updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { isOver, readItemJob, statusOf } from './item.ts';
import { ITEM, itemIdOf, itemJobId, stashBlock } from './kinds.ts';

export interface StashRow {
  limit: number;
  /** The items that hold one of the `limit` places: in the queue, claimed, or about to be released. */
  fed: string[];
}

/** The ids of the fed items share one row. */
export const MAX_DRIPFEED = 1000;

export async function readStash(table: Table, stash: string): Promise<StashRow | undefined> {
  return (await table.get(Rows.stash(stash)))?.data;
}

export async function noteStash(table: Table, stash: string): Promise<void> {
  await table.put({ ...Rows.stash(stash), data: { limit: 0, fed: [] } }, null);
}

export async function setDripfeed(context: Context, stash: string, limit: number): Promise<void> {
  await updateRow(context.table, Rows.stash(stash), (row) => ({ data: { fed: row?.fed ?? [], limit } }));
  await audit(context, stash);
}

async function release({ jobs }: Context, id: string): Promise<void> {
  await jobs.forceTransition(ITEM, itemJobId(id), ({ state }) =>
    state === 'blocked' ? { next: 'capture', note: 'Dripfed into the queue' } : undefined,
  );
}

async function nextInStash({ jobs }: Context, stash: string, room: number, fed: string[]): Promise<string[]> {
  if (room <= 0) return [];
  const head = async (limit: number): Promise<string[]> =>
    (await jobs.blocked(stashBlock(stash), limit)).map(itemIdOf).filter((id) => !fed.includes(id));
  const first = await head(room);
  // The head of the stash can be items that another dispatcher is just releasing.
  return first.length === room ? first : (await head(room + fed.length)).slice(0, room);
}

/**
 * Frees the places of items that are over, and fills them. An item is released only after one conditional write
 * has given it a place, so any number of dispatchers together stay within the limit.
 */
export async function dripfeed(context: Context, stash: string, over: string[] = []): Promise<void> {
  const { table } = context;
  for (let row = await table.get(Rows.stash(stash)); row; row = await table.get(Rows.stash(stash))) {
    const kept = row.data.fed.filter((id) => !over.includes(id));
    const admitted = await nextInStash(context, stash, row.data.limit - kept.length, kept);
    if (admitted.length === 0 && kept.length === row.data.fed.length) return;
    if (!(await table.put({ ...row, data: { ...row.data, fed: [...kept, ...admitted] } }, row.version))) continue;
    for (const id of admitted) await release(context, id);
    return;
  }
}

/** Also mends what a crash left: a place whose item is over, or was never released. */
async function audit(context: Context, stash: string): Promise<void> {
  const over: string[] = [];
  for (const id of (await readStash(context.table, stash))?.fed ?? []) {
    const job = await readItemJob(context.table, id);
    if (!job || isOver(statusOf(job))) over.push(id);
    else if (job.state === 'blocked') await release(context, id);
  }
  await dripfeed(context, stash, over);
}

export async function dripfeedAll(context: Context, stop: AbortSignal): Promise<void> {
  for await (const { sk, data } of allRows<StashRow>(context.table, Rows.stash('').pk)) {
    if (stop.aborted) return;
    if (data.limit > 0 || data.fed.length > 0) await audit(context, sk);
  }
}
