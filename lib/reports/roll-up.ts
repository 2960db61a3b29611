import pMap from 'p-map';
import type { LoggedEvent } from '../core/events.ts';
import { DAY, isoDay, MINUTE, startOfDay } from '../core/time.ts';
import type { EventGroup } from '../events/event-log.ts';
import { eventsIn, groupOf, KEEP_EVENTS, type PlacedEvent } from '../events/event-log.ts';
import { allEntries, LAST, sortable } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { IndexEntry, Key, Row, Table } from '../storage/table.ts';
import { after, groupsAt } from './activity.ts';
import { logLinesOf, publishDay, type ReportsStore, writeBatch } from './batch.ts';
import { emptyDay, type StoredDay, withEvents } from './totals.ts';

/**
 * Derives the logs and totals from the events, in one pass that stays a few minutes behind. A batch is first fixed in
 * its day's row by a conditional write, and then applied by steps that are safe to repeat: so overlapping runs agree
 * on it, and a crashed run's batch is finished by the next. A day after a day has ended, it is recounted against its
 * log files, which picks up whatever came into view behind the pass.
 */

export interface RollUpOptions {
  /** Once it aborts, the rest is left for the next run. */
  stop?: AbortSignal;
  /** Time for the index to catch up, and for a worker's clock to be slow. */
  lag?: number;
  onLogged?: (events: LoggedEvent[]) => void;
}

const LAG = 5 * MINUTE;
const EVENTS_PER_BATCH = 500;
const GROUPS_PER_BATCH = 200;
/** How far to go back once a clock that ran ahead is right again. */
const AFTER_WRONG_CLOCK = 7 * DAY;

export async function updateLogs(store: ReportsStore, options: RollUpOptions = {}): Promise<void> {
  const { table, clock } = store;
  const now = clock.now();
  const upTo = now - (options.lag ?? LAG);
  for (let start = await firstOpenDay(table, now); start <= upTo; start += DAY) {
    const day = new DayLog(store, isoDay(start), options);
    await day.catchUp(upTo);
    const closes = start + 2 * DAY <= now;
    if (closes) await day.recount();
    if (options.stop?.aborted) return;
    if (closes) await table.put({ ...Rows.rollUp(), data: start + DAY });
  }
}

async function firstOpenDay(table: Table, now: number): Promise<number> {
  const stored = (await table.get(Rows.rollUp()))?.data;
  const today = startOfDay(now);
  if (stored !== undefined && stored <= today) return Math.max(stored, today - KEEP_EVENTS);
  const days = Array.from({ length: stored === undefined ? KEEP_EVENTS / DAY + 1 : 0 }, (_, age) => today - age * DAY);
  const ifUsed = async (day: number): Promise<number> =>
    (await table.queryIndex(Index.events(isoDay(day)), { limit: 1 })).length > 0 ? day : today;
  const first = Math.min(
    today - (stored === undefined ? DAY : AFTER_WRONG_CLOCK),
    ...(await pMap(days, ifUsed, { concurrency: 16 })),
  );
  await table.put({ ...Rows.rollUp(), data: first });
  return first;
}

/** One day's part of the pass. */
class DayLog {
  /** The day's row as last seen. Every write is conditional on it. */
  private row: Row<StoredDay> | undefined;

  constructor(
    private readonly store: ReportsStore,
    private readonly day: string,
    private readonly options: RollUpOptions,
  ) {}

  async catchUp(upTo: number): Promise<void> {
    await this.load();
    while (!this.options.stop?.aborted) {
      const range = { from: after(this.row?.data.upTo ?? ''), to: sortable(upTo) + LAST, limit: GROUPS_PER_BATCH };
      const entries = await this.store.table.queryIndex(Index.events(this.day), range);
      if (entries.length === 0) return;
      const logged = await this.log(entries);
      if (logged === undefined) await this.load();
      else if (logged === entries.length && logged < GROUPS_PER_BATCH) return;
    }
  }

  async recount(): Promise<void> {
    for (let missing = await this.missing(); missing.length > 0 && !this.options.stop?.aborted; ) {
      const logged = await this.log(missing.slice(0, GROUPS_PER_BATCH));
      missing = logged === undefined ? await this.missing() : missing.slice(logged);
    }
    await publishDay(this.store, this.day);
  }

  private async missing(): Promise<IndexEntry[]> {
    await this.load();
    const entries: IndexEntry[] = [];
    for await (const entry of allEntries(this.store.table, Index.events(this.day))) entries.push(entry);
    const lacking = entries.length - (this.row?.data.groups ?? 0);
    if (lacking <= 0) return [];
    const logged = new Set<string>();
    for await (const { id } of logLinesOf(this.store.blobs, this.day)) logged.add(groupOf(id));
    const missing = entries.filter(({ index }) => !logged.has(index.sk));
    // Someone has deleted log files. What was in them must not be counted again.
    return missing.length > lacking ? [] : missing;
  }

  /** Reads the day's row, and finishes a batch that another run has begun. */
  private async load(): Promise<void> {
    const { table } = this.store;
    for (;;) {
      this.row = await table.get(Rows.dayTotals(this.day));
      if (!this.row?.data.pending) return;
      const groups = await pMap(this.row.data.pending, (key) => table.get(key), { concurrency: 16 });
      await this.finish(
        this.row,
        groups.flatMap((group) => (group ? eventsIn(group) : [])),
      );
    }
  }

  /** Logs the first of these as a batch, and says how many. Gives nothing if another run has moved the day on. */
  private async log(entries: IndexEntry[]): Promise<number | undefined> {
    const { table } = this.store;
    let size = 0;
    const found = await groupsAt(table, entries);
    const groups = found.filter(({ data }) => {
      size += data.events.length;
      return size <= EVENTS_PER_BATCH;
    });
    const count =
      groups.length < found.length
        ? entries.findIndex(({ index }) => index.sk === found[groups.length]?.index?.sk)
        : entries.length;
    const before = this.row?.data ?? emptyDay(this.day);
    const upTo = [before.upTo, entries[count - 1]?.index.sk ?? ''].sort()[1] ?? '';
    const data = { ...before, pending: groups.map(({ pk, sk }): Key<EventGroup> => ({ pk, sk })), pendingUpTo: upTo };
    const claimed = await table.put({ ...Rows.dayTotals(this.day), data }, this.row?.version ?? null);
    return claimed && (await this.finish(claimed, groups.flatMap(eventsIn))) ? count : undefined;
  }

  private async finish({ data: before, version }: Row<StoredDay>, events: PlacedEvent[]): Promise<boolean> {
    const { day, store } = this;
    const batch = before.batch + 1;
    await writeBatch(store, day, batch, events);
    const data = {
      ...withEvents(before, events),
      batch,
      groups: before.groups + (before.pending?.length ?? 0),
      upTo: before.pendingUpTo ?? before.upTo,
    };
    this.row = await store.table.put({ ...Rows.dayTotals(day), data }, version);
    if (!this.row) return false;
    this.options.onLogged?.(events);
    await publishDay(store, day, { totalsOnly: true });
    return true;
  }
}
