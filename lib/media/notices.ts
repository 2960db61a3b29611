import { UPLOADS } from '../archives/uploads/item.ts';
import { MINUTE, readableTime } from '../core/time.ts';
import { backlogOf, countBlocked, showCount } from '../jobs/backlog.ts';
import type { JobContext } from '../jobs/context.ts';
import type { Pool } from '../jobs/job.ts';
import { pausedUntil } from '../limits/circuit-breaker.ts';
import { sortable } from '../storage/rows.ts';
import { Index } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { PARKED, siteService } from './kinds.ts';
import { SITES } from './links/media-link.ts';

type Source = Pick<JobContext, 'table' | 'breakers' | 'throttle'>;

export interface HoldUp {
  cause: 'no-worker' | 'paused' | 'parked';
  since: number;
  message: string;
}

const READY_LISTS: [list: string, pool: Pool][] = [
  ...[...SITES.map(siteService), UPLOADS, 'media'].map((list): [string, Pool] => [list, 'media']),
  ['media-long', 'media-long'],
];

/** A worker takes up a job within seconds of when it could. */
const UNATTENDED_AFTER = MINUTE;

const jobsWait = (count: number): string => `${showCount(count)} media ${count === 1 ? 'job waits' : 'jobs wait'}`;

async function isWorked(table: Table, pool: Pool, now: number): Promise<boolean> {
  return (await table.queryIndex(Index.active(pool), { from: sortable(now), limit: 1 })).length > 0;
}

/** What keeps media jobs that are due from being done. */
export async function holdUps({ table, breakers, throttle }: Source, now: number): Promise<HoldUp[]> {
  const found: HoldUp[] = [];
  const unattended = { count: 0, since: now };
  for (const [list, pool] of READY_LISTS) {
    const lines = (await backlogOf(table, list, now)).filter(({ kind }) => kind === 'media');
    if (lines.length === 0) continue;
    const due = lines.reduce((sum, line) => sum + line.due, 0);
    const state = await breakers.state(list);
    const since = Math.max(Math.min(...lines.map(({ firstAt }) => firstAt)), await throttle.availableAt(list));
    if (pausedUntil(state) > now) {
      const why = state.stopped?.reason ?? `${state.reason}. The next try is on ${readableTime(pausedUntil(state))}`;
      const message = `Media jobs wait at ${list}: ${why}.`;
      found.push({ cause: 'paused', since: state.stopped ? now : (state.pauses.at(-1)?.from ?? now), message });
    } else if (due > 0 && now - since > UNATTENDED_AFTER && !(await isWorked(table, pool, now))) {
      unattended.count += due;
      unattended.since = Math.min(unattended.since, since);
    }
  }
  if (unattended.count > 0) {
    const message = `${jobsWait(unattended.count)}, and no worker has been up since ${readableTime(unattended.since)}. Nothing is lost: run "citekeeper worker".`;
    found.push({ cause: 'no-worker', since: unattended.since, message });
  }
  const parked = await countBlocked(table, PARKED);
  if (parked > 0) {
    const message = `${jobsWait(parked)} for yt-dlp to be updated. Run "citekeeper doctor" where they are downloaded.`;
    found.push({ cause: 'parked', since: 0, message });
  }
  return found;
}

/** For `status` and the viewer: a sentence for each thing that holds media up. */
export async function mediaNotices(source: Source, now: number): Promise<string[]> {
  return (await holdUps(source, now)).map(({ message }) => message);
}
