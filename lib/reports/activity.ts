import { DAY, isoDay } from '../core/time.ts';
import { type EventGroup, eventsIn, groupOf, type PlacedEvent } from '../events/event-log.ts';
import { rowsOf } from '../storage/rows.ts';
import { Index } from '../storage/schema.ts';
import type { IndexEntry, Row, Table } from '../storage/table.ts';

export interface ActivityFilter {
  wiki?: string;
  name?: string;
  /** The id of an event: only older ones are given. */
  before?: string;
}

export interface Activity {
  events: PlacedEvent[];
  /** Where to go on from, if there may be more. */
  next?: string;
}

/** A rare event in a busy day takes several pages to find, rather than one slow one. */
const MAX_READ = 1000;

/** The lowest sort key after this one. */
export const after = (place: string): string => `${place}\u0001`;

export function groupsAt(table: Table, entries: IndexEntry[]): Promise<Row<EventGroup>[]> {
  return rowsOf<EventGroup>(table, entries);
}

/** The events behind index entries that are newest first, in the same order. */
export async function eventsAt(table: Table, newestFirst: IndexEntry[]): Promise<PlacedEvent[]> {
  return (await groupsAt(table, newestFirst)).flatMap((group) => eventsIn(group).reverse());
}

/** A day's events, newest first, straight from the table. */
export async function activityOn(
  table: Table,
  day: string,
  limit: number,
  filter: ActivityFilter = {},
): Promise<Activity> {
  const { wiki, name } = filter;
  const events: PlacedEvent[] = [];
  let next = filter.before;
  for (let read = 0, step = limit; read < MAX_READ; read += step, step = Math.min(step * 4, MAX_READ - read)) {
    const entries = await table.queryIndex(Index.events(day), {
      to: next && groupOf(next),
      descending: true,
      limit: step + 1,
    });
    for (const event of await eventsAt(table, entries)) {
      if ((next && event.id >= next) || event.wiki !== (wiki ?? event.wiki) || event.name !== (name ?? event.name))
        continue;
      if (events.length === limit) return { events, next: events.at(-1)?.id };
      events.push(event);
    }
    if (entries.length <= step) return { events };
    next = entries.at(-1)?.index.sk;
    if (events.length === limit) break;
  }
  return { events, next };
}

/** The newest events of the last week. */
export async function latestEvents(table: Table, now: number, limit: number): Promise<PlacedEvent[]> {
  const entries: IndexEntry[] = [];
  for (let age = 0; age < 7 && entries.length < limit; age++) {
    const range = { descending: true, limit: limit - entries.length };
    entries.push(...(await table.queryIndex(Index.events(isoDay(now - age * DAY)), range)));
  }
  return (await eventsAt(table, entries)).slice(0, limit);
}
