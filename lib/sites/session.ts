import pMap from 'p-map';
import { archivesFeature } from '../archives/feature.ts';
import { snapshotQuota } from '../archives/snapshots/slots.ts';
import type { Context } from '../context.ts';
import { toTimestamp } from '../core/archive-urls.ts';
import { digest } from '../core/text.ts';
import { endOfDay, MINUTE, readableTime, SECOND } from '../core/time.ts';
import { ownerIsGone } from '../jobs/owner.ts';
import { run as work } from '../jobs/runner.ts';
import { Feeder, needsSnapshot, type SiteRunLimits, withdrawSnapshot } from './feeder.ts';
import type { Listing, SitePage } from './listing.ts';
import { shuffled } from './listing.ts';
import { closeRun } from './report.ts';
import { groupOf, newRun, runsOfSite, type SitePageResult, type SiteRun, saveNotes, saveRun } from './runs.ts';

export interface SiteRunPlan {
  /** The pages that this run will try, and those that need no snapshot. */
  due: number;
  skipped: number;
  anonymous: boolean;
  /** The least time between two submissions. */
  interval: number;
  leftToday: number;
}

export interface SessionOptions extends SiteRunLimits {
  /** Finishes the snapshots that have begun, and takes back the rest. An `Error` as its reason says why. */
  stop?: AbortSignal;
  /** A deployed stack makes the snapshots, and this process only feeds it. */
  remote?: boolean;
  onPlan?: (plan: SiteRunPlan) => void;
  onResult?: (result: SitePageResult) => void;
}

export interface SessionResult {
  run: SiteRun;
  /** Where a person finds the report. */
  report: string;
  /** The archive, and not the operator, ended the run. */
  cutShort: boolean;
}

/** A person at a terminal is told to come back later. After an hour's outage, the breaker's pauses are this long. */
const LONGEST_WAIT = 45 * MINUTE;
/** A snapshot is cut off after two minutes. One that is still pending after this is left to the next run. */
const LONGEST_WIND_DOWN = 5 * MINUTE;
/** A stack hands out work once a minute, for the minute ahead. */
const REMOTE_ROUND = 2 * MINUTE;
const READS_AT_ONCE = 32;
/** More than one can be open, where runs went side by side. */
const EARLIER_RUNS = 10;

/** One run over a site, from start to report, for an operator who waits. It works no other job. */
export async function archiveSite(
  context: Context,
  source: string,
  listing: Listing,
  options: SessionOptions,
): Promise<SessionResult> {
  const { clock, reporter } = context;
  const { stop, remote, limit = Number.POSITIVE_INFINITY } = options;
  const anonymous = !(await context.archives.canSnapshot());
  const { run, queue } = await begin(context, source, listing, options);
  const feeder = new Feeder(context, run, { ...options, anonymous, round: remote ? REMOTE_ROUND : SECOND });
  const { leftToday } = await snapshotQuota(context, anonymous);
  const due = Math.max(run.inFlight.length, Math.min(limit, run.inFlight.length + queue.length));
  options.onPlan?.({ due, skipped: run.skipped, anonymous, interval: await feeder.interval(), leftToday });

  let stoppedAt: number | undefined;
  let toldUntil = 0;
  let cutShort = false;
  const end = (why: string, byArchive: boolean): void => {
    [run.ending, cutShort, stoppedAt] = [why, byArchive, clock.now()];
  };
  const isOver = async (): Promise<boolean> => {
    if (stoppedAt === undefined && stop?.aborted) {
      const byArchive = stop.reason instanceof Error && stop.reason.name !== 'AbortError';
      end(byArchive ? stop.reason.message : 'It was stopped.', byArchive);
    }
    if (stoppedAt === undefined) {
      await feeder.advance(() => (run.cursor < queue.length ? queue[run.cursor++] : undefined));
      const wait = await feeder.wait();
      if (!wait) return run.inFlight.length === 0;
      const when = Number.isFinite(wait.until) ? `after ${readableTime(wait.until)}` : 'after "citekeeper resume"';
      const reason = wait.reason.replace(/\.$/, '');
      if (wait.until < clock.now() + LONGEST_WAIT && wait.until !== endOfDay(clock.now())) {
        if (wait.until > toldUntil) reporter.info(`${reason}. Going on ${when}.`);
        toldUntil = wait.until;
        return false;
      }
      end(`${reason}. Run the same command again ${when}.`, true);
    }
    await feeder.windDown();
    return run.inFlight.length === 0 || clock.now() > (stoppedAt ?? 0) + LONGEST_WIND_DOWN;
  };

  if (remote) {
    while (!(await isOver())) await clock.sleep(5 * SECOND);
  } else if (!(await isOver())) {
    await work(context, [archivesFeature(context)], { accepts: ({ group }) => group === groupOf(run), until: isOver });
  }
  return { run, report: await closeRun(context, run), cutShort };
}

async function begin(
  context: Context,
  source: string,
  listing: Listing,
  limits: SiteRunLimits,
): Promise<{ run: SiteRun; queue: SitePage[] }> {
  const { clock, table, random, owner } = context;
  const [site, startedAt] = [digest(source), clock.now()];
  const id = `${site}/${toTimestamp(startedAt)}-${digest(`${startedAt}${owner}${random()}`).slice(0, 6)}`;
  const run = newRun(id, { source, scheduled: false, startedAt, owner });
  const killed = (await runsOfSite(table, site, EARLIER_RUNS)).filter(
    (earlier) => !earlier.report && ownerIsGone(earlier.owner ?? ''),
  );
  for (const earlier of killed) {
    earlier.finishedAt ??= earlier.updatedAt;
    await new Feeder(context, earlier, { anonymous: false, round: 0 }).windDown();
  }
  const { pages } = listing;
  const needed = await pMap(pages, (page) => needsSnapshot(context, page, limits), { concurrency: READS_AT_ONCE });
  const due = pages.filter((_, at) => needed[at]);
  // What a killed run still holds has been submitted, and this run sees it through.
  const underWay = new Map(killed.flatMap(({ inFlight }) => inFlight.map((asked) => [asked.url, asked])));
  run.inFlight = due.flatMap(({ url }) => underWay.get(url) ?? []);
  await saveRun(table, Object.assign(run, { total: pages.length, skipped: pages.length - due.length }));
  await saveNotes(table, run, listing.notes);
  for (const asked of underWay.values()) {
    if (!run.inFlight.includes(asked)) await withdrawSnapshot(context, asked.url, () => true);
  }
  for (const earlier of killed) {
    await closeRun(context, { ...earlier, ending: 'Its process crashed or was killed.' }, earlier.finishedAt);
  }
  return { run, queue: shuffled(due, random).filter(({ url }) => !underWay.has(url)) };
}
