import type { Outcome } from '../core/reporter.ts';

/** A queue and its workers. On AWS, the first three are a queue and a Lambda each. */
export type Lane = 'validate' | 'archive' | 'edit' | 'media' | 'media-long' | 'capture';

export const LANES: readonly Lane[] = ['validate', 'archive', 'edit', 'media', 'media-long', 'capture'];

/** Lower goes first, but background work is always given a tenth of the turns. */
export const Priority = { request: 0, dead: 10, normal: 20, background: 1000 } as const;

/** What the machinery reads of a job's data. Its outcomes inherit `url`, `wiki` and `page`. */
export interface Subject {
  url?: string;
  wiki?: string;
  page?: string;
  /** Set on a job that looks after something we wrote. */
  rechecks?: number;
  /** Set on a job that must find out whether we wrote something. */
  intent?: unknown;
}

export interface Route<Data> {
  lane: Lane;
  /** The budget whose ready list the job waits in. Without one, it runs as soon as it is due. */
  budget?(data: Data): string;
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
  /** Other jobs wait for this kind, and are woken when it ends. */
  awaited?: true;
  /** The finished row never expires. */
  permanent?: true;
  /** The fields of the data that hold times by our clock, and that later steps wait for. */
  times?: string[];
}

export type JobState = 'waiting' | 'queued' | 'running' | 'held' | 'done' | 'failed';

export interface Job<Data extends Subject = Subject, Step extends string = string> {
  id: string;
  kind: string;
  step: Step;
  state: JobState;
  lane: Lane;
  /** The ready list: a budget's name, or the lane's. For a held job, the name it is held under. */
  list: string;
  priority: number;
  /** Groups of one priority take turns. */
  group: string;
  createdAt: number;
  dueAt: number;
  finishedAt?: number;
  /** How long the finished row is kept, if not as long as usual. */
  keep?: number;
  /** Keeps first in, first out within one millisecond. */
  order: string;
  /** Failures at the present step. */
  tries: number;
  /** How many of those were its worker stopping without a word. */
  crashes?: number;
  /** Steps completed. With the id, it keys the next step's outcomes. */
  turn: number;
  /** Messages sent in a row without passing through `dispatch`. */
  hops: number;
  /** `token` fences off every earlier holder. */
  lease?: { owner: string; token: string; since: number; until: number };
  /** It was woken while it ran, so this step's wait is skipped. */
  woken?: true;
  /** It was asked for anew while it was under way, so it starts again once it ends. */
  again?: true;
  /** It ended because it had waited too long for a turn. */
  overdue?: true;
  /** The job whose end wakes this one. */
  waitsFor?: string;
  awaited?: true;
  permanent?: true;
  times?: string[];
  /** By the writer's clock. */
  writtenAt?: number;
  data: Data;
  history: { at: number; text: string }[];
}

interface Progress<Data> {
  data?: Data;
  /** For the job's history. Outcomes add their reasons there by themselves. */
  note?: string;
  outcomes?: Outcome[];
  priority?: number;
  group?: string;
}

export type StepResult<Data, Step extends string> = Progress<Data> &
  (
    | {
        next: Step;
        /** Now, unless given. With `waitFor`, the time to go on even if that job has not ended. */
        at?: number;
        /** The id of a job of an `awaited` kind. */
        waitFor?: string;
      }
    | {
        /** The job is not due until it is released or steered. */
        hold: string;
        next: Step;
      }
    | {
        end: 'done' | 'failed';
        /** Keeps the finished row this long, for a job that something may yet start again. */
        keep?: number;
      }
  );

export interface ActiveJob<Data extends Subject> extends Readonly<Job<Data>> {
  /** Records an intent before acting on it. Throws if the job has been taken away. */
  save(data: Data): Promise<void>;
  /** Aborts when a job with a renewed lease is taken away. */
  signal: AbortSignal;
}

/** A handler may run twice for one step: a crash can fall between any two writes. */
export type Handler<Data extends Subject, Step extends string> = (
  job: ActiveJob<Data>,
) => Promise<StepResult<Data, Step>>;

/** A kind with the code that works it, its types erased so that workers of all kinds fit one list. */
export interface Worker {
  kind: JobKind<Subject, string>;
  handlers: Record<string, Handler<Subject, string>>;
}

export function defineWorker<Data extends Subject, Step extends string>(
  kind: JobKind<Data, Step>,
  handlers: Record<NoInfer<Step>, Handler<NoInfer<Data>, NoInfer<Step>>>,
): Worker {
  return { kind, handlers } as unknown as Worker;
}

/** An identity of the form `family/member` lets `Jobs.family` list the members together. */
export function jobId(kind: { name: string }, identity: string): string {
  return `${kind.name}:${identity}`;
}

/** Nothing else would take such work up again, so it never ends for want of a turn. */
export function staysDue({ data }: Pick<Job, 'data'>): boolean {
  return data.rechecks !== undefined || data.intent !== undefined;
}

export function isFinished(job: Pick<Job, 'state'>): boolean {
  return job.state === 'done' || job.state === 'failed';
}
