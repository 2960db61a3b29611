import { setImmediate } from 'node:timers/promises';
import { messageOf, StoreDamagedError, StoreFullError } from '../core/errors.ts';
import { SECOND } from '../core/time.ts';
import { MemoryQueue } from '../storage/local/memory-queue.ts';
import type { Row } from '../storage/table.ts';
import type { JobContext } from './context.ts';
import { Dispatcher } from './dispatcher.ts';
import { combine, type Feature } from './feature.ts';
import type { Partition } from './index-keys.ts';
import type { Job, Pool } from './job.ts';
import { ownerIsGone } from './owner.ts';
import { StepRunner } from './step-runner.ts';
import { runTask, type Task, TICK } from './tasks.ts';

const HORIZON = 100;
const DEFAULT_CONCURRENCY = 16;
const REST_AFTER_FAILURE = 5 * SECOND;
/** A minute's worth. A run that is meant to end does not wait longer for its store. */
const MAX_FAILED_ROUNDS = 12;

export interface RunOptions {
  /** Jobs in flight are finished, and no more are begun. */
  stop?: AbortSignal;
  /** Runs each task once, then returns as soon as nothing is in flight or due within this span. */
  untilIdleFor?: number;
  /** Returns once this is true. It is asked after every round. */
  until?: () => boolean | Promise<boolean>;
  /** The default is every pool that the features' workers use. */
  pools?: Pool[];
  /** Narrows the work, for example to one group. */
  accepts?: (partition: Partition) => boolean;
  /** How often to look for work that other processes added. The default is a second. */
  lookEvery?: number;
}

export interface RunResult {
  failedTasks: number;
  /** When the next job comes due, if one waits. */
  nextAt?: number;
}

interface WorkerPool {
  pool: Pool;
  queue: MemoryQueue;
  capacity: number | (() => number);
  working: Set<Promise<void>>;
}

/** Does in one process what the schedule, the queues and the Lambdas do on AWS. Several may share a store. */
export async function run(context: JobContext, features: Feature[], options: RunOptions = {}): Promise<RunResult> {
  return new Runner(context, combine(features), options).run();
}

class Runner {
  private readonly over = new AbortController();
  private readonly workerPools: WorkerPool[];
  private readonly dispatcher: Dispatcher;
  private readonly steps: StepRunner;
  private readonly runningTasks = new Map<Task, Promise<void>>();
  private idleWait = new AbortController();
  private fatal: unknown;
  private failedTasks = 0;

  constructor(
    private readonly context: JobContext,
    private readonly feature: Required<Feature>,
    private readonly options: RunOptions,
  ) {
    const { workers, queues, concurrency } = feature;
    const kinds = new Set(workers.map(({ kind }) => kind.name));
    const pools = options.pools ?? workers.flatMap(({ kind }) => Object.values(kind.steps).map(({ pool }) => pool));
    this.workerPools = [...new Set(pools)].map((pool) => ({
      pool,
      queue: new MemoryQueue(context.clock),
      capacity: concurrency[pool] ?? DEFAULT_CONCURRENCY,
      working: new Set(),
    }));
    const accepts = (partition: Partition): boolean =>
      kinds.has(partition.kind) && (options.accepts?.(partition) ?? true);
    this.dispatcher = new Dispatcher(context, {
      queues,
      workers,
      horizon: HORIZON,
      accepts,
      start: (row) => this.start(row),
    });
    this.steps = new StepRunner(context, workers);
  }

  async run(): Promise<RunResult> {
    const stop = (): void => this.finish();
    this.options.stop?.addEventListener('abort', stop);
    if (this.options.stop?.aborted) stop();
    const stopListening = this.context.jobs.store.onWaiting(() => this.wake());
    const consumers = this.workerPools.map((workers) => this.consume(workers));
    let nextAt: number | undefined;
    try {
      nextAt = await this.dispatchUntilOver();
    } finally {
      this.finish();
      await Promise.all([...consumers, ...this.runningTasks.values()]);
      await Promise.all(this.workerPools.flatMap(({ working }) => [...working]));
      await this.feature.close();
      stopListening();
      this.options.stop?.removeEventListener('abort', stop);
    }
    if (this.fatal) throw this.fatal;
    await this.returnUnstarted();
    return { failedTasks: this.failedTasks, nextAt: Number.isFinite(nextAt) ? nextAt : undefined };
  }

