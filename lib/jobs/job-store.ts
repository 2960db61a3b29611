import { messageOf } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { type Clock, DAY, MINUTE } from '../core/time.ts';
import { MAX_DELAY, type Queue } from '../storage/queue.ts';
import { allRows, sortable, updateRow } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import { type NewRow, newVersion, type Row, type Table } from '../storage/table.ts';
import { jobRow } from './index-keys.ts';
import { isFinished, type Job, type Pool, Priority, type Wake } from './job.ts';
import { setBack, woken } from './transitions.ts';

/** A message that has not been worked this long after its due time is taken for lost. */
const MESSAGE_LOST_AFTER = 20 * MINUTE;
/** The only guard against a runaway chain of messages: after this many, a job goes through the dispatcher. */
const MAX_HOPS = 10;

export interface JobStoreOptions {
  table: Table;
  clock: Clock;
  reporter: Reporter;
  /** Names this process in leases. */
  owner: string;
  /** Queues that outlive this process. Short waits ride on their delay; everything else waits for the dispatcher. */
  sharedQueues?: Partial<Record<Pool, Queue>>;
}

/** Writes job rows, and does what must follow a write: sending the message, or waking the waiters. */
export class JobStore {
  private readonly listeners = new Set<(pool: Pool) => void>();

  constructor(private readonly options: JobStoreOptions) {}

  /** Tells a runner in this process that a pool may have something to dispatch. Returns how to stop listening. */
  onWaiting(listener: (pool: Pool) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async read(id: string): Promise<Row<Job> | undefined> {
    const row = await this.options.table.get(Rows.job(id));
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
    const write = (current: Job | undefined): NewRow<Job> | undefined => {
      const now = this.options.clock.now();
      const changed = change(current && setBack(current, now));
      written = changed && { ...changed, writtenAt: now };
      sends = written !== undefined && this.canSendNow(written);
      if (written && sends) written = this.queued(written, written.dueAt, written.hops + 1);
      return written && jobRow(written);
    };
    const row = await updateRow(this.options.table, Rows.job(id), write, known);
    if (!written || !row) return undefined;
    if (sends) await this.send(written);
    else if (written.state === 'waiting') for (const listener of this.listeners) listener(written.pool);
    else if (isFinished(written) && written.lease) await this.notifyWaiters(row);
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

  /** Ends a job's wait, and sends it to `wake` if that is given. One that a worker has goes there after its step. */
  async wake(id: string, wake?: Wake): Promise<void> {
    const now = this.options.clock.now();
    await this.change(id, (job) => {
      if (!job || isFinished(job) || job.state === 'blocked') return undefined;
      const { step, pool, queue, priority, group } = job;
      const to = wake ?? { step, pool, queue, priority, group };
      // A message that is on its way to another step may have had a scarce token spent on it.
      if (job.state === 'running' || (job.state === 'queued' && step !== to.step)) return { ...job, wakePending: to };
      const isThere = step === to.step && job.dueAt <= now && (job.state === 'queued' || priority <= to.priority);
      return isThere ? undefined : woken(job, to, now);
    });
  }

  /** Has a job woken when another ends, if that is before `until`. Call it before reading the other's state. */
  async addWaiter(awaited: string, waiter: string, wake: Wake, until: number): Promise<void> {
    await this.options.table.put({ ...Rows.waiter(awaited, waiter), data: wake, expiresAt: until + DAY });
  }

  /** A job has one place in the index, so while it waits in a queue, a second row keeps its `wakeAt`. */
  async setTimer(id: string, at: number, wake: Wake): Promise<void> {
    const index = { pk: Index.timers(wake.pool), sk: `${sortable(at)}#${id}` };
    await this.options.table.put({ ...Rows.timer(id), index, data: wake });
  }

  /** Wakes those who wait for a finished job, and only then lets it leave the index. */
  private async notifyWaiters(row: Row<Job>): Promise<void> {
    const { table } = this.options;
    for await (const waiter of allRows<Wake>(table, Rows.waiter(row.data.id, '').pk)) {
      await this.wake(waiter.sk, waiter.data);
      await table.delete(waiter, waiter.version);
    }
    await table.put(jobRow({ ...row.data, lease: undefined }), row.version);
  }

  private canSendNow(job: Job): boolean {
    return (
      job.state === 'waiting' &&
      job.queue === job.pool &&
      this.options.sharedQueues?.[job.pool] !== undefined &&
      job.dueAt - this.options.clock.now() <= MAX_DELAY &&
      job.priority < Priority.background &&
      job.hops < MAX_HOPS
    );
  }

  private async send(job: Job): Promise<void> {
    const { sharedQueues, clock, reporter } = this.options;
    await sharedQueues?.[job.pool]?.send([{ job: job.id, delay: job.dueAt - clock.now() }]).catch((error: unknown) => {
      reporter.warn(`A message was not sent, so its job will start late: ${messageOf(error)}`, { job: job.id });
    });
  }
}
