import { messageOf, StoreFullError } from '../../core/errors.ts';
import { HOUR, isoSecond, MINUTE, readableTime, SECOND } from '../../core/time.ts';
import { Priority } from '../../jobs/job.ts';
import { Rows } from '../../storage/schema.ts';
import type { Table } from '../../storage/table.ts';
import { isAhead } from '../../storage/wrong-clock.ts';
import { readService } from '../limits.ts';
import type { Wiki } from '../wiki.ts';
import { enqueueArrival } from './arrivals.ts';
import { type EditObserver, enqueueChanges } from './change-batches.ts';
import { type CursorState, FeedCursor } from './feed-cursor.ts';
import { changesIn, listedSpan, type RecentChange, recentChanges, wasEdited } from './recent-changes.ts';

/** `seen` is packed by `packIds`. */
export interface ChangesCursor extends CursorState<string>, FeedStatus {}

/** Older changes are catching up, which must not hold back work that is due. */
const FRESH = 2 * HOUR;
const ALARM_AFTER = 15 * MINUTE;

/** Ids that mostly follow one another, as short text: for each run, the distance from the last and its length. */
export function packIds(ids: Iterable<number>): string {
  const runs: [distance: number, length: number][] = [];
  let last = 0;
  for (const id of [...new Set(ids)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && id === last + 1) run[1]++;
    else runs.push([id - last, 1]);
    last = id;
  }
  return runs.map(([distance, length]) => (length > 1 ? `${distance}+${length}` : distance)).join(' ');
}

export function unpackIds(packed: string): Set<number> {
  const ids = new Set<number>();
  let last = 0;
  for (const run of packed.split(' ').filter(Boolean)) {
    const [distance = 0, length = 1] = run.split('+').map(Number);
    for (let step = 0; step < length; step++) ids.add(last + distance + step);
    last += distance + length - 1;
  }
  return ids;
}

const startingAt = (from: number): ChangesCursor => ({ from, position: from, seen: '', polledAt: 0, changes: 0 });

/** Turns a wiki's recent changes into jobs. The cursor moves only after they are stored. */
export class Poller {
  private readonly cursor: FeedCursor<ChangesCursor, number>;

  constructor(
    private readonly wiki: Wiki,
    private readonly observers: EditObserver[],
    /** Where to start, until a poll has done so. */
    private since: number | undefined,
  ) {
    this.cursor = new FeedCursor(wiki.context, {
      key: Rows.changesCursor(wiki.id),
      subject: `changes of "${wiki.id}"`,
      alarmAfter: ALARM_AFTER,
      startingAt,
      pack: packIds,
      unpack: unpackIds,
    });
  }

  async poll(stop: AbortSignal): Promise<void> {
    if ((await this.wiki.context.breakers.state(readService(this.wiki.id))).stopped) return;
    try {
      await this.wiki.api.startAfresh();
      await this.readOn(stop);
    } catch (error) {
      if (!(error instanceof StoreFullError)) await this.noteFailure(messageOf(error));
      throw error;
    }
  }

  private async readOn(stop: AbortSignal): Promise<void> {
    const { wiki, observers, cursor } = this;
    const all = (await wiki.site()).namespaces.map(({ id }) => id);
    const namespaces = all.filter((id) => observers.some((observer) => observer.wants(wiki.config, id)));
    if (namespaces.length === 0) throw new Error('The wiki has none of the configured namespaces. Fix "namespaces".');
    const reopen = this.since !== undefined;
    const start = await this.start();
    let recent: RecentChange[] = [];
    let changes = 0;
    const order = { rcdir: 'newer', rcstart: isoSecond(start.from) };
    for await (const { rows, reached, isLast } of recentChanges(wiki, namespaces, order)) {
      const unseen = cursor.unseen(start, rows);
      await this.enqueue(unseen, reopen);
      changes += unseen.length;
      recent = [...recent, ...rows];
      const isBehind = !isLast && reached <= start.position;
      if (isBehind && unseen.length === 0) continue;
      const state = isBehind ? cursor.held(start, recent) : cursor.advanced(start, recent, reached);
      recent = cursor.overlapping(recent, state.from);
      const position = isBehind ? start.position : reached;
      await cursor.save({ ...state, position, changes, polledAt: wiki.context.clock.now() });
      this.since = undefined;
      if (stop.aborted) return;
    }
  }

  private async enqueue(rows: RecentChange[], reopen: boolean): Promise<void> {
    const freshFrom = this.wiki.context.clock.now() - FRESH;
    for (const priority of [Priority.background, Priority.normal]) {
      const share = rows.filter(({ time }) => time >= freshFrom === (priority === Priority.normal));
      await enqueueChanges(this.wiki, changesIn(share), { priority, reopen });
      for (const { id, arrival } of share) {
        if (arrival) await enqueueArrival(this.wiki, this.observers, id, arrival, { priority, reopen });
      }
    }
  }

  private async start(): Promise<ChangesCursor> {
    const { wiki, since } = this;
    const { clock, reporter } = wiki.context;
    const stored = await this.cursor.load();
    const rewinds = since !== undefined && (!stored || since < stored.from);
    const cursor = rewinds ? startingAt(since) : stored;
    if (cursor && cursor.position > clock.now() - FRESH && !isAhead(cursor.position, clock.now())) return cursor;

    const { oldest, now } = await listedSpan(wiki);
    if (!cursor) return this.cursor.firstRun(now);
    if (isAhead(cursor.position, now)) {
      const rewound = this.cursor.rewound(cursor, now);
      reporter.warn(
        `${wiki.id}: a clock has been set back, so changes are read again from ${readableTime(rewound.from)}.`,
      );
      return rewound;
    }
    const [first, last] = [cursor.position + SECOND, oldest - SECOND];
    if (first <= last && (await wasEdited(wiki, first, last))) {
      const message = `The wiki "${wiki.id}" no longer lists its changes from ${readableTime(first)} to ${readableTime(last)}. Use "citekeeper page" for the pages that were edited then.`;
      if (rewinds) reporter.warn(message);
      else reporter.alarm('feed-gap', message);
    }
    return cursor;
  }

  private async noteFailure(error: string): Promise<void> {
    const now = this.wiki.context.clock.now();
    // A first run that fails keeps its starting point, so that the wait for the wiki loses nothing.
    const first = this.since === undefined ? this.cursor.firstRun(now) : startingAt(this.since);
    await this.cursor.fail(error, (state = first) =>
      state.error === error && !isAhead(state.polledAt, now) ? state : { ...state, error, changes: 0, polledAt: now },
    );
  }
}

export interface FeedStatus {
  /** Changes up to this time have been read. */
  position: number;
  polledAt: number;
  /** How many new edits the last poll found. */
  changes: number;
  /** Why the last poll failed. */
  error?: string;
}

/** Nothing before the wiki's first poll. */
export async function feedStatus({ table }: { table: Table }, wikiId: string): Promise<FeedStatus | undefined> {
  const cursor = (await table.get(Rows.changesCursor(wikiId)))?.data;
  return (
    cursor && { position: cursor.position, polledAt: cursor.polledAt, changes: cursor.changes, error: cursor.error }
  );
}
