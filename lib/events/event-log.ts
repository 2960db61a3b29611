import type { EventSource, LoggedEvent, NewEvent } from '../core/events.ts';
import type { Reporter } from '../core/reporter.ts';
import { digest, shorten } from '../core/text.ts';
import { type Clock, DAY, isoDay } from '../core/time.ts';
import { sortable } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Row, Table } from '../storage/table.ts';
import type { SearchIndex } from './search-index.ts';

/** The events of one step of a job: one write, however many they are. */
export interface EventGroup extends EventSource {
  at: number;
  events: NewEvent[];
}

/** An event with its place in its day, which is unique and sorts by time. */
export type PlacedEvent = LoggedEvent & { id: string };

/** The daily logs keep events for good. The table keeps them this long, to tell a link's history. */
export const KEEP_EVENTS: number = 180 * DAY;
/** With addresses of 4,000 characters, this many still fit a row. */
const GROUP_SIZE = 40;
const HISTORY_GROUPS = 1000;

/** Whose history an event is part of: its page's, or else its job's. */
export function ownerOf({ wiki, page, job }: Pick<EventSource, 'wiki' | 'page' | 'job'>): string {
  return wiki && page ? `${wiki} ${page}` : job;
}

export function eventsIn({
  data: { events, ...source },
  index,
}: Pick<Row<EventGroup>, 'data' | 'index'>): PlacedEvent[] {
  const place = index?.sk ?? '';
  return events.map((event, at) => ({
    id: at ? `${place}.${String(at).padStart(2, '0')}` : place,
    ...source,
    ...event,
  }));
}

/** The place in the index of the group that holds an event. */
export function groupOf(eventId: string): string {
  return eventId.split('.', 1)[0] ?? '';
}

/** A page's or a job's history, oldest first. */
export async function eventsOf(table: Table, owner: string): Promise<PlacedEvent[]> {
  const rows = await table.query<EventGroup>(Rows.events(owner, '').pk, { limit: HISTORY_GROUPS, descending: true });
  return rows
    .reverse()
    .flatMap(eventsIn)
    .sort((a, b) => a.at - b.at);
}

export class EventLog {
  constructor(
    private readonly table: Table,
    private readonly clock: Clock,
    private readonly reporter: Reporter,
    private readonly search: SearchIndex,
  ) {}

  /** Of the events that a job records under one `occasion`, those with the same name and URL count once. */
  async record(source: EventSource, occasion: string, events: NewEvent[]): Promise<void> {
    let left = events.map((event) => ({ ...event, reason: shorten(event.reason, 1000) }));
    await this.search.add(
      left.map((event) => ({ ...source, ...event })),
      ownerOf(source),
    );
    for (let part = 0; left.length > 0; part++) {
      const at = this.clock.now();
      const key = Rows.events(ownerOf(source), `${source.job}#${occasion}#${part}`);
      const index = { pk: Index.events(isoDay(at)), sk: `${sortable(at)}#${digest(key.pk + key.sk)}` };
      const data = { ...source, at, events: left.slice(0, GROUP_SIZE) };
      if (await this.table.put({ ...key, index, data, expiresAt: at + KEEP_EVENTS }, null)) {
        for (const event of data.events) this.reporter.event({ at, ...source, ...event });
        left = left.slice(GROUP_SIZE);
      } else {
        // The step has run before, and may have come to other results then.
        const known = (await this.table.get(key))?.data.events ?? [];
        left = left.filter(({ name, url }) => !known.some((other) => other.name === name && other.url === url));
      }
    }
  }
}
