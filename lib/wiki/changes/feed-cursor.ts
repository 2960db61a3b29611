import { isDeepStrictEqual } from 'node:util';
import { DAY, HOUR, MINUTE, readableTime, SECOND } from '../../core/time.ts';
import type { JobContext } from '../../jobs/context.ts';
import { updateRow } from '../../storage/rows.ts';
import type { Key } from '../../storage/table.ts';
import { isAhead } from '../../storage/wrong-clock.ts';

/** What every feed stores of its progress. */
export interface CursorState<Seen> {
  /** Where the next poll starts. */
  from: number;
  /** The entries from there on that are already queued. */
  seen: Seen;
  /** Where it stood before its last long steps, oldest first, in case one of them was a leap of a clock. */
  marks?: number[];
  failingSince?: number;
  alarmedAt?: number;
}

export interface FeedEntry<Id> {
  id: Id;
  time: number;
}

export interface FeedDefinition<State extends CursorState<unknown>, Id> {
  key: Key<State>;
  /** Its entries, for a message: `changes of "en"`. */
  subject: string;
  /** How long it may fail before the operator is told. */
  alarmAfter: number;
  startingAt(from: number): State;
  pack(ids: Id[]): State['seen'];
  unpack(seen: State['seen']): Iterable<Id>;
}

/** An entry can show after a later one. MediaWiki promises no bound; seconds are usual. */
const OVERLAP = 10 * MINUTE;
const FIRST_RUN = HOUR;
const MAX_MARKS = 24;
/** How far to go back when no mark is left in the past. Queueing an entry twice does no harm. */
const WITHOUT_MARK = 7 * DAY;
const ALARM_EVERY = 6 * HOUR;

/** The place reached in a feed of dated entries. Save a new state only after its entries are queued. */
export class FeedCursor<State extends CursorState<unknown>, Id> {
  constructor(
    private readonly context: Pick<JobContext, 'table' | 'clock' | 'reporter'>,
    private readonly feed: FeedDefinition<State, Id>,
  ) {}

  async load(): Promise<State | undefined> {
    return (await this.context.table.get(this.feed.key))?.data;
  }

  /** Writes nothing if the state is the `stored` one. */
  async save(data: State, stored?: State): Promise<void> {
    if (!isDeepStrictEqual(data, stored)) await this.context.table.put({ ...this.feed.key, data });
  }

  firstRun(now: number): State {
    return this.feed.startingAt(now - FIRST_RUN);
  }

  /** Takes the place of a state that a wrong clock has left in the future. */
  rewound(state: State, now: number): State {
    const marks = state.marks?.filter((mark) => mark <= now);
    return { ...this.feed.startingAt(marks?.at(-1) ?? now - WITHOUT_MARK), ...(marks && { marks }) };
  }

  unseen<Entry extends FeedEntry<Id>>(state: State, entries: Entry[]): Entry[] {
    const seen = new Set(this.feed.unpack(state.seen));
    return entries.filter(({ id }) => !seen.has(id));
  }

  /** The entries that a poll from `from` is given again. A wiki rounds that time down to the second. */
  overlapping<Entry extends FeedEntry<Id>>(entries: Entry[], from: number): Entry[] {
    return entries.filter(({ time }) => time > from - SECOND);
  }

  /** The state once the feed is read from `start` up to `reached`, and has given these entries. It ends a failure. */
  advanced(start: State, entries: FeedEntry<Id>[], reached: number): CursorState<State['seen']> {
    const from = Math.max(Math.min(start.from, reached), reached - OVERLAP);
    const marks = isAhead(from, start.from) ? [...(start.marks ?? []), start.from].slice(-MAX_MARKS) : start.marks;
    return { from, seen: this.feed.pack(this.overlapping(entries, from).map(({ id }) => id)), ...(marks && { marks }) };
  }

  /** The same while the overlap is not yet read through, so that `start` knows of entries that we have not met. */
  held({ from, seen, marks }: State, entries: FeedEntry<Id>[]): CursorState<State['seen']> {
    const ids = new Set([...this.feed.unpack(seen), ...entries.map(({ id }) => id)]);
    return { from, seen: this.feed.pack([...ids]), ...(marks && { marks }) };
  }

  /**
   * Stores a failure, with what `note` adds to the state, and raises `feed-failing` now and then while it lasts.
   * Says whether the operator has been told.
   */
  async fail(error: string, note: (stored: State | undefined) => State): Promise<boolean> {
    const { table, clock, reporter } = this.context;
    const now = clock.now();
    const ifPast = (time?: number): number | undefined => (isAhead(time, now) ? undefined : time);
    let alarms = false;
    const row = await updateRow(table, this.feed.key, (stored) => {
      const state = note(stored);
      const [failingSince = now, alarmedAt = 0] = [ifPast(state.failingSince), ifPast(state.alarmedAt)];
      alarms = now - failingSince >= this.feed.alarmAfter && now - alarmedAt >= ALARM_EVERY;
      const data = { ...state, failingSince, alarmedAt: alarms ? now : alarmedAt };
      return isDeepStrictEqual(data, stored) ? undefined : { data };
    });
    const since = readableTime(row?.data.failingSince ?? now);
    if (alarms) reporter.alarm('feed-failing', `No ${this.feed.subject} have been read since ${since}. ${error}`);
    return Boolean(row?.data.alarmedAt);
  }
}
