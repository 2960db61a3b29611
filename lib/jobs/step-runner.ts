import { messageOf, RetryLater, StoreFullError } from '../core/errors.ts';
import { nextRetry } from '../core/retry.ts';
import { MINUTE, SECOND } from '../core/time.ts';
import { newVersion, type Row } from '../storage/table.ts';
import { isQueueClear } from './backlog.ts';
import type { JobContext } from './context.ts';
import { jobRow } from './index-keys.ts';
import type { ActiveJob, Job, Pool, StepResult, Subject, Worker } from './job.ts';
import { triesOf } from './job.ts';
import { advanced, noted, requeued, setBack, USUAL_BACK_OFF, woken } from './transitions.ts';

const DEFAULT_LEASE = 10 * MINUTE;
const DEFAULT_TRIES = 8;
/** A process that dies takes every job in flight with it, and most of them are not to blame. */
const FORGIVEN_CRASHES = 12;
/** A message for a job that is due later than this is a stray from an earlier step. */
const CLOCK_SKEW = 2 * SECOND;
const NEVER = new AbortController().signal;

class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/** A job in flight. Every write checks the fencing token, so a stale worker cannot undo another's work. */
class Claim {
  constructor(
    private row: Row<Job>,
    private readonly context: JobContext,
  ) {}

  get job(): Job {
    return this.row.data;
  }

  async write(change: (job: Job) => Job): Promise<void> {
    const token = this.job.lease?.token;
    const ifOurs = (job: Job | undefined): Job | undefined =>
      job?.state === 'running' && job.lease?.token === token ? change(job) : undefined;
    const row = await this.context.jobs.store.change(this.job.id, ifOurs, this.row);
    if (!row) throw new LeaseLost('The job was taken away from this worker');
    this.row = row;
  }
}

/** Works the job that a message names. The Lambdas and the local runner both come through here. */
export class StepRunner {
  private readonly workers: Map<string, Worker>;

  constructor(
    private readonly context: JobContext,
    workers: Worker[],
  ) {
    this.workers = new Map(workers.map((worker) => [worker.kind.name, worker]));
  }

  /** A repeated or stale message does nothing. Once `stop` aborts, no further step is begun. */
  async work(pool: Pool, id: string, stop: AbortSignal = NEVER): Promise<void> {
    const worker = this.workers.get(id.slice(0, id.indexOf(':')));
    if (!worker) {
      if (await this.context.jobs.get(id)) throw new Error(`Nothing here works the job ${id}`);
      return;
    }
    const row = await this.context.jobs.store.change(id, (job) => {
      // A sender whose clock is ahead of ours has told us the time.
      const now = Math.max(this.context.clock.now(), job?.lease?.since ?? 0);
      const wanted = job?.state === 'queued' && job.pool === pool && job.dueAt <= now + CLOCK_SKEW;
      return wanted ? this.running(job, worker) : undefined;
    });
    if (row) await this.run(row, stop);
  }

  /** Takes a waiting job with no message, unless it has changed since it was read. Pass the result to `run`. */
  async claim({ data: job, version }: Row<Job>): Promise<Row<Job> | undefined> {
    const { table, jobs, clock } = this.context;
    const worker = this.workers.get(job.kind);
    const now = clock.now();
    const queued = { ...jobs.store.queued(setBack(job, now), now, 0), writtenAt: now };
    return worker && table.put(jobRow(this.running(queued, worker)), version);
  }

  /** Works a claimed job. */
  async run(row: Row<Job>, stop: AbortSignal): Promise<void> {
    const worker = this.workers.get(row.data.kind) as Worker;
    const claim = new Claim(row, this.context);
    try {
      do await this.step(claim, worker, stop);
      while (claim.job.state === 'running');
    } catch (error) {
      if (!(error instanceof LeaseLost)) throw error;
    }
  }

  private running(job: Job, worker: Worker): Job {
    const now = this.context.clock.now();
    const route = worker.kind.steps[job.step];
    // Keeping the queued job's expiry keeps its place in the index, which saves two billed writes.
    const until = Math.max(route?.renew ? 0 : (job.lease?.until ?? 0), now + (route?.lease ?? DEFAULT_LEASE));
    return { ...job, state: 'running', lease: { owner: this.context.owner, token: newVersion(), since: now, until } };
  }

