import { RetryLater } from '../../core/errors.ts';
import type { NewEvent } from '../../core/events.ts';
import type { RetryPolicy } from '../../core/retry.ts';
import { nextRetry } from '../../core/retry.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time.ts';
import { type ActiveJob, defineWorker, type Worker } from '../../jobs/job.ts';
import type { ArchiveContext } from '../archives.ts';
import { waybackKeys } from '../archives.ts';
import { ANONYMOUS, CAPTURE, waybackLimits } from '../limits.ts';
import { showsPage } from '../lookup/living-link.ts';
import { secrecyOf } from '../privacy.ts';
import { Unanswered } from '../providers/endpoint.ts';
import { archivedForm, type Snapshot, snapshotAt } from '../providers/provider.ts';
import type { Attempt } from './failures.ts';
import { afterExisting, afterRefusal, afterTransientFailure, failWith, hostQuota } from './failures.ts';
import { SavePageNow, type SaveStatus, type Submission } from './save-page-now.ts';
import { Slots } from './slots.ts';
import { NO_KEYS, type SnapshotData, type SnapshotMove, snapshotKind } from './snapshot.ts';

type SnapshotJob = ActiveJob<SnapshotData>;

/** A new snapshot can stay invisible for hours, and no upper bound is published. */
const UNTIL_IT_PLAYS: RetryPolicy = {
  delays: [2 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 9 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY],
};
const LONGEST_CAPTURE = 2 * MINUTE;
const GIVE_UP_PENDING = 20 * MINUTE;
/** Most snapshots have ended by then. */
const USUAL_CAPTURE = 35 * SECOND;
/** The archive answers a repeated request with the snapshot that it made within this span. */
const SAME_SNAPSHOT = HOUR;
const CLOCK_SKEW = MINUTE;

export function snapshotWorker(context: ArchiveContext): Worker {
  const steps = new SnapshotSteps(context);
  return defineWorker(snapshotKind, {
    submit: (job) => steps.submit(job),
    poll: (job) => steps.poll(job),
    recover: (job) => steps.recover(job),
    search: (job) => steps.search(job),
    verify: (job) => steps.verify(job),
    decline: async ({ data }) => failWith(data, data.failed ?? NO_KEYS),
  });
}

class SnapshotSteps {
  private readonly slots: Slots;

  constructor(private readonly context: ArchiveContext) {
    this.slots = new Slots(context);
  }

  async submit(job: SnapshotJob): Promise<SnapshotMove> {
    const { throttle, clock } = this.context;
    const { url, anonymous, file, submittedAt } = job.data;
    const secrecy = await secrecyOf(this.context, url);
    if (secrecy) return failWith(job.data, { cause: 'refused', failure: secrecy });
    if (submittedAt !== undefined) return afterTransientFailure(job, 'A submission was cut short', clock.now());
    const keys = await waybackKeys(this.context);
    if (!keys && !anonymous) return failWith(job.data, NO_KEYS);
    const service = new SavePageNow(this.context, keys);
    await throttle.acquire(hostQuota(url));
    await this.slots.take(job, service);
    const data = { ...job.data, submittedAt: clock.now(), startsAt: undefined };
    let reply: Submission;
    try {
      // This throws if the job was taken back while it waited, and the slot must then be freed too.
      await job.save(data);
      reply = await (anonymous ? service.submitAnonymously(url) : service.submit(url, file));
    } catch (error) {
      // The snapshot may be running, so it keeps its slot.
      if (error instanceof Unanswered) return afterTransientFailure({ ...job, data }, error.message, clock.now());
      await this.slots.release(job.id, anonymous);
      await job.save(job.data);
      throw error;
    }
    if (reply.state === 'accepted') {
      const startsAt = clock.now() + Math.min(reply.delay, DAY);
      return this.pollLater({ ...data, saveJobId: reply.saveJobId, startsAt });
    }
    await this.slots.release(job.id, anonymous);
    return reply.state === 'exists' ? this.existing({ ...job, data }) : this.ended({ ...job, data }, reply);
  }

  async poll(job: SnapshotJob): Promise<SnapshotMove> {
    const { data } = job;
    const age = this.context.clock.now() - (data.startsAt ?? 0);
    const service = new SavePageNow(this.context, await waybackKeys(this.context));
    const progress = await service.progress(data.saveJobId ?? '').catch((error: unknown): SaveStatus => {
      // A failed question says nothing about the snapshot.
      if (error instanceof Unanswered) return { state: 'pending' };
      throw error;
    });
    if (progress.state === 'pending' && age < GIVE_UP_PENDING) {
      if (age > LONGEST_CAPTURE) await this.slots.renew(job.id);
      return this.pollLater(data);
    }
    await this.slots.release(job.id);
    if (progress.state !== 'pending') return this.ended(job, progress);
    return afterRefusal(this.context, job, { code: 'no-result', message: 'The snapshot never ended' });
  }

