import { messageOf, RetryLater, StoreFullError } from '../../core/errors.ts';
import { DAY, HOUR, MINUTE } from '../../core/time.ts';
import { Priority } from '../../jobs/job.ts';
import type { Task } from '../../jobs/tasks.ts';
import { Rows } from '../../storage/schema.ts';
import { isAhead } from '../../storage/wrong-clock.ts';
import { type CursorState, FeedCursor } from '../../wiki/changes/feed-cursor.ts';
import { readService } from '../../wiki/limits.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import { mediaSweepKind, SOURCES, type SourceName, takePosts } from './sweeps.ts';

export interface PostsCursor extends CursorState<string[]> {
  restUntil?: number;
}

const PAUSE_AFTER_FAILURE = 15 * MINUTE;
const PAUSE_WITHOUT_SOURCE = DAY;
const ALARM_AFTER = HOUR;

type Cursor = FeedCursor<PostsCursor, string>;

/** One request a poll. What does not fit in its reply is left to a job, so any number of new posts is read through. */
async function readOn(wiki: Wiki, source: SourceName, cursor: Cursor, start: PostsCursor): Promise<PostsCursor> {
  const { jobs, clock } = wiki.context;
  const part = await SOURCES[source](wiki, start.from);
  if (!part) return { ...cursor.held(start, []), restUntil: clock.now() + PAUSE_WITHOUT_SOURCE };
  const unseen = cursor.unseen(start, part.posts);
  await takePosts(wiki, unseen, Priority.normal);
  if (part.next && unseen.length === part.posts.length) {
    const data = { wiki: wiki.id, source, from: start.from, position: part.next };
    await jobs.enqueue(mediaSweepKind, `${wiki.id}:${source}:${start.from}:${part.next}`, data);
  }
  const times = part.posts.map(({ time }) => time).filter((time) => !isAhead(time, clock.now()));
  return cursor.advanced(start, part.posts, Math.max(start.from, ...times));
}

/** Where to read from, without what a clock that ran ahead has left. */
function startOf(cursor: Cursor, stored: PostsCursor | undefined, now: number): PostsCursor {
  if (!stored) return cursor.firstRun(now);
  if (isAhead(stored.from, now)) return cursor.rewound(stored, now);
  const { restUntil = 0, failingSince } = stored;
  return isAhead(restUntil - PAUSE_WITHOUT_SOURCE, now) || isAhead(failingSince, now)
    ? cursor.held(stored, [])
    : stored;
}

export function pollTask(wiki: Wiki, source: SourceName): Task {
  const { clock, breakers } = wiki.context;
  const cursor: Cursor = new FeedCursor(wiki.context, {
    key: Rows.postsCursor(wiki.id, source),
    subject: `${source} of "${wiki.id}"`,
    alarmAfter: ALARM_AFTER,
    startingAt: (from) => ({ from, seen: [] }),
    pack: (ids) => ids,
    unpack: (seen) => seen,
  });
  return {
    name: `${source} of ${wiki.id}`,
    async run() {
      const now = clock.now();
      const stored = await cursor.load();
      const start = startOf(cursor, stored, now);
      if ((start.restUntil ?? 0) > now || (await breakers.state(readService(wiki.id))).stopped) return;
      try {
        await cursor.save(await readOn(wiki, source, cursor, start), stored);
      } catch (error) {
        if (error instanceof StoreFullError) throw error;
        // The poll of the wiki's changes reports an outage of the whole wiki.
        if (error instanceof RetryLater) return stored ? undefined : cursor.save(start);
        const isReported = await cursor.fail(messageOf(error), () => ({
          ...start,
          restUntil: now + PAUSE_AFTER_FAILURE,
        }));
        if (!isReported) throw error;
      }
    },
  };
}
