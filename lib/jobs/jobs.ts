import { randomBytes } from 'node:crypto';
import type { EventSource, NewEvent } from '../core/events.ts';
import type { Clock } from '../core/time.ts';
import type { EventLog } from '../events/event-log.ts';
import { allRows, rowsOf, sortable } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { isAhead } from '../storage/wrong-clock.ts';
import {
  isFinished,
  type Job,
  type JobKind,
  jobId,
  type Move,
  Priority,
  type StepResult,
  type Subject,
} from './job.ts';
import type { JobStore } from './job-store.ts';
import { advanced, moved, noted, ownRetries, requeued, setBack, wakeTo } from './transitions.ts';

export interface EnqueueOptions<Data extends Subject, Step extends string> {
  at?: number;
  priority?: number;
  group?: string;
  step?: Step;
  /** Creates the job blocked, for this reason. */
  block?: string;
  note?: string;
  /** Whether a finished job of this identity starts afresh. By default it is left alone. */
  reopen?: boolean | ((finished: Job<Data, Step>) => boolean);
  /** A job that is under way starts again once it ends, because it may have missed what prompted this call. */
  rerun?: boolean;
}

type AnyKind = JobKind<Subject, string>;

const writer = randomBytes(3).toString('base64url');
let created = 0;

/** Nobody knows when a job that ran in the future really did, so it counts as long ago. */
function aged(job: Job, now: number): Job {
  return isAhead(Math.max(job.createdAt, job.finishedAt ?? 0), now) ? { ...job, createdAt: 0, finishedAt: 0 } : job;
}

export function newJob(kind: AnyKind, id: string, data: Subject, move: Move<string>, now: number, earlier?: Job): Job {
  const urgency = { priority: Priority.normal, group: data.wiki ?? '' };
  const blank: Job = {
    id,
    kind: kind.name,
    state: 'waiting',
    ...wakeTo({ data, ...urgency }, kind, kind.first),
    createdAt: now,
    dueAt: now,
    writtenAt: now,
    order: (created++).toString(36).padStart(7, '0') + writer,
    stepCount: earlier ? earlier.stepCount + 1 : 0,
    hops: 0,
    awaited: kind.awaited,
    permanent: kind.permanent,
    times: kind.times,
    data,
    history: [],
  };
  return moved(blank, kind, move, now);
}

export function sourceOf({ id, kind, step, data: { url, wiki, page } }: Job): EventSource {
  return { job: id, kind, step, url, wiki, page };
}

