import type { NewEvent, Subject } from '../core/events.ts';
import type { Retries } from '../core/retry.ts';

export type { Subject };

/** Workers of one sort. On AWS, the first three are an SQS queue and a Lambda each. */
export type Pool = 'validate' | 'archive' | 'edit' | 'media' | 'media-long' | 'capture';

export const POOLS: readonly Pool[] = ['validate', 'archive', 'edit', 'media', 'media-long', 'capture'];

/** Lower goes first, but background work is always given a tenth of a queue's capacity. */
export const Priority = { request: 0, dead: 10, normal: 20, background: 1000 } as const;

/** Where one step of a job waits, and who works it. */
export interface Route<Data> {
  pool: Pool;
  /** The queue of the service that the step needs. Without one, it waits in its pool's own. */
  queue?(data: Data): string;
  /** How long a silent worker keeps the job. The default is 10 minutes. */
  lease?: number;
  /** Keeps the lease alive while the handler runs, and aborts `job.signal` if the job is taken away. */
  renew?: boolean;
  /** Unexpected errors and crashes that end this step. The default is 8, not counting the first 12 crashes. */
  maxTries?: number;
}

/** The shape of a kind of job: enough to enqueue one without loading the code that works it. */
export interface JobKind<Data extends Subject, Step extends string> {
  name: string;
  first: NoInfer<Step>;
  steps: Record<Step, Route<Data>>;
  /** For a kind whose data says what it must do next. Its steps, and `Jobs.update`, then change only the data. */
  schedule?(data: Data, now: number): Move<NoInfer<Step>>;
  /** Other jobs wait for this kind, and are woken when it ends. */
  awaited?: true;
  /** The finished row never expires. */
  permanent?: true;
  /** The fields of the data, at any depth, that hold times by our clock which are waited for. */
  times?: string[];
}

export type JobState = 'waiting' | 'queued' | 'running' | 'blocked' | 'done' | 'failed';

/** Where a job goes when its wait is cut short. */
export type Wake = Pick<Job, 'step' | 'pool' | 'queue' | 'priority' | 'group'>;

export interface Job<Data extends Subject = Subject, Step extends string = string> {
  id: string;
  kind: string;
  step: Step;
  /** `waiting` is in its queue, and `queued` has had a message sent. */
  state: JobState;
  pool: Pool;
  /** A service's name, or the pool's. */
  queue: string;
  blockedReason?: string;
  priority: number;
  /** Groups of one priority are served in rotation. */
  group: string;
  createdAt: number;
  dueAt: number;
  finishedAt?: number;
  /** Set if the engine ended the job, and not one of its steps. */
  result?: { code: 'expired' | 'gave-up'; message: string };
  /** How long the finished row is kept, if not as long as usual. */
  keep?: number;
  /** Keeps first in, first out within one millisecond. */
  order: string;
  /** `error` and `crash` are the engine's, and count at the present step. Other causes are the kind's own. */
  retries?: Retries;
  /** Steps completed. With the id, it keys the next step's events. */
  stepCount: number;
  /** Messages sent in a row without passing through the dispatcher. */
  hops: number;
  /** `token` fences off every earlier holder. */
  lease?: { owner: string; token: string; since: number; until: number };
  /** See `Move`. */
  tokens?: number;
  staleAt?: number;
  wakeAt?: number;
  /** It was woken while a worker had it, and goes there once the step ends. */
  wakePending?: Wake;
  /** It was asked for anew while it was under way, so it starts again once it ends. */
  rerunRequested?: true;
  awaited?: true;
  permanent?: true;
  times?: string[];
  /** By the writer's clock. */
  writtenAt: number;
  data: Data;
  /** For people. No logic reads it. */
  history: { at: number; text: string }[];
}

export type Move<Step extends string> = { priority?: number; group?: string } & (
  | {
      next: Step;
      /** Now, unless given. A time in the past keeps a place in the queue. */
      at?: number;
      /** How many of its queue's tokens the step will need, if not the usual number. */
      tokens?: number;
      /** From this time, the job must repeat its first step before it is worth a token. */
      staleAt?: number;
      /** If it is still in the queue at this time, it goes to its first step. */
      wakeAt?: number;
    }
  | {
      /** The job is not due until something releases it. */
      block: string;
      next: Step;
    }
  | {
      end: 'done' | 'failed';
      /** Keeps the finished row this long, for a job that something may yet start again. */
      keep?: number;
    }
);

export type StepResult<Data, Step extends string> = {
  /** For the job's history. */
  note?: string;
  events?: NewEvent[];
  /** Replaces the counts of the kind's own causes. */
  retries?: Retries;
} & (
  | (Move<Step> & { data?: Data })
  /** For a kind with a `schedule`. It is given the data as they then are, which others may have changed. */
  | { update(data: Data): Data }
);

export interface ActiveJob<Data extends Subject> extends Readonly<Job<Data>> {
  /** Records an intent before acting on it. Throws if the job has been taken away. */
  save(data: Data | ((current: Data) => Data)): Promise<void>;
  /** Aborts when a job with a renewed lease is taken away. */
  signal: AbortSignal;
}

/** A handler may run twice for one step: a crash can fall between any two writes. */
export type Handler<Data extends Subject, Step extends string> = (
  job: ActiveJob<Data>,
) => Promise<StepResult<Data, Step>>;

/** What becomes of a job that the engine would end. Without a result, it does end. */
export interface Hooks<Data extends Subject, Step extends string> {
  /** It has been in its queue since before `cutoff`, which is longer than the queue's `maxAge`. */
  onExpired?(job: Job<Data, Step>, reason: string, cutoff: number): StepResult<Data, Step> | undefined;
  /** A step has used up its tries. */
  onFailed?(job: Job<Data, Step>, reason: string): Promise<StepResult<Data, Step> | undefined>;
}

/** A kind with the code that works it, its types erased so that workers of all kinds fit one list. */
export interface Worker extends Hooks<Subject, string> {
  kind: JobKind<Subject, string>;
  handlers: Record<string, Handler<Subject, string>>;
}

export function defineWorker<Data extends Subject, Step extends string>(
  kind: JobKind<Data, Step>,
  handlers: Record<NoInfer<Step>, Handler<NoInfer<Data>, NoInfer<Step>>>,
  hooks: Hooks<NoInfer<Data>, NoInfer<Step>> = {},
): Worker {
  return { kind, handlers, ...hooks } as unknown as Worker;
}

/** An identity of the form `family/member` lets `Jobs.family` list the members together. */
export function jobId(kind: { name: string }, identity: string): string {
  return `${kind.name}:${identity}`;
}

export function isFinished(job: Pick<Job, 'state'>): boolean {
  return job.state === 'done' || job.state === 'failed';
}

/** Errors and crashes at the present step. */
export function triesOf({ retries }: Pick<Job, 'retries'>): number {
  return (retries?.error ?? 0) + (retries?.crash ?? 0);
}

/** The last thing that was noted of a job, for a person. */
export function lastNote({ history }: Pick<Job, 'history'>): string | undefined {
  return history.at(-1)?.text;
}
