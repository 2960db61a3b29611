import { type Clock, SECOND } from '../core/time.ts';
import { type CircuitBreakers, pausedUntil } from './circuit-breaker.ts';
import type { RateLimit, RateLimiter, Reservation } from './rate-limiter.ts';

/** A Lambda is billed while it sleeps, so longer waits go back to the table. */
export const MAX_WAIT: number = 5 * SECOND;

/** What a caller passes before each request to a service: its circuit breaker, and then its rate limiter. */
export class Throttle {
  constructor(
    private readonly rateLimiter: RateLimiter,
    private readonly breakers: CircuitBreakers,
    private readonly clock: Clock,
  ) {}

  /** Sleeps for a token that is near. Throws `RetryLater` for one that is not, and while the breaker is open. */
  async acquire(limit: RateLimit, { maxWait = MAX_WAIT, ...rest }: Partial<Reservation> = {}): Promise<void> {
    await this.breakers.check(limit.name);
    const at = await this.rateLimiter.reserve(limit, { maxWait, ...rest });
    if (at > this.clock.now()) await this.waitUntil(limit.name, at);
  }

  /** Sleeps until a reserved token, which is lost if the breaker has opened since. */
  async waitUntil(name: string, at: number): Promise<void> {
    if (at > this.clock.now()) await this.clock.sleep(at - this.clock.now());
    await this.breakers.check(name);
  }

  /** The earliest time at which more of a service's work may start. */
  async availableAt(name: string): Promise<number> {
    const [{ nextAt, scheduledUntil }, breaker] = await Promise.all([
      this.rateLimiter.state(name),
      this.breakers.state(name),
    ]);
    return Math.max(nextAt, scheduledUntil, pausedUntil(breaker));
  }

  /** Closes the breaker, and lets the service's queue move at once. Says whether the breaker was open. */
  async resume(name: string, options: { unlessStopped?: boolean } = {}): Promise<boolean> {
    if (!(await this.breakers.close(name, options))) return false;
    await this.rateLimiter.clearSchedule(name);
    return true;
  }
}