/** What the rest of the program asks of jobs. `StepRunner` works them, and `Dispatcher` hands them out. */
export class Jobs {
  constructor(
    readonly store: JobStore,
    private readonly table: Table,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {}

  /** Safe to repeat: an unfinished job of this identity is kept, and at most made more urgent. */
  async enqueue<Data extends Subject, Step extends string>(
    kind: JobKind<Data, Step>,
    identity: string,
    data: NoInfer<Data>,
    options: EnqueueOptions<NoInfer<Data>, NoInfer<Step>> = {},
  ): Promise<{ id: string; created: boolean }> {
    const id = jobId(kind, identity);
    const { reopen, priority = Priority.normal, group, at, block, step: next = kind.first } = options;
    let isNew = false;
    await this.store.change(id, (job) => {
      const now = this.clock.now();
      const reopens =
        job && isFinished(job) && (typeof reopen === 'function' ? reopen(aged(job, now) as Job<Data, Step>) : reopen);
      isNew = !job || Boolean(reopens);
      if (!job || reopens) {
        const move = { next, priority, group, ...(block ? { block } : { at }) };
        return noted(newJob(kind, id, data, move, now, job), now, options.note);
      }
      if (isFinished(job)) return undefined;
      const reruns = options.rerun && !job.rerunRequested && (job.state === 'running' || job.step !== kind.first);
      const urgent = priority < job.priority && { priority, group: group ?? job.group };
      return reruns || urgent ? { ...job, ...urgent, rerunRequested: reruns || job.rerunRequested } : undefined;
    });
    return { id, created: isNew };
  }

  /**
   * Changes the data of a job whose kind has a `schedule`, and creates or reopens the job if need be. A worker that
   * has the job keeps it. `change` may run several times, and gives nothing to leave the job alone.
   */
  async update<Data extends Subject, Step extends string>(
    kind: Required<Pick<JobKind<Data, Step>, 'schedule'>> & JobKind<Data, Step>,
    id: string,
    change: (data: Data | undefined, job?: Job<Data, Step>) => Data | undefined,
  ): Promise<void> {
    let earlier: Job | undefined;
    const row = await this.store.change(id, (job) => {
      earlier = job;
      const data = change(job?.data as Data | undefined, job as Job<Data, Step> | undefined);
      if (!data) return undefined;
      const now = this.clock.now();
      const move = kind.schedule(data, now);
      if (!job) return newJob(kind, id, data, move, now);
      const next = moved({ ...job, data }, kind, move, now);
      const isOnItsWay =
        job.state === 'queued' && (job.dueAt <= now || (next.step === job.step && next.dueAt >= job.dueAt));
      if (job.state === 'running' || isOnItsWay) return { ...job, data };
      return isFinished(job) ? { ...next, retries: ownRetries(job.retries) } : next;
    });
    if (row) await this.keepTimer(kind, row.data, earlier);
  }

  async get<Data extends Subject = Subject, Step extends string = string>(
    id: string,
  ): Promise<Job<Data, Step> | undefined> {
    return (await this.store.read(id))?.data as Job<Data, Step> | undefined;
  }

  /** The job of this identity, and those whose identity is `family/…`. */
  async family<Data extends Subject, Step extends string>(
    kind: JobKind<Data, Step>,
    family: string,
  ): Promise<Job<Data, Step>[]> {
    const jobs: Job[] = [];
    for await (const { data } of allRows<Job>(this.table, Rows.job(jobId(kind, family)).pk))
      jobs.push(setBack(data, this.clock.now()));
    return jobs as Job<Data, Step>[];
  }

  /** Ends a job's wait. */
  wake(id: string): Promise<void> {
    return this.store.wake(id);
  }

  /** Sends `waiter` to a step when a job of an `awaited` kind ends. Call it before reading that job's state. */
  wakeWhenEnded<Data extends Subject>(
    awaited: string,
    kind: JobKind<Data, string>,
    waiter: Pick<Job<Data>, 'id' | 'data' | 'step' | 'priority' | 'group'>,
    until: number,
  ): Promise<void> {
    return this.store.addWaiter(awaited, waiter.id, wakeTo(waiter, kind, waiter.step), until);
  }

  /** Moves a job from outside, as if its step had given this result. A worker that holds it is fenced off. */
  async forceTransition<Data extends Subject, Step extends string>(
    kind: JobKind<Data, Step>,
    id: string,
    decide: (job: Job<Data, Step>) => StepResult<NoInfer<Data>, NoInfer<Step>> | undefined,
    result?: Job['result'],
  ): Promise<boolean> {
    for (let row = await this.store.read(id); row; row = await this.store.read(id)) {
      const seen = row.data;
      const step = decide(seen as Job<Data, Step>);
      if (!step) return false;
      await this.recordEvents({ ...seen, data: ('data' in step && step.data) || seen.data }, step.events);
      const move = (job: Job | undefined): Job | undefined =>
        job === seen ? advanced({ ...job, result }, kind, step, this.clock.now()) : undefined;
      const written = await this.store.change(id, move, row);
      if (!written) continue;
      await this.keepTimer(kind, written.data, seen);
      return true;
    }
    return false;
  }

  /** Keyed by job and step, so that a step which runs twice is counted once. */
  async recordEvents(job: Job, events: NewEvent[] = []): Promise<void> {
    if (events.length > 0)
      await this.events.record(sourceOf(job), `${job.createdAt.toString(36)}#${sortable(job.stepCount)}`, events);
  }

  /** Call after each write that may have set `wakeAt`. */
  async keepTimer(kind: AnyKind, job: Job, earlier: Job | undefined): Promise<void> {
    if (job.wakeAt !== undefined && job.wakeAt !== earlier?.wakeAt)
      await this.store.setTimer(job.id, job.wakeAt, wakeTo(job, kind, kind.first));
  }

  /** Jobs that are blocked for a reason, by priority and then age. */
  blocked<Data extends Subject, Step extends string = string>(
    reason: string,
    limit: number,
  ): Promise<Job<Data, Step>[]> {
    return this.listed(Index.blocked(reason), limit);
  }

  /** The newest failures first. */
  failed(limit: number): Promise<Job[]> {
    return this.listed(Index.failed(), limit, true);
  }

  /** Gives a failed job a new set of tries at the step where it failed. */
  async retry(id: string): Promise<boolean> {
    const now = this.clock.now();
    const revive = (job: Job): Job => ({
      ...requeued(job, now),
      retries: undefined,
      result: undefined,
    });
    const note = 'The operator asked for a retry';
    return Boolean(
      await this.store.change(id, (job) => (job?.state === 'failed' ? noted(revive(job), now, note) : undefined)),
    );
  }

  private async listed<Data extends Subject, Step extends string>(
    index: string,
    limit: number,
    descending = false,
  ): Promise<Job<Data, Step>[]> {
    const entries = await this.table.queryIndex(index, { limit, descending });
    return (await rowsOf<Job<Data, Step>>(this.table, entries)).map((row) => row.data);
  }
}