  private async dispatchUntilOver(): Promise<number | undefined> {
    const { clock } = this.context;
    const { untilIdleFor, until, lookEvery = SECOND } = this.options;
    const isMeantToEnd = untilIdleFor !== undefined || until !== undefined;
    let failedRounds = 0;
    let tickAt = 0;
    let nextAt: number | undefined;
    while (!this.over.signal.aborted) {
      const idleWait = new AbortController();
      this.idleWait = idleWait;
      try {
        if (clock.now() >= tickAt || tickAt - clock.now() > TICK) {
          const startsTasks = tickAt === 0 || untilIdleFor === undefined;
          tickAt = clock.now() + TICK;
          await this.tick(startsTasks);
        }
        nextAt = await this.dispatch();
        if (await until?.()) break;
        failedRounds = 0;
      } catch (error) {
        if (isMeantToEnd && ++failedRounds > MAX_FAILED_ROUNDS) {
          throw new Error(`The store keeps failing: ${messageOf(error)}. Run "citekeeper doctor".`, { cause: error });
        }
        this.report(error);
        await clock.sleep(REST_AFTER_FAILURE, this.over.signal);
        continue;
      }
      const idle =
        !idleWait.signal.aborted && this.runningTasks.size === 0 && this.workerPools.every((s) => load(s) === 0);
      if (idle && untilIdleFor !== undefined && nextAt > clock.now() + untilIdleFor) break;
      const span = Math.min(nextAt, tickAt, clock.now() + lookEvery) - clock.now();
      // Even with no idle wait, let replies in: the local store never yields to the event loop by itself.
      await setImmediate();
      if (span > 0 && !idleWait.signal.aborted) await clock.sleep(span, idleWait.signal);
    }
    return nextAt;
  }

  private async tick(startsTasks: boolean): Promise<void> {
    for (const { pool } of this.workerPools) {
      await this.dispatcher.recoverFrom(pool, ownerIsGone);
      await this.dispatcher.recoverExpired(pool);
    }
    for (const task of startsTasks ? this.feature.tasks : []) {
      if (this.runningTasks.has(task)) continue;
      const running = runTask(this.context, task, this.over.signal)
        .then((succeeded) => {
          if (!succeeded) this.failedTasks++;
        })
        .catch((error: unknown) => this.report(error))
        .finally(() => {
          this.runningTasks.delete(task);
          this.wake();
        });
      this.runningTasks.set(task, running);
    }
  }

  /** Hands out only what can start now, so that a more urgent job never finds a full queue before it. */
  private async dispatch(): Promise<number> {
    let nextAt = Number.POSITIVE_INFINITY;
    for (const workers of this.workerPools) {
      const room = (typeof workers.capacity === 'number' ? workers.capacity : workers.capacity()) - load(workers);
      if (room > 0) nextAt = Math.min(nextAt, await this.dispatcher.dispatch(workers.pool, workers.queue, room));
    }
    return nextAt;
  }

  private async start(waiting: Row<Job>): Promise<boolean> {
    const workers = this.workerPools.find(({ pool }) => pool === waiting.data.pool);
    const row = workers && !this.over.signal.aborted && (await this.steps.claim(waiting));
    if (row) this.track(workers, this.steps.run(row, this.over.signal));
    return Boolean(row);
  }

  private async consume(workers: WorkerPool): Promise<void> {
    while (!this.over.signal.aborted) {
      for (const job of await workers.queue.receive(this.over.signal))
        this.track(workers, this.steps.work(workers.pool, job, this.over.signal));
    }
  }

  private track({ working }: WorkerPool, step: Promise<void>): void {
    const work: Promise<void> = step
      .catch((error: unknown) => this.report(error))
      .finally(() => {
        working.delete(work);
        this.wake();
      });
    working.add(work);
  }

  /** Jobs that were queued here and never begun go back to their queues, for whoever runs next. */
  private async returnUnstarted(): Promise<void> {
    for (const { pool, queue } of this.workerPools) {
      if (queue.length > 0) await this.dispatcher.recoverFrom(pool, (owner) => owner === this.context.owner);
    }
  }

  private report(error: unknown): void {
    if (error instanceof StoreFullError || error instanceof StoreDamagedError) {
      this.fatal ??= error;
      this.finish();
    } else {
      this.context.reporter.warn(`The store failed, and the work will be tried again: ${messageOf(error)}`);
    }
  }

  private wake(): void {
    // A reason is given because the default one builds a stack trace.
    this.idleWait.abort('woken');
  }

  private finish(): void {
    this.over.abort();
    this.wake();
  }
}

function load({ queue, working }: WorkerPool): number {
  return queue.length + working.size;
}
