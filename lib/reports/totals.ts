import type { LoggedEvent } from '../core/events.ts';
import { shorten } from '../core/text.ts';
import { DAY, isoDay } from '../core/time.ts';
import { identityOf } from '../core/url.ts';
import type { EventGroup, PlacedEvent } from '../events/event-log.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Key, Table } from '../storage/table.ts';
import { after, eventsAt } from './activity.ts';
import { type Counts, countsOf, sumCounts, sumTallies, type Tally, tallyOf, totalOf } from './tally.ts';

export interface DayTotals {
  day: string;
  /** By wiki. Work that belongs to no wiki is under `NO_WIKI`. */
  outcomes: Tally;
  /** What edits did to links, such as `rescued`, by wiki. */
  actions: Tally;
}

export interface StoredDay extends DayTotals {
  /** The last batch that was added. Batches come in order, so none is added twice. */
  batch: number;
  /** How many groups of events have been added. */
  groups: number;
  /** The place in the index up to which the pass has read. */
  upTo: string;
  /** The next batch, while it is being applied, and how far it reaches. */
  pending?: Key<EventGroup>[];
  pendingUpTo?: string;
}

/** A day's hosts fill one shard after another, so that adding to them costs the same all day. */
export interface HostShard {
  batch: number;
  hosts: Tally;
}

export const NO_WIKI = '-';
/** How many groups of events that are not rolled up yet a page reads. */
const MAX_FRESH = 1000;
const MAX_SHARDS = 8;
const MAX_HOST_LENGTH = 260;

export const emptyDay = (day: string): StoredDay => ({ day, outcomes: {}, actions: {}, batch: 0, groups: 0, upTo: '' });

export function withEvents({ day, outcomes, actions }: DayTotals, more: LoggedEvent[]): DayTotals {
  const names = more.map(({ wiki = NO_WIKI, name }): [string, string] => [wiki, name]);
  const done = more.flatMap(({ wiki = NO_WIKI, name, details }) =>
    name === 'edited' && details ? details.actions.map((action): [string, string] => [wiki, action]) : [],
  );
  return { day, outcomes: sumTallies([outcomes, tallyOf(names)]), actions: sumTallies([actions, tallyOf(done)]) };
}

export function hostTally(events: LoggedEvent[]): Tally {
  return tallyOf(
    events.flatMap(({ url, name }): [string, string][] => {
      const host = url && identityOf(url).host;
      return host ? [[shorten(host, MAX_HOST_LENGTH), name]] : [];
    }),
  );
}

/** The days that were rolled up, oldest first. */
export async function storedDays(table: Table, first: string, last: string, limit: number): Promise<StoredDay[]> {
  const rows = await table.query<StoredDay>(Rows.dayTotals(first).pk, {
    from: first,
    to: last,
    limit,
    descending: true,
  });
  return rows.map(({ data }) => data).reverse();
}

async function freshOn(table: Table, day: string, stored: StoredDay | undefined): Promise<PlacedEvent[]> {
  const range = { from: stored && after(stored.upTo), descending: true, limit: MAX_FRESH };
  return eventsAt(table, await table.queryIndex(Index.events(day), range));
}

/** Totals for each of `count` days that end on the day of `now`, oldest first and up to the second. */
export async function recentDays(table: Table, now: number, count: number): Promise<DayTotals[]> {
  const days = Array.from({ length: count }, (_, at) => isoDay(now - (count - 1 - at) * DAY));
  const stored = new Map((await storedDays(table, days[0] ?? '', isoDay(now), count)).map((row) => [row.day, row]));
  return Promise.all(
    days.map(async (day, at) =>
      withEvents(stored.get(day) ?? emptyDay(day), at >= count - 2 ? await freshOn(table, day, stored.get(day)) : []),
    ),
  );
}

export function sumDays(days: DayTotals[], wiki?: string): { outcomes: Counts; actions: Counts } {
  return {
    outcomes: sumCounts(days.map(({ outcomes }) => countsOf(outcomes, wiki))),
    actions: sumCounts(days.map(({ actions }) => countsOf(actions, wiki))),
  };
}

export interface BusyHosts {
  hosts: { host: string; outcomes: Counts }[];
  /** The day has more hosts than a page reads, so these are of its last hours. */
  partial: boolean;
}

export async function busiestHosts(table: Table, day: string, limit: number): Promise<BusyHosts> {
  const shards = await table.query<HostShard>(Rows.hostTotals(day, 0).pk, { limit: MAX_SHARDS, descending: true });
  const fresh = await freshOn(table, day, (await table.get(Rows.dayTotals(day)))?.data);
  const hosts = Object.entries(sumTallies([...shards.map(({ data }) => data.hosts), hostTally(fresh)]))
    .map(([host, outcomes]) => ({ host, outcomes, total: totalOf(outcomes) }))
    .sort((a, b) => b.total - a.total);
  return {
    hosts: hosts.slice(0, limit).map(({ host, outcomes }) => ({ host, outcomes })),
    partial: Number(shards[0]?.sk) > MAX_SHARDS,
  };
}
