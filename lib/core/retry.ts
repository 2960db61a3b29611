/** How long to wait after each failure in a row, and when to give up. */
export type RetryPolicy =
  /** One delay for each retry. */
  | { delays: readonly number[] }
  /** Exponential back-off. Without `retries` it never gives up. */
  | { first: number; factor: number; longest?: number; retries?: number };

/** The wait after the `failures`th failure, counted from 1. */
export function retryDelay(policy: RetryPolicy, failures: number): number {
  if ('delays' in policy) return policy.delays[Math.min(failures, policy.delays.length) - 1] ?? 0;
  return Math.min(policy.longest ?? Number.POSITIVE_INFINITY, policy.first * policy.factor ** (failures - 1));
}

export function isExhausted(policy: RetryPolicy, failures: number): boolean {
  return failures > ('delays' in policy ? policy.delays.length : (policy.retries ?? Number.POSITIVE_INFINITY));
}

/** Failures so far, by cause. */
export type Retries = Partial<Record<string, number>>;

export interface Retry {
  /** The counts to store, with this failure among them. */
  retries: Retries;
  at: number;
  isExhausted: boolean;
}

/** Counts one more failure of a cause, and says when to try again. */
export function nextRetry(earlier: Retries | undefined, cause: string, policy: RetryPolicy, now: number): Retry {
  const failures = (earlier?.[cause] ?? 0) + 1;
  return {
    retries: { ...earlier, [cause]: failures },
    at: now + retryDelay(policy, failures),
    isExhausted: isExhausted(policy, failures),
  };
}
