import { DAY } from '../core/time.ts';
import type { RateLimit } from '../limits/rate-limiter.ts';
import type { Pool, Worker } from './job.ts';
import type { Task } from './tasks.ts';

/** The queue of a service's jobs, which the dispatcher serves at the service's rate. */
export interface QueueConfig extends RateLimit {
  pool: Pool;
  /** How many tokens a job usually needs. The default is 1. */
  tokensPerJob?: number;
  /** A job that the rate limit keeps waiting this long expires. Outages and downtime do not count. */
  maxAge?: number;
  /** Served before the other queues of its pool, rather than in rotation. */
  goesFirst?: boolean;
}

/** The `maxAge` of work that is of little use after a month. */
export const USUAL_MAX_AGE: number = 30 * DAY;

/** One line of `doctor`. Unless all is well, the message names the cause and the cure. */
export interface Finding {
  subject: string;
  level: 'ok' | 'warning' | 'failure';
  message: string;
}

/** What one part of the product adds to the machinery. Building one must be cheap: it does no I/O. */
export interface Feature {
  workers?: Worker[];
  queues?: QueueConfig[];
  tasks?: Task[];
  /** What `doctor` tests. A probe changes nothing outside. */
  probes?: (() => Promise<Finding[]>)[];
  /** How many of a pool's jobs one process works at once. */
  concurrency?: Partial<Record<Pool, number | (() => number)>>;
  /** Lets go of what the workers kept open, once no job is in flight. */
  close?(): Promise<void>;
}

export function combine(features: Feature[]): Required<Feature> {
  return {
    workers: features.flatMap((feature) => feature.workers ?? []),
    queues: features.flatMap((feature) => feature.queues ?? []),
    tasks: features.flatMap((feature) => feature.tasks ?? []),
    probes: features.flatMap((feature) => feature.probes ?? []),
    concurrency: Object.assign({}, ...features.map((feature) => feature.concurrency)),
    async close() {
      await Promise.all(features.map((feature) => feature.close?.()));
    },
  };
}
