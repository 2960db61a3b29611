import pMap from 'p-map';
import { DAY, isoDay, MINUTE } from '../core/time.ts';
import { outcomesOfDay } from '../jobs/outcomes.ts';
import { isAhead } from '../jobs/wrong-clock.ts';
import { allEntries, LAST, sortable } from '../storage/rows.ts';
import type { IndexEntry, Row, Table } from '../storage/table.ts';
import { after, outcomesAt } from './activity.ts';
import { applyBatch, closeDay, type ReportsHome } from './batch.ts';

/**
 * Derives the logs and totals from the outcome rows, a batch at a time. A batch is first fixed in one row by a
 * conditional write, and then applied by steps that are safe to repeat: so overlapping runs agree on it, and a
 * crashed run's batch is finished by the next.
 *
 * Three passes walk the index, one behind the other. The later ones pick up rows that came into view behind the
 * first, through the index's lag or a worker's slow clock. A ledger tells them what is logged already.
 */
const LAGS = [0, 15 * MINUTE, DAY];
const BATCH = 500;
/** Outcome rows are gone by then. */
const REACH = 181 * DAY;
const KEY = { pk: 'roll-up', sk: '-' };

interface Batch {
  pass: number;
  first: string;
  last: string;
  ids: string[];
}

interface Progress {
  /** For each pass, the place in the index up to which it has read. */
  cursors: string[];
  batches: number;
  pending?: Batch;
}

const ledgerOf = (pass: number): string => `roll-up#${pass}`;
const timeOf = (place: string): number => Number.parseInt(place, 10);
/** 64 bits of the digest that ends an entry's sort key. */
const idOf = ({ index }: IndexEntry): string => index.sk.slice(-16);
const startOfDay = (time: number): number => Math.floor(time / DAY) * DAY;
/** A place after every outcome of this millisecond. */
const endOf = (time: number): string => `${sortable(time)}~`;

/** Brings the logs, totals and search rows up to date. Once `stop` aborts, the rest is left for the next run. */
export async function updateLogs(home: ReportsHome, stop?: AbortSignal): Promise<void> {
  const now = home.clock.now();
  for (let pass = 0; pass < LAGS.length && !stop?.aborted; ) {
    const row = (await home.table.get<Progress>(KEY)) ?? (await begin(home.table, now));
    if (row?.data.pending) await finish(home, row, row.data.pending);
    else if (row && isAhead(timeOf(row.data.cursors[0] ?? ''), home.clock.now())) await goBack(home.table, row, now);
    else if (row && !(await advance(home, row, pass, now))) pass++;
  }
}

async function begin(table: Table, now: number): Promise<Row<Progress> | undefined> {
  const days = Array.from({ length: REACH / DAY }, (_, age) => startOfDay(now) - age * DAY);
  const ifUsed = async (day: number): Promise<number> =>
    (await table.queryIndex(outcomesOfDay(isoDay(day)), { limit: 1 })).length > 0 ? day : now - DAY;
  const start = endOf(Math.min(now - DAY, ...(await pMap(days, ifUsed, { concurrency: 16 }))) - 1);
  return table.put<Progress>({ ...KEY, data: { cursors: LAGS.map(() => start), batches: 0 } }, null);
}

/** A clock that ran ahead has left the passes in the future. They read on from before the last batch that is past. */
async function goBack(table: Table, row: Row<Progress>, now: number): Promise<void> {
  const [last] = await table.query(ledgerOf(0), { to: endOf(now), descending: true, limit: 1 });
  const start = endOf(last ? timeOf(last.sk) - Math.max(...LAGS) : now - REACH);
  await table.put({ ...KEY, data: { ...row.data, cursors: LAGS.map(() => start) } }, row.version);
}

/** Takes one step of a pass. False means that it has caught up. */
async function advance(home: ReportsHome, row: Row<Progress>, pass: number, now: number): Promise<boolean> {
  const { table } = home;
  const { cursors, batches } = row.data;
  const cursor = [cursors[pass] ?? '', endOf(startOfDay(now - REACH) - 1)].sort()[1] ?? '';
  const limit = [endOf(now - (LAGS[pass] ?? 0)), cursors[pass - 1] ?? LAST].sort()[0] ?? '';
  if (cursor >= limit) return false;
  const day = startOfDay(timeOf(cursor) + (cursor.endsWith('~') ? 1 : 0));
  const entries = await table.queryIndex(outcomesOfDay(isoDay(day)), { from: after(cursor), to: limit, limit: BATCH });
  const reached = entries.at(-1)?.index.sk ?? endOf(day + DAY - 1);
  if (reached > limit) return false;
  if (entries.length === 0 && pass === LAGS.length - 1) await closeDay(home, isoDay(day));
  const logged = await loggedAmong(table, entries);
  const fresh = entries.filter((entry) => !logged.has(idOf(entry)));
  const [first, last] = [fresh[0]?.index.sk, fresh.at(-1)?.index.sk];
  const pending = first && last ? { pass, first, last, ids: fresh.map(idOf) } : undefined;
  const data = { cursors: cursors.with(pass, reached), batches: batches + (pending ? 1 : 0), pending };
  const claimed = await table.put({ ...KEY, data }, row.version);
  if (claimed && pending) await finish(home, claimed, pending, fresh);
  return true;
}

/**
 * A pass's ledger has a row for each batch, under its last entry. All are asked, since a pass that has gone back
 * meets its own batches again. Only then can two of them overlap.
 */
async function loggedAmong(table: Table, entries: IndexEntry[]): Promise<Set<string>> {
  const [from, to] = [entries[0]?.index.sk, entries.at(-1)?.index.sk];
  const rows: Row<string[]>[] = [];
  for (let pass = 0; pass < LAGS.length && to; pass++) {
    rows.push(...(await table.query<string[]>(ledgerOf(pass), { from, to, limit: 2 * BATCH })));
    rows.push(...(await table.query<string[]>(ledgerOf(pass), { from: after(to), limit: 2 })));
  }
  return new Set(rows.flatMap(({ data }) => data));
}

async function finish(home: ReportsHome, row: Row<Progress>, batch: Batch, known?: IndexEntry[]): Promise<void> {
  const { table } = home;
  const { pass, last, ids } = batch;
  const outcomes = await outcomesAt(table, known ?? (await entriesOf(table, batch)));
  if (outcomes.length < ids.length && timeOf(last) > home.clock.now() - REACH / 2) {
    throw new Error('The index is behind, so the logs will be brought up to date later');
  }
  await applyBatch(home, row.data.batches, outcomes);
  await table.put({ pk: ledgerOf(pass), sk: last, data: ids, expiresAt: timeOf(last) + REACH + 2 * DAY });
  await table.put({ ...KEY, data: { ...row.data, pending: undefined } }, row.version);
}

async function entriesOf(table: Table, { first, last, ids }: Batch): Promise<IndexEntry[]> {
  const wanted = new Set(ids);
  const entries: IndexEntry[] = [];
  for await (const entry of allEntries(table, outcomesOfDay(isoDay(timeOf(first))), { from: first, to: last })) {
    if (wanted.has(idOf(entry))) entries.push(entry);
  }
  return entries;
}
