import { messageOf, StoreFullError } from '../../core/errors.ts';
import { DAY, HOUR, isoSecond, MINUTE, readableTime, SECOND } from '../../core/time.ts';
import { Priority } from '../../jobs/job.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import { isAhead } from '../../storage/wrong-clock.ts';
import { readService } from '../limits.ts';
import type { Wiki } from '../wiki.ts';
import { enqueueArrival } from './arrivals.ts';
import { type EditObserver, enqueueChanges } from './change-batches.ts';
import type { FeedStatus } from './feed-status.ts';
import { packIds, unpackIds } from './id-runs.ts';
import { changesIn, listedSpan, type RecentChange, recentChanges, wasEdited } from './recent-changes.ts';

export interface ChangesCursor extends FeedStatus {
  /** Where the next poll starts. */
  from: number;
  /** The rows from there on that are already queued. */
  seen: string;
  /** Where it stood before its last long steps, oldest first, in case one of them was a leap of the wiki's clock. */
  marks?: number[];
  failingSince?: number;
  alarmedAt?: number;
}

/** A row is written after its edit, under the edit's time. MediaWiki promises no bound; seconds are usual. */
const OVERLAP = 10 * MINUTE;
const FIRST_RUN = HOUR;
/** Older changes are catching up, which must not hold back work that is due. */
const FRESH = 2 * HOUR;
const MAX_MARKS = 24;
/** How far to go back when no mark is left in the past. */
const WITHOUT_MARK = 7 * DAY;
const ALARM_AFTER = 15 * MINUTE;
const ALARM_EVERY = 6 * HOUR;

const startingAt = (from: number): ChangesCursor => ({ from, position: from, seen: '', polledAt: 0, changes: 0 });

/** Turns a wiki's recent changes into jobs. The cursor moves only after they are stored. */
export class Poller {
  constructor(
    private readonly wiki: Wiki,
    private readonly observers: EditObserver[],
    /** Where to start, until a poll has done so. */
    private since: number | undefined,
  ) {}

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
    const { wiki, observers } = this;
    const { table, clock } = wiki.context;
    const all = (await wiki.site()).namespaces.map(({ id }) => id);
    const namespaces = all.filter((id) => observers.some((observer) => observer.wants(wiki.config, id)));
    if (namespaces.length === 0) throw new Error('The wiki has none of the configured namespaces. Mend "namespaces".');
    const reopen = this.since !== undefined;
    const start = await this.start();
    const queued = unpackIds(start.seen);
    let recent: RecentChange[] = [];
    let changes = 0;
    const order = { rcdir: 'newer', rcstart: isoSecond(start.from) };
    for await (const { rows, reached, isLast } of recentChanges(wiki, namespaces, order)) {
      const unseen = rows.filter(({ rcid }) => !queued.has(rcid));
      await this.enqueue(unseen, reopen);
      changes += unseen.length;
      // Until the overlap is read through, the stored cursor knows of more rows than we do.
      const isBehind = !isLast && reached <= start.position;
      const position = isBehind ? start.position : reached;
      const from = isBehind ? start.from : Math.max(Math.min(start.from, reached), reached - OVERLAP);
      recent = [...recent, ...rows].filter(({ time }) => time > from - SECOND);
      if (isBehind && unseen.length === 0) continue;
      const seen = packIds([...recent.map(({ rcid }) => rcid), ...(isBehind ? queued : [])]);
      const marks = isAhead(position, start.position)
        ? [...(start.marks ?? []), start.from].slice(-MAX_MARKS)
        : start.marks;
      await table.put<ChangesCursor>({
        ...Rows.changesCursor(wiki.id),
        data: { from, position, seen, marks, changes, polledAt: clock.now() },
      });
      this.since = undefined;
      if (stop.aborted) return;
    }
  }

  private async enqueue(rows: RecentChange[], reopen: boolean): Promise<void> {
    const freshFrom = this.wiki.context.clock.now() - FRESH;
    for (const priority of [Priority.background, Priority.normal]) {
      const share = rows.filter(({ time }) => time >= freshFrom === (priority === Priority.normal));
      await enqueueChanges(this.wiki, changesIn(share), { priority, reopen });
      for (const { rcid, arrival } of share) {
        if (arrival) await enqueueArrival(this.wiki, this.observers, rcid, arrival, { priority, reopen });
      }
    }
  }

  private async start(): Promise<ChangesCursor> {
    const { wiki, since } = this;
    const { table, clock, reporter } = wiki.context;
    const stored = (await table.get(Rows.changesCursor(wiki.id)))?.data;
    const rewinds = since !== undefined && (!stored || since < stored.from);
    const cursor = rewinds ? startingAt(since) : stored;
    if (cursor && cursor.position > clock.now() - FRESH && !isAhead(cursor.position, clock.now())) return cursor;

    const { oldest, now } = await listedSpan(wiki);
    if (!cursor) return startingAt(now - FIRST_RUN);
    if (isAhead(cursor.position, now)) {
      const marks = cursor.marks?.filter((mark) => mark <= now);
      const from = marks?.at(-1) ?? now - WITHOUT_MARK;
      reporter.warn(`${wiki.id}: a clock has been set back, so changes are read again from ${readableTime(from)}.`);
      return { ...startingAt(from), marks };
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
    const { table, clock, reporter } = this.wiki.context;
    const now = clock.now();
    let alarm: string | undefined;
    // A first run that fails keeps its starting point, so that the wait for the wiki loses nothing.
    await updateRow(table, Rows.changesCursor(this.wiki.id), (cursor = startingAt(this.since ?? now - FIRST_RUN)) => {
      const { failingSince = now, alarmedAt = 0 }: Partial<ChangesCursor> = isAhead(cursor.polledAt, now) ? {} : cursor;
      const alarms = now - failingSince >= ALARM_AFTER && now - alarmedAt >= ALARM_EVERY;
      alarm = alarms
        ? `No changes of "${this.wiki.id}" have been read since ${readableTime(failingSince)}. ${error}`
        : undefined;
      if (!alarms && cursor.error === error && cursor.failingSince === failingSince) return undefined;
      return {
        data: { ...cursor, error, failingSince, changes: 0, polledAt: now, alarmedAt: alarms ? now : alarmedAt },
      };
    });
    if (alarm) reporter.alarm('feed-failing', alarm);
  }
}