  /** Finds out by playback whether the last submission left a snapshot. */
  async recover(job: Attempt): Promise<SnapshotMove> {
    const { data } = job;
    const now = this.context.clock.now();
    const time = await this.context.archives.inWayback(data.url, data, (search) => search.latest(now));
    if (time !== undefined && time >= freshSince(data)) return this.captured(job, { time });
    return data.exists || data.failed ? { next: 'search' } : submitAgain(data);
  }

  /** The index can list a snapshot that does not play yet. */
  async search(job: Attempt): Promise<SnapshotMove> {
    const { data } = job;
    const times = await this.context.archives.inWayback(data.url, data, (search) =>
      search.listed('after', freshSince(data)),
    );
    if (times.length > 0) return this.captured(job, { time: Math.max(...times) });
    return data.failed ? failWith(data, data.failed) : submitAgain(data);
  }

  async verify({ data, retries }: Attempt): Promise<SnapshotMove> {
    const { time, original, url } = snapshotMadeBy(data);
    const known = await this.context.archives.inWayback(data.url, data, (search) => {
      search.expect(time, original);
      return search.read(time);
    });
    if (!known) {
      const retry = nextRetry(retries, 'unplayable', UNTIL_IT_PLAYS, this.context.clock.now());
      if (retry.isExhausted) return failWith(data, { cause: 'gave-up', failure: `The snapshot ${url} never played` });
      return { next: 'verify', at: retry.at, retries: retry.retries, note: 'The snapshot does not play yet', data };
    }
    if (showsPage(known, data.fingerprint)) {
      return { end: 'done', note: 'The snapshot plays and shows the page', data: { ...data, succeeded: true } };
    }
    const failure = `The snapshot ${url} is of no use: ${known.reason ?? 'It does not resemble the living page'}`;
    return failWith(data, { cause: known.dead ? 'target-missing' : 'unusable', failure });
  }

  private async ended(job: Attempt, progress: Exclude<SaveStatus, { state: 'pending' }>): Promise<SnapshotMove> {
    const { data } = job;
    if (progress.state === 'refused') return afterRefusal(this.context, job, progress.refusal);
    await this.context.breakers.succeed(data.anonymous ? ANONYMOUS : CAPTURE);
    const { time, status = 200 } = progress;
    if (time < freshSince({ ...data, exists: true }))
      return this.existing({ ...job, data: { ...data, saveJobId: undefined } });
    if (status >= 400) {
      const cause = status === 404 || status === 410 ? 'target-missing' : 'unusable';
      return failWith(data, { cause, failure: `The site answered the Wayback Machine with HTTP ${status}` });
    }
    const landed = /^https?:\/\//i.test(progress.original ?? '') ? URL.parse(progress.original ?? '')?.href : undefined;
    return this.captured(job, { time, original: landed === archivedForm(data.url) ? undefined : landed });
  }

  private existing(job: Attempt): SnapshotMove {
    const now = this.context.clock.now();
    return afterExisting(job, 'The Wayback Machine has a snapshot already', now, now + SAME_SNAPSHOT);
  }

  private async captured(job: Attempt, made: SnapshotData['made']): Promise<SnapshotMove> {
    const data = { ...job.data, made, saveJobId: undefined, startsAt: undefined, failed: undefined };
    const snapshot = snapshotMadeBy(data);
    const event: NewEvent = {
      name: 'captured',
      reason: `Captured as ${snapshot.url}`,
      details: { capture: snapshot.url },
    };
    if (!data.verify) {
      await this.context.archives.remember(snapshot, data.url);
      return { end: 'done', data: { ...data, succeeded: true }, events: [event] };
    }
    const move = await this.verify({ ...job, data }).catch((error: unknown): SnapshotMove => {
      if (error instanceof RetryLater) return { next: 'verify', at: error.at, data };
      throw error;
    });
    return { ...move, events: [event, ...(move.events ?? [])] };
  }

  /** On one machine a poll costs nothing, so the first comes early. On AWS each is billed writes and a message. */
  private pollLater(data: SnapshotData): SnapshotMove {
    const { clock, config, runtime } = this.context;
    const now = clock.now();
    const age = now - (data.startsAt ?? now);
    const { interval } = waybackLimits(config).capture;
    const shortest = runtime.isStack ? Math.min(USUAL_CAPTURE, interval * 4) : Math.min(2 * SECOND, interval);
    const wait = Math.max(shortest, Math.min(age, 10 * SECOND), age / 5);
    return { next: 'poll', at: Math.max(now, data.startsAt ?? now) + wait, data };
  }
}

function snapshotMadeBy({ url, made }: SnapshotData): Snapshot {
  return snapshotAt('wayback', made?.original ?? url, made?.time ?? 0);
}

/** The oldest snapshot that can stand for the last submission. */
function freshSince({ submittedAt = 0, newerThan, exists }: SnapshotData): number {
  return exists ? Math.min(newerThan, submittedAt - SAME_SNAPSHOT) : submittedAt - CLOCK_SKEW;
}

function submitAgain(data: SnapshotData): SnapshotMove {
  return { next: 'submit', at: data.exists ? data.startsAt : undefined, data: { ...data, submittedAt: undefined } };
}
