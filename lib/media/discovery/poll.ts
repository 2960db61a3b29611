import { messageOf, RetryLater, StoreFullError } from '../../core/errors.ts';
import { DAY, HOUR, MINUTE, readableTime } from '../../core/time.ts';
import { Priority } from '../../jobs/job.ts';
import type { Task } from '../../jobs/tasks.ts';
import { Rows } from '../../storage/schema.ts';
import { isAhead } from '../../storage/wrong-clock.ts';
import { readService } from '../../wiki/limits.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import { mediaSweepKind, SOURCES, type SourceName, takePosts } from './sweeps.ts';

export interface PostsCursor {
  /** Where the next poll reads back to. */
  from: number;
  /** The posts since then that have been taken. */
  seen: string[];
  restUntil?: number;
  failingSince?: number;
}

/** A post can show a little after a later one. */
const OVERLAP = 10 * MINUTE;
const FIRST_RUN = HOUR;
const REST_AFTER_FAILURE = 15 * MINUTE;
const REST_WITHOUT_SOURCE = DAY;
const ALARM_AFTER = HOUR;
/** How far to go back from a place in the future. Taking a post twice does no harm. */
const AFTER_WRONG_CLOCK = 7 * DAY;

/** One request a poll. What does not fit in its reply is left to a job, so any number of new posts is read through. */
async function readOn(wiki: Wiki, source: SourceName, cursor: PostsCursor): Promise<PostsCursor> {
  const { jobs, clock } = wiki.context;
  const part = await SOURCES[source](wiki, cursor.from);
  if (!part) return { ...cursor, restUntil: clock.now() + REST_WITHOUT_SOURCE, failingSince: undefined };
  const unseen = part.posts.filter(({ id }) => !cursor.seen.includes(id));
  await takePosts(wiki, unseen, Priority.normal);
  if (part.next && unseen.length === part.posts.length) {
    const data = { wiki: wiki.id, source, from: cursor.from, position: part.next };
    await jobs.enqueue(mediaSweepKind, `${wiki.id}:${source}:${cursor.from}:${part.next}`, data);
  }
  const past = part.posts.filter(({ time }) => !isAhead(time, clock.now()));
  const from = Math.max(cursor.from, ...past.map(({ time }) => time - OVERLAP));
  return { from, seen: part.posts.filter(({ time }) => time >= from).map(({ id }) => id) };
}

/** Drops what a clock that ran ahead has left. */
function present(cursor: PostsCursor, now: number): PostsCursor {
  const { from, seen, restUntil = 0, failingSince } = cursor;
  if (isAhead(from, now)) return { from: now - AFTER_WRONG_CLOCK, seen: [] };
  return isAhead(restUntil - REST_WITHOUT_SOURCE, now) || isAhead(failingSince, now) ? { from, seen } : cursor;
}

export function pollTask(wiki: Wiki, source: SourceName): Task {
  const { table, clock, breakers, reporter } = wiki.context;
  const key = Rows.postsCursor(wiki.id, source);
  return {
    name: `${source} of ${wiki.id}`,
    async run() {
      const now = clock.now();
      const stored = (await table.get<PostsCursor>(key))?.data;
      const cursor = stored ? present(stored, now) : { from: now - FIRST_RUN, seen: [] };
      if ((cursor.restUntil ?? 0) > now || (await breakers.state(readService(wiki.id))).stopped) return;
      try {
        const data = await readOn(wiki, source, cursor);
        if (JSON.stringify(data) !== JSON.stringify(stored)) await table.put({ ...key, data });
      } catch (error) {
        if (error instanceof StoreFullError) throw error;
        // The poll of the wiki's changes reports trouble that is the whole wiki's.
        if (error instanceof RetryLater) return void (stored ?? (await table.put({ ...key, data: cursor })));
        const { failingSince = now } = cursor;
        await table.put<PostsCursor>({
          ...key,
          data: { ...cursor, failingSince, restUntil: now + REST_AFTER_FAILURE },
        });
        if (now - failingSince < ALARM_AFTER) throw error;
        const message = `The ${source} of "${wiki.id}" have not been read since ${readableTime(failingSince)}. ${messageOf(error)}`;
        reporter.alarm('feed-failing', message);
      }
    },
  };
}
