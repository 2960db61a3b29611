import { randomBytes } from 'node:crypto';
import type { Clock } from '../core/time.ts';
import { allRows, rowsOf } from '../storage/rows.ts';
import type { Table } from '../storage/table.ts';
import { isFinished, type Job, type JobKind, jobId, Priority, type StepResult, type Subject } from './job.ts';
import type { JobStore } from './job-store.ts';
import type { Outcomes } from './outcomes.ts';
import { FAILED, heldList, jobKey } from './places.ts';
import { advanced, backInLine, noted, waitingAt } from './transitions.ts';
import { isAhead } from './wrong-clock.ts';

export interface EnqueueOptions<Data extends Subject, Step extends string> {
  at?: number;
  priority?: number;
  group?: string;
  step?: Step;
  /** Creates the job held under this name. */
  hold?: string;
  note?: string;
  /** Whether a finished job of this identity starts afresh. By default it is left alone. */
  reopen?: boolean | ((finished: Job<Data, Step>) => boolean);
  /** A job that is under way starts again once it ends, because it may have missed what prompted this call. */
  again?: boolean;
}

const writer = randomBytes(3).toString('base64url');
let created = 0;

/** Nobody knows when a job that ran in the future really did, so it counts as long ago. */
function aged(job: Job, now: number): Job {
  return isAhead(Math.max(job.createdAt, job.finishedAt ?? 0), now) ? { ...job, createdAt: 0, finishedAt: 0 } : job;
}

/** What the rest of the program asks of jobs. `StepRunner` works them, and `Dispatcher` hands them out. */
export class Jobs {
  constructor(
    readonly store: JobStore,
    private readonly table: Table,
    private readonly outcomes: Outcomes,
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
    const { reopen, priority = Priority.normal } = options;
    let isNew = false;
    await this.store.change(id, (job) => {
      const reopens =
        job &&
        isFinished(job) &&
        (typeof reopen === 'function' ? reopen(aged(job, this.clock.now()) as Job<Data, Step>) : reopen);
      isNew = !job || Boolean(reopens);
      if (!job || reopens) return this.fresh(kind, id, data, options, job);
      if (isFinished(job)) return undefined;
      const again = options.again && !job.again && (job.state === 'running' || job.step !== kind.first);
      const urgent = priority < job.priority && { priority, group: options.group ?? job.group };
      return again || urgent ? { ...job, ...urgent, again: again || job.again } : undefined;
    });
    return { id, created: isNew };
  }

  async get<Data extends Subject = Subject, Step extends string = string>(
    id: string,
  ): Promise<Job<Data, Step> | undefined> {
    return (await this.store.read(id))?.data as Job<Data, Step> | undefined;
  }

  /** The jobs whose identity is `family/…`. */
  async *family<Data extends Subject, Step extends string>(
    kind: JobKind<Data, Step>,
    family: string,
  ): AsyncGenerator<Job<Data, Step>> {
    for await (const row of allRows<Job<Data, Step>>(this.table, jobKey(jobId(kind, family)).pk)) yield row.data;
  }

  /** Ends a job's wait. */
  wake(id: string): Promise<void> {
    return this.store.wake(id);
  }

  /** Moves a job from outside, as if its step had given this result. A worker that holds it is fenced off. */
  async steer<Data extends Subject, Step extends string>(
    kind: JobKind<Data, Step>,
    id: string,
    decide: (job: Job<Data, Step>) => StepResult<NoInfer<Data>, NoInfer<Step>> | undefined,
  ): Promise<boolean> {
    for (let row = await this.store.read(id); row; row = await this.store.read(id)) {
      const seen = row.data;
      const result = decide(seen as Job<Data, Step>);
      if (!result) return false;
      await this.outcomes.record({ ...seen, data: result.data ?? seen.data }, result.outcomes ?? []);
      const move = (job: Job | undefined): Job | undefined =>
        job === seen ? advanced(job, kind, result, this.clock.now()) : undefined;
      if (await this.store.change(id, move, row)) return true;
    }
    return false;
  }

  /** Changes an idle job's data and nothing else. A running job's worker may overwrite it. */
  async amend<Data extends Subject>(id: string, change: (data: Data) => Data): Promise<boolean> {
    return Boolean(await this.store.change(id, (job) => job && { ...job, data: change(job.data as Data) }));
  }

  /** Jobs held under a name, by priority and then age. */
  held<Data extends Subject, Step extends string = string>(name: string, limit: number): Promise<Job<Data, Step>[]> {
    return this.listed(heldList(name), limit);
  }

  /** The newest failures first. */
  failed(limit: number): Promise<Job[]> {
    return this.listed(FAILED, limit, true);
  }

  /** Lets up to `limit` held jobs go on with the step that they were held before, or as `decide` says. Says how many did. */
  async release<Data extends Subject, Step extends string>(
    kind: JobKind<Data, Step>,
    name: string,
    limit: number,
    decide: (job: Job<Data, Step>) => StepResult<NoInfer<Data>, NoInfer<Step>> = ({ step }) => ({ next: step }),
  ): Promise<number> {
    let released = 0;
    for (const { id } of await this.held(name, limit)) {
      const goOn = (job: Job<Data, Step>): StepResult<Data, Step> | undefined =>
        job.state === 'held' && job.list === name ? decide(job) : undefined;
      if (await this.steer(kind, id, goOn)) released++;
    }
    return released;
  }

  /** Gives a failed job a new set of tries at the step where it failed. */
  async retry(id: string): Promise<boolean> {
    const now = this.clock.now();
    const revive = (job: Job | undefined): Job | undefined =>
      job?.state === 'failed'
        ? noted(
            { ...backInLine(job, now), tries: 0, crashes: undefined, finishedAt: undefined },
            now,
            'The operator asked for a retry',
          )
        : undefined;
    return Boolean(await this.store.change(id, revive));
  }

  private async listed<Data extends Subject, Step extends string>(
    list: string,
    limit: number,
    descending = false,
  ): Promise<Job<Data, Step>[]> {
    const entries = await this.table.queryIndex(list, { limit, descending });
    return (await rowsOf<Job<Data, Step>>(this.table, entries)).map((row) => row.data);
  }

  private fresh(
    kind: JobKind<Subject, string>,
    id: string,
    data: Subject,
    options: Omit<EnqueueOptions<Subject, string>, 'reopen'>,
    earlier: Job | undefined,
  ): Job {
    const now = this.clock.now();
    const blank: Job = {
      id,
      kind: kind.name,
      step: kind.first,
      state: 'waiting',
      lane: 'validate',
      list: '',
      priority: options.priority ?? Priority.normal,
      group: options.group ?? data.wiki ?? '',
      createdAt: now,
      dueAt: now,
      order: (created++).toString(36).padStart(7, '0') + writer,
      tries: 0,
      turn: earlier ? earlier.turn + 1 : 0,
      hops: 0,
      awaited: kind.awaited,
      permanent: kind.permanent,
      times: kind.times,
      data,
      history: [],
    };
    const job = noted(waitingAt(blank, kind, options.step ?? kind.first, options.at ?? now), now, options.note);
    return options.hold ? { ...job, state: 'held', list: options.hold } : job;
  }
}
