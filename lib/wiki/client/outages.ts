import { RetryLater } from '../../core/errors.ts';
import type { RetryPolicy } from '../../core/retry.ts';
import { HOUR, MINUTE, SECOND } from '../../core/time.ts';
import type { WikiContext } from '../wiki.ts';

/** The whole wiki is unavailable, and not one page. The message names the cause and the remedy. */
export class WikiUnavailableError extends Error {
  override readonly name = 'WikiUnavailableError';
  constructor(
    message: string,
    /**
     * `account` needs the operator. `until` is a time that the wiki itself named. `yields` lets other jobs go first
     * after the pause, since this one may be the cause.
     */
    readonly detail: { account?: true; until?: number; yields?: true } = {},
  ) {
    super(message);
  }
}

// The first pauses are longer than the minute that `watch --once` looks ahead, so that it ends.
const OUTAGE_PAUSES = { first: 90 * SECOND, factor: 2, longest: 15 * MINUTE } satisfies RetryPolicy;
// MediaWiki locks an account's logins after 5 failures in 5 minutes.
const ACCOUNT_PAUSES = { first: 5 * MINUTE, factor: 2, longest: 2 * HOUR } satisfies RetryPolicy;

/** Turns a wiki's outages into open breakers, and tells the operator once. */
export class Outages {
  private readonly causes = new WeakMap<RetryLater, { service: string; outage: WikiUnavailableError }>();
  /** What the operator has been told, by the service that it paused. */
  private readonly told = new Map<string, string>();
  private readonly lifted = new Map<string, Promise<void>>();

  constructor(private readonly context: WikiContext) {}

  /** Runs work that uses a service. An outage opens the breaker, and comes out as `RetryLater`. */
  async guard<Result>(service: string, work: () => Promise<Result>): Promise<Result> {
    try {
      const result = await work();
      await this.recovered(service);
      return result;
    } catch (error) {
      throw error instanceof WikiUnavailableError ? await this.open(service, error) : error;
    }
  }

  async recovered(service: string): Promise<void> {
    this.told.delete(service);
    await this.context.breakers.succeed(service);
  }

  async open(service: string, outage: WikiUnavailableError): Promise<RetryLater> {
    const { breakers } = this.context;
    const { account, until, yields } = outage.detail;
    const paused = await (until === undefined
      ? breakers.fail(service, outage.message, account ? ACCOUNT_PAUSES : OUTAGE_PAUSES)
      : breakers.pause(service, until, outage.message));
    const later = yields ? new RetryLater(paused.message, paused.at) : paused;
    this.causes.set(later, { service, outage });
    return later;
  }

  /** For jobs, which wait in silence. Whoever shows the error itself has no need of this. */
  async reporting<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      const cause = error instanceof RetryLater && this.causes.get(error);
      if (cause) this.tell(cause.service, cause.outage);
      throw error;
    }
  }

  tell(service: string, outage: WikiUnavailableError): void {
    const isNews = ![...this.told.values()].includes(outage.message);
    this.told.set(service, outage.message);
    if (!isNews) return;
    if (outage.detail.account) this.context.reporter.alarm('account-blocked', outage.message);
    else this.context.reporter.warn(outage.message);
  }

  /**
   * Closes, once in a process, a breaker that an earlier process opened: its cause may have been fixed since.
   * A stop holds, and so does a wait that the wiki asked for.
   */
  liftOnce(service: string): Promise<void> {
    // On AWS a new process is only a cold start, and says nothing about the operator.
    if (this.context.runtime.isStack) return Promise.resolve();
    const lifting = this.lifted.get(service) ?? this.lift(service);
    this.lifted.set(service, lifting);
    return lifting;
  }

  private async lift(service: string): Promise<void> {
    try {
      const { failures } = await this.context.breakers.state(service);
      if (failures > 0) await this.context.throttle.resume(service, { unlessStopped: true });
    } catch (error) {
      this.lifted.delete(service);
      throw error;
    }
  }
}
