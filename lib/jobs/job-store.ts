import { messageOf } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { type Clock, DAY, MINUTE } from '../core/time.ts';
import { MAX_DELAY, type Queue } from '../storage/queue.ts';
import { allRows, updateRow } from '../storage/rows.ts';
import { newVersion, type Row, type Table } from '../storage/table.ts';
import { isFinished, type Job, type Lane, Priority } from './job.ts';
import { jobKey, jobRow } from './places.ts';
import { setBack } from './transitions.ts';

/** A message that has not been worked this long after its due time is taken for lost. */
const MESSAGE_LOST_AFTER = 20 * MINUTE;
/** The only guard against a runaway chain of messages: after this many, a job goes through `dispatch`. */
const MAX_HOPS = 10;

export interface JobStoreOptions {
  table: Table;
  clock: Clock;
  reporter: Reporter;
  /** Names this process in leases. */
  owner: string;
  /** Queues that outlive this process. Short waits ride on their delay; everything else waits for `dispatch`. */
  sharedQueues?: Partial<Record<Lane, Queue>>;
}

/** Writes job rows, and does what must follow a write: sending the message, or waking the waiters. */
export class JobStore {
  private readonly listeners = new Set<() => void>();

  constructor(private readonly options: JobStoreOptions) {}

  /** Tells a runner in this process that there may be something to dispatch. Returns how to stop listening. */
  onWaiting(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async read(id: string): Promise<Row<Job> | undefined> {
    const row = await this.options.table.get<Job>(jobKey(id));
    return row && { ...row, data: setBack(row.data, this.options.clock.now()) };
  }

  /** Gives the row if `change` gave a job to write, and nothing if it declined. */
  async change(
    id: string,
    change: (job: Job | undefined) => Job | undefined,
    known?: Row<Job>,
  ): Promise<Row<Job> | undefined> {
    let written: Job | undefined;
    let sends = false;
    const write = (current: Job | undefined): ReturnType<typeof jobRow<Job>> | undefined => {
      const now = this.options.clock.now();
      const changed = change(current && setBack(current, now));
      written = changed && { ...changed, writtenAt: now };
      sends = written !== undefined && this.canSendNow(written);
      if (written && sends) written = this.queued(written, written.dueAt, written.hops + 1);
      return written && jobRow(written);
    };
    const row = await updateRow<Job>(this.options.table, jobKey(id), write, known);
    if (!written || !row) return undefined;
    if (sends) await this.send(written);
    else if (written.state === 'waiting') for (const listener of this.listeners) listener();
    else if (isFinished(written) && written.lease) await this.announce(row);
    return row;
  }

  /** The job as it stands once a message that is due at `at` has been sent for it. */
  queued(job: Job, at: number, hops: number): Job {
    const now = this.options.clock.now();
    const until = Math.max(at, now) + MESSAGE_LOST_AFTER;
    return {
      ...job,
      state: 'queued',
      hops,
      lease: { owner: this.options.owner, token: newVersion(), since: now, until },
    };
  }

  /** Ends a job's wait. One that is running will not go to sleep. */
  async wake(id: string, endOf?: string): Promise<void> {
    const now = this.options.clock.now();
    await this.change(id, (job) => {
      if (!job || isFinished(job) || job.state === 'held') return undefined;
      if (job.state === 'running') return { ...job, woken: true };
      // It has moved on since it asked to be woken, and its present wait is another.
      if (endOf && job.waitsFor !== endOf) return undefined;
      return job.dueAt > now ? { ...job, state: 'waiting', dueAt: now, lease: undefined } : undefined;
    });
  }

  /** Call before the waiter goes to sleep. Says whether there is anything left to wait for. */
  async addWaiter(awaited: string, waiter: string, until: number): Promise<boolean> {
    await this.options.table.put({ pk: `waiters#${awaited}`, sk: waiter, data: 0, expiresAt: until + DAY });
    const job = (await this.read(awaited))?.data;
    return job !== undefined && !isFinished(job);
  }

  /** Wakes those who wait for a finished job, and only then lets it leave the index. */
  async announce(row: Row<Job>): Promise<void> {
    await this.wakeWaiters(row.data.id);
    await this.options.table.put(jobRow({ ...row.data, lease: undefined }), row.version);
  }

  async wakeWaiters(awaited: string): Promise<void> {
    for await (const waiter of allRows(this.options.table, `waiters#${awaited}`)) {
      await this.wake(waiter.sk, awaited);
      await this.options.table.delete(waiter, waiter.version);
    }
  }

  private canSendNow(job: Job): boolean {
    return (
      job.state === 'waiting' &&
      job.list === job.lane &&
      this.options.sharedQueues?.[job.lane] !== undefined &&
      job.dueAt - this.options.clock.now() <= MAX_DELAY &&
      job.priority < Priority.background &&
      job.hops < MAX_HOPS
    );
  }

  private async send(job: Job): Promise<void> {
    const { sharedQueues, clock, reporter } = this.options;
    await sharedQueues?.[job.lane]?.send([{ job: job.id, delay: job.dueAt - clock.now() }]).catch((error: unknown) => {
      reporter.warn(`A message was not sent, so its job will start late: ${messageOf(error)}`, { job: job.id });
    });
  }
}