  private async step(claim: Claim, worker: Worker, stop: AbortSignal): Promise<void> {
    const { id, step, retries } = claim.job;
    const forgiven = Math.min(retries?.crash ?? 0, FORGIVEN_CRASHES);
    const maxTries = worker.kind.steps[step]?.maxTries ?? DEFAULT_TRIES + forgiven;
    let result: StepResult<Subject, string>;
    let gaveUp: Job['result'];
    try {
      if (triesOf(claim.job) >= maxTries) throw new Error('The worker crashed or its lease expired');
      result = await this.handle(claim, worker);
    } catch (error) {
      if (error instanceof LeaseLost || error instanceof StoreFullError) throw error;
      if (error instanceof RetryLater) return this.postpone(claim, error);
      if (triesOf(claim.job) + 1 < maxTries) return this.retry(claim, error);
      const reason = `Gave up at "${step}" after ${maxTries} tries: ${messageOf(error)}`;
      this.context.reporter.alarm('job-failed', `${id}: ${reason}. Run "citekeeper retry" once it is fixed.`);
      gaveUp = { code: 'gave-up', message: reason };
      result = (await worker.onFailed?.(claim.job, reason)) ?? { end: 'failed', events: [{ name: 'failed', reason }] };
    }
    await this.commit(claim, worker, result, stop, gaveUp);
  }

  private async handle(claim: Claim, worker: Worker): Promise<StepResult<Subject, string>> {
    const { step } = claim.job;
    const handler = worker.handlers[step];
    const route = worker.kind.steps[step];
    if (!handler || !route) throw new Error(`This release has no step "${step}"`);
    const job: ActiveJob<Subject> = {
      ...claim.job,
      signal: NEVER,
      save: (data) =>
        claim.write((current) => ({ ...current, data: typeof data === 'function' ? data(current.data) : data })),
    };
    if (!route.renew) return handler(job);
    const over = new AbortController();
    const renewing = this.renew(claim, route.lease ?? DEFAULT_LEASE, over);
    try {
      return await handler({ ...job, signal: over.signal });
    } finally {
      over.abort();
      await renewing;
    }
  }

  private async renew(claim: Claim, lease: number, over: AbortController): Promise<void> {
    const { clock } = this.context;
    for (;;) {
      await clock.sleep(lease / 4, over.signal);
      if (over.signal.aborted) return;
      await claim
        .write((job) => ({ ...job, lease: job.lease && { ...job.lease, until: clock.now() + lease } }))
        // Any other failure is tried again well before the lease runs out.
        .catch((error: unknown) => error instanceof LeaseLost && over.abort(error));
    }
  }

  private async commit(
    claim: Claim,
    worker: Worker,
    result: StepResult<Subject, string>,
    stop: AbortSignal,
    gaveUp: Job['result'],
  ): Promise<void> {
    const { clock, jobs } = this.context;
    const before = claim.job;
    if (result.events?.length) {
      const current = await jobs.get(before.id);
      if (current?.state !== 'running' || current.lease?.token !== before.lease?.token) throw new LeaseLost();
      await jobs.recordEvents({ ...before, data: ('data' in result && result.data) || before.data }, result.events);
    }
    const after = (job: Job): Job => advanced({ ...job, result: gaveUp }, worker.kind, result, clock.now());
    const expected = after(before);
    const goesOn = !stop.aborted && (await this.canGoStraightOn(before, expected));
    await claim.write((job) => {
      const next = job === before ? expected : after(job);
      return goesOn && next.step === expected.step ? this.running({ ...next, lease: job.lease }, worker) : next;
    });
    await jobs.keepTimer(worker.kind, claim.job, before);
  }

  /** Skipping the queue saves six billed writes and up to a minute, but must never overtake anyone. */
  private async canGoStraightOn(job: Job, next: Job): Promise<boolean> {
    const now = this.context.clock.now();
    if (next.state !== 'waiting' || next.pool !== job.pool || next.step === job.step || next.dueAt > now) return false;
    return next.queue === next.pool || isQueueClear(this.context, next.queue, now);
  }

  private async postpone(claim: Claim, later: RetryLater): Promise<void> {
    const { rateLimiter, clock } = this.context;
    // When its own service is the cause, the whole queue waits and the job keeps its place in it.
    const keepsPlace = later.service === claim.job.queue;
    if (keepsPlace) await rateLimiter.postpone(claim.job.queue, later.at);
    await claim.write((job) => noted(this.putBack(job, keepsPlace ? job.dueAt : later.at), clock.now(), later.message));
  }

  private async retry(claim: Claim, error: unknown): Promise<void> {
    const { clock, reporter } = this.context;
    const { retries, at } = nextRetry(claim.job.retries, 'error', USUAL_BACK_OFF, clock.now());
    const text = `Try ${triesOf({ retries })} at "${claim.job.step}" failed: ${messageOf(error)}`;
    reporter.warn(text, { job: claim.job.id });
    await claim.write((job) => noted({ ...this.putBack(job, at), retries }, clock.now(), text));
  }

  private putBack(job: Job, at: number): Job {
    return job.wakePending && job.wakePending.step !== job.step
      ? woken(job, job.wakePending, this.context.clock.now())
      : { ...requeued(job, at), wakePending: undefined };
  }
}
