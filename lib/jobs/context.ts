import type { Config } from '../config/schema.ts';
import type { Secrets } from '../config/secrets.ts';
import type { Reporter } from '../core/reporter.ts';
import type { Clock, Random } from '../core/time.ts';
import type { EventLog } from '../events/event-log.ts';
import type { CircuitBreakers } from '../limits/circuit-breaker.ts';
import type { RateLimiter } from '../limits/rate-limiter.ts';
import type { Semaphores } from '../limits/semaphore.ts';
import type { Throttle } from '../limits/throttle.ts';
import type { Blobs } from '../storage/blobs.ts';
import type { Queue } from '../storage/queue.ts';
import type { Table } from '../storage/table.ts';
import type { Pool } from './job.ts';
import type { Jobs } from './jobs.ts';

/** What differs between one machine, AWS and a test. */
export interface Backend {
  config: Config;
  secrets: Secrets;
  clock: Clock;
  random: Random;
  reporter: Reporter;
  table: Table;
  blobs: Blobs;
  sharedQueues?: Partial<Record<Pool, Queue>>;
}

/** All that the jobs may know of where they run. */
export interface Runtime {
  /** A person waits for the answer, so requests sleep for their tokens and nothing is left for later. */
  isInteractive: boolean;
  /** The store is a stack's: each write is billed, and its processes start by themselves and have no local files. */
  isStack: boolean;
  /** Media can be downloaded here. YouTube refuses AWS's addresses. */
  canDownload: boolean;
}

/** What the job engine needs. `app/context.ts` builds each of these once. */
export interface JobContext extends Backend {
  runtime: Runtime;
  /** Names this process in leases. */
  owner: string;
  jobs: Jobs;
  events: EventLog;
  rateLimiter: RateLimiter;
  breakers: CircuitBreakers;
  semaphores: Semaphores;
  throttle: Throttle;
}
