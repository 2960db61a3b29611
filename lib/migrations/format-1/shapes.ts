import type { CheckRecord, Streak } from '../../citations/check-record.ts';
import type { EditIntent } from '../../citations/page-job.ts';
import type { Origin } from '../../citations/safety/permissions.ts';
import type { Job, Pool } from '../../jobs/job.ts';
import type { BreakerState } from '../../limits/circuit-breaker.ts';
import type { RateLimiterState } from '../../limits/rate-limiter.ts';

/** What format 1 stored, as far as it differs from today's. */

export interface OldJob<Data = Record<string, unknown>>
  extends Omit<Job, 'state' | 'data' | 'pool' | 'queue' | 'stepCount' | 'writtenAt'>,
    Partial<Pick<Job, 'pool' | 'queue' | 'stepCount' | 'writtenAt'>> {
  state: Job['state'] | 'held';
  lane?: Pool;
  /** For a held job, the name that it is held under. */
  list?: string;
  turn?: number;
  /** Crashes included. */
  tries?: number;
  crashes?: number;
  again?: true;
  woken?: true;
  overdue?: true;
  waitsFor?: string;
  data: Data;
}

export interface OldPage {
  wiki: string;
  pageId: number;
  page: string;
}

/** One job for each URL on each page. */
export interface OldLink extends OldPage {
  url: string;
  origin: Origin;
  addedAt?: number;
  revisionId?: number;
  waitsFrom?: number;
  askedAt?: number;
  /** Release 0.1.0 did not store this. */
  askedIn?: string;
  doubts?: number;
  rechecks?: number;
}

/** One more job for each page, which saved its links' plans. */
export interface OldEdit extends OldPage {
  intent?: EditIntent;
}

export interface OldCheck extends Omit<CheckRecord, 'failures' | 'nextFailureAt' | 'barrier'> {
  strikes?: Streak;
  nextStrikeAt?: number;
  wall?: CheckRecord['barrier'];
}

/** A rate limiter, a circuit breaker and a semaphore in one row. */
export interface OldBudget
  extends Pick<RateLimiterState, 'nextAt' | 'day' | 'recent'>,
    Omit<BreakerState, 'failedSubjects'> {
  plannedUntil: number;
  turn: number;
  slots: Record<string, number>;
  suspects?: string[];
  writtenAt?: number;
}

export interface OldRollUp {
  /** Of its three passes. The last is the furthest behind. */
  cursors: string[];
  batches: number;
  pending?: { first: string; last: string; ids: string[] };
}

/** The ids of a link's and an edit's job, as that of their page's. */
export function pageJobIdFor(id: string): string {
  return id.replace(/^(?:link|edit):([^/]+).*/, 'page:$1');
}
