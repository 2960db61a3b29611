import { text as textOf } from 'node:stream/consumers';
import { pMapIterable } from 'p-map';
import type { EventSource, NewEvent } from '../core/events.ts';
import { DAY } from '../core/time.ts';
import type { PlacedEvent } from '../events/event-log.ts';
import type { Backend } from '../jobs/context.ts';
import type { Blobs } from '../storage/blobs.ts';
import { allRows } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Key } from '../storage/table.ts';
import { sumTallies } from './tally.ts';
import { type HostShard, hostTally } from './totals.ts';

export type ReportsStore = Pick<Backend, 'table' | 'blobs' | 'clock'>;

/** A shard is written again with each batch, and DynamoDB bills by the kilobyte. */
const FULL_SHARD = 30_000;
/** Its file stays for good. */
const KEEP_SHARD = 400 * DAY;

export const logFolder = (day: string): string => `logs/${day}/`;

/** A line of the JSON Lines logs. */
export type LogLine = NewEvent & EventSource & { id: string; at: string };

export const logText = (lines: LogLine[]): string => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

export async function readLog(blobs: Blobs, key: string): Promise<LogLine[] | undefined> {
  const file = await blobs.get(key);
  const lines = file && (await textOf(file)).split('\n').filter(Boolean);
  return lines?.map((line) => JSON.parse(line));
}

/** A day's log, in the order in which it was written. */
export async function* logLinesOf(blobs: Blobs, day: string): AsyncGenerator<LogLine> {
  const files: string[] = [];
  for await (const { key } of blobs.list(logFolder(day))) if (/\/\d{9}\.jsonl$/.test(key)) files.push(key);
  for await (const lines of pMapIterable(files.sort(), (key) => readLog(blobs, key), { concurrency: 8 }))
    yield* lines ?? [];
}

/** Puts a numbered batch of one day's events in the log and the hosts' totals. Doing so again changes nothing. */
export async function writeBatch(
  store: ReportsStore,
  day: string,
  batch: number,
  events: PlacedEvent[],
): Promise<void> {
  const { table, blobs, clock } = store;
  if (events.length === 0) return;
  const lines = events.map((event) => ({ ...event, at: new Date(event.at).toISOString() }));
  await blobs.put(`${logFolder(day)}${String(batch).padStart(9, '0')}.jsonl`, logText(lines), 'application/jsonl');
  for (;;) {
    const [last] = await table.query<HostShard>(Rows.hostTotals(day, 0).pk, { descending: true, limit: 1 });
    if (last && last.data.batch >= batch) return publishShard(store, day, last);
    const open = last && JSON.stringify(last.data).length < FULL_SHARD ? last : undefined;
    const data = { batch, hosts: sumTallies([open?.data.hosts ?? {}, hostTally(events)]) };
    const key = Rows.hostTotals(day, Number(last?.sk ?? 0) + (open ? 0 : 1));
    await table.put({ ...key, data, expiresAt: clock.now() + KEEP_SHARD }, open?.version ?? null);
  }
}

/** Writes a day's statistics. A finished day's are written once more, in case a run died just after it overwrote a newer file. */
export async function publishDay(store: ReportsStore, day: string, { totalsOnly = false } = {}): Promise<void> {
  if (!totalsOnly)
    for await (const shard of allRows<HostShard>(store.table, Rows.hostTotals(day, 0).pk))
      await publishShard(store, day, shard);
  await publish(store, Rows.dayTotals(day), `stats/${day}/totals.json`, ({ outcomes, actions }) => ({
    day,
    outcomes,
    actions,
  }));
}

function publishShard(store: ReportsStore, day: string, { sk }: Key): Promise<void> {
  const shard = Number(sk);
  return publish(store, Rows.hostTotals(day, shard), `stats/${day}/hosts-${shard}.json`, ({ hosts }) => ({
    day,
    hosts,
  }));
}

/** Copies a row to a file. A slow run can overwrite a newer copy, so each checks afterwards that its own was current. */
async function publish<Data>(
  { table, blobs }: ReportsStore,
  key: Key<Data>,
  file: string,
  shape: (data: Data) => object,
): Promise<void> {
  for (let copied: string | undefined; ; ) {
    const row = await table.get(key);
    if (!row || row.version === copied) return;
    await blobs.put(file, `${JSON.stringify(shape(row.data))}\n`, 'application/json');
    copied = row.version;
  }
}
