import type { Outcome } from '../../core/events.ts';

/** Shared by the code that emits metrics and the stack that shows them. Each is billed, so they are few. */

export const NAMESPACE = 'Citekeeper';

/** Every metric has this dimension, which holds the stack's name. */
export const STACK_DIMENSION = 'service';

export const Gauge = {
  /** Seconds, by `wiki`. */
  feedLag: 'FeedLag',
  /** Seconds: the largest lag of a wiki that is not paused. Emitted by every scheduled run. */
  worstFeedLag: 'WorstFeedLag',
  /** Services that are paused, stopped or backing off. It shows what outlasts its alarm. */
  paused: 'Paused',
  /** Jobs that are due and not handed out, by pool. The dimension is named `lane`. */
  waiting: 'Waiting',
  /** Seconds that the oldest of them has been due, by pool. */
  longestWait: 'LongestWait',
} as const;

/** A count by `name`. It exists, and is billed, only in the hours when that alarm is raised. */
export const ALARM_METRIC = 'Alarm';

/** Outcomes that are a metric of their own name. The rest are only logged. */
export const COUNTED_OUTCOMES = [
  'added',
  'alive',
  'dead',
  'unknown',
  'captured',
  'reused',
  'edited',
  'saved',
  'reverted',
  'skipped',
  'no-allowance',
  'failed',
] as const satisfies Outcome[];

export type CountedOutcome = (typeof COUNTED_OUTCOMES)[number];
