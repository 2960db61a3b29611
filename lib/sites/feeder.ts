import { isDeepStrictEqual } from 'node:util';
import { snapshotQuota } from '../archives/snapshots/slots.ts';
import {
  requestSnapshot,
  type SnapshotData,
  type SnapshotMove,
  snapshotId,
  snapshotKind,
  snapshotResult,
} from '../archives/snapshots/snapshot.ts';
import type { Context } from '../context.ts';
import { MINUTE } from '../core/time.ts';
import { AdmissionWindow } from '../jobs/admission-window.ts';
import { USUAL_MAX_AGE } from '../jobs/feature.ts';
import { isFinished, type Job, Priority } from '../jobs/job.ts';
import { statusOfJob } from '../jobs/status.ts';
import { keepEntry, logEntry } from './archive-log.ts';
import type { SitePage } from './listing.ts';
import { GROUP_PREFIX, groupOf, type SitePageResult, type SiteRun, saveResult, saveRun } from './runs.ts';

export interface SiteRunLimits {
  rearchiveAfter?: number;
  /** The least time between two submissions. */
  delay?: number;
  /** The most pages that one run tries. */
  limit?: number;
}

export interface FeederOptions extends SiteRunLimits {
  anonymous: boolean;
  /** The longest time until the queue is next filled and served. */
  round: number;
  onResult?: (result: SitePageResult) => void;
}

/** Gives the page at the run's cursor and moves that on, or gives nothing if there is none ready. */
export type NextPage = () => SitePage | undefined;

export interface Wait {
  until: number;
  reason: string;
}

type Asked = SiteRun['inFlight'][number];
type SnapshotJob = Job<SnapshotData>;

/** A page whose next try is further off than this fails, and the next run takes it up again. */
const MAX_RETRY_WAIT = 12 * MINUTE;
const MAX_QUEUED = 60;
/** Snapshots being made, and pages that wait for another try. */
const MAX_UNDER_WAY = 60;

export async function needsSnapshot(
  context: Context,
  page: SitePage,
  { rearchiveAfter }: SiteRunLimits,
): Promise<boolean> {
  const now = context.clock.now();
  const latest = await context.archives.latestKnown(page.url);
  if (!latest || (rearchiveAfter !== undefined && now - latest.time >= rearchiveAfter)) return true;
  // A date in the future would bring the page back in every run.
  return page.lastmod !== undefined && page.lastmod > latest.time && page.lastmod <= now;
}

/** Keeps a few of a run's pages in the snapshot queue, and records how each ends. */
export class Feeder {
  /** The unfinished jobs of the pages in flight, as last seen. */
  private jobs: SnapshotJob[] = [];
  private saved: SiteRun;

  constructor(
    private readonly context: Context,
    readonly run: SiteRun,
    private readonly options: FeederOptions,
  ) {
    this.saved = structuredClone(run);
  }

  get atLimit(): boolean {
    const { succeeded, failed, inFlight } = this.run;
    return succeeded + failed + inFlight.length >= (this.options.limit ?? Number.POSITIVE_INFINITY);
  }

  /** The usual time between two submissions. */
  async interval(): Promise<number> {
    return Math.max((await snapshotQuota(this.context, this.options.anonymous)).interval, this.options.delay ?? 0);
  }

  /** Collects the pages that have ended, and fills the admission window. Says whether it would have taken more. */
  async advance(next: NextPage): Promise<boolean> {
    const { context, run, options } = this;
    await this.collect(false);
    const { clock } = context;
    // A round's worth keeps the archive busy, and leaves little to take back.
    const limit = Math.min(MAX_QUEUED, Math.floor(options.round / (await this.interval())) + 2);
    const window = new AdmissionWindow(context, GROUP_PREFIX + run.id, limit);
    const until = clock.now() + USUAL_MAX_AGE;
    const free = await window.reconcile(
      this.jobs.filter(awaitsSubmission).map(({ id }) => id),
      until,
    );
    const room = Math.min(free, limit + MAX_UNDER_WAY - run.inFlight.length);
    const fresh: Asked[] = [];
    while (fresh.length < room && !this.atLimit) {
      const page = next();
      if (!page) break;
      if (await needsSnapshot(context, page, options)) {
        const asked = { url: page.url, at: clock.now() };
        run.inFlight.push(asked);
        fresh.push(asked);
      } else {
        run.skipped++;
      }
    }
    // Saved first, so that no job is ever queued without a run that knows of it.
    await this.save();
    const admitted = await window.admit(
      fresh.map(({ url }) => snapshotId(url)),
      until,
    );
    for (const asked of fresh.filter(({ url }) => admitted.includes(snapshotId(url)))) {
      // Another run may have left this page in its own partition, where nobody serves it.
      await withdrawSnapshot(context, asked.url, awaitsSubmission);
      const job = await this.ask(asked);
      if (job && !isFinished(job)) this.jobs.push(job);
    }
    return fresh.length < room && !this.atLimit;
  }

  /** Takes back every page whose snapshot has not begun, and collects those that have ended. */
  async windDown(): Promise<void> {
    await this.collect(true);
    await this.save();
  }

  /** What blocks every page in flight, if anything does. */
  async wait(): Promise<Wait | undefined> {
    const { paused } = await snapshotQuota(this.context, this.options.anonymous);
    const [first] = this.jobs.toSorted((a, b) => a.dueAt - b.dueAt);
    if (paused) return this.jobs.some(awaitsSubmission) ? paused : undefined;
    const now = this.context.clock.now();
    // One that is being polled has been accepted, and is only waiting to start.
    if (!first || first.step === 'poll' || first.dueAt <= now + MINUTE) return undefined;
    return { until: first.dueAt, reason: statusOfJob(first, now).note ?? 'The next try is not due yet' };
  }

  private async collect(stopping: boolean): Promise<void> {
    const { context, run } = this;
    const unfinished: SnapshotJob[] = [];
    for (const asked of [...run.inFlight]) {
      let job = await context.jobs.get<SnapshotData>(snapshotId(asked.url));
      // A crash came between saving the run and asking.
      if (!job || (job.finishedAt ?? asked.at) < asked.at) job = stopping ? undefined : await this.ask(asked);
      const result = job && (await this.settle(job, asked.url, stopping));
      if (job && result === 'unfinished') {
        unfinished.push(job);
        continue;
      }
      if (typeof result === 'object') await this.record(asked, result);
      run.inFlight = run.inFlight.filter((other) => other !== asked);
    }
    this.jobs = unfinished;
  }

  /** Gives nothing for a page that was taken back untried. */
  private async settle(
    job: SnapshotJob,
    url: string,
    stopping: boolean,
  ): Promise<SitePageResult | 'unfinished' | undefined> {
    const at = this.context.clock.now();
    if (job.data.withdrawn) return undefined;
    const result = snapshotResult(job);
    if (result && 'failure' in result) return { url, at, status: 'failed', reason: result.failure };
    if (result) return { url, at, status: 'archived', snapshot: result.snapshot.url, capturedAt: result.snapshot.time };
    if (job.group !== groupOf(this.run) || job.data.verify) {
      return { url, at, status: 'skipped', reason: 'Other work has asked for this snapshot, and will finish it' };
    }
    const retries = job.step === 'recover' || job.step === 'search';
    const leaves = retries ? stopping || job.dueAt > at + MAX_RETRY_WAIT : stopping && awaitsSubmission(job);
    const unchanged = (now: SnapshotJob): boolean =>
      now.stepCount === job.stepCount && (retries || awaitsSubmission(now));
    if (!leaves || !(await withdrawSnapshot(this.context, url, unchanged))) return 'unfinished';
    return retries
      ? { url, at, status: 'failed', reason: statusOfJob(job, at).note ?? 'No snapshot was made' }
      : undefined;
  }

  private async record(asked: Asked, result: SitePageResult): Promise<void> {
    const { table } = this.context;
    await saveResult(table, this.run, asked.at, result);
    if (result.status === 'archived') await keepEntry(table, logEntry(result.url, result.snapshot, result.capturedAt));
    this.run[result.status === 'archived' ? 'succeeded' : result.status]++;
    this.options.onResult?.(result);
  }

  private async ask({ url, at }: Asked): Promise<SnapshotJob | undefined> {
    const { anonymous, delay } = this.options;
    const place = { priority: Priority.background, group: groupOf(this.run) };
    const id = await requestSnapshot(this.context, url, { ...place, newerThan: at, verify: false, anonymous, delay });
    return this.context.jobs.get<SnapshotData>(id);
  }

  private async save(): Promise<void> {
    if (isDeepStrictEqual(this.run, this.saved)) return;
    this.run.updatedAt = this.context.clock.now();
    await saveRun(this.context.table, this.run);
    this.saved = structuredClone(this.run);
  }
}

export function awaitsSubmission({ step, data }: Job<SnapshotData>): boolean {
  return step === 'submit' && data.submittedAt === undefined;
}

/** Ends a page's snapshot job, if only sites want it, so that no other runner submits it. A new request reopens it. */
export function withdrawSnapshot(
  { jobs }: Context,
  url: string,
  when: (job: Job<SnapshotData>) => boolean,
): Promise<boolean> {
  return jobs.forceTransition(snapshotKind, snapshotId(url), (job): SnapshotMove | undefined => {
    if (isFinished(job) || job.data.verify || !job.group.startsWith(GROUP_PREFIX) || !when(job)) return undefined;
    return { end: 'done', note: 'The site run took the page back', data: { ...job.data, withdrawn: true } };
  });
}
