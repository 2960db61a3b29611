import { RetryLater } from '../core/errors.ts';
import { HOUR, MINUTE, SECOND } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';

/** The whole wiki's trouble, not one page's. The message names the cause and the cure. */
export class Trouble extends Error {
  override readonly name = 'Trouble';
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
const OUTAGE_PAUSES = [90 * SECOND, 15 * MINUTE] as const;
// MediaWiki locks an account's logins after 5 failures in 5 minutes.
const ACCOUNT_PAUSES = [5 * MINUTE, 2 * HOUR] as const;

/** Turns a wiki's trouble into open breakers, and tells the operator once. */
export class Breakers {
  private readonly causes = new WeakMap<RetryLater, { budget: string; trouble: Trouble }>();
  /** What the operator has been told, by the budget that it paused. */
  private readonly told = new Map<string, string>();
  private readonly lifted = new Map<string, Promise<void>>();

  constructor(private readonly context: Context) {}

  /** Runs work that uses a budget. Trouble opens the breaker, and comes out as `RetryLater`. */
  async guard<Result>(budget: string, work: () => Promise<Result>): Promise<Result> {
    try {
      const result = await work();
      await this.recovered(budget);
      return result;
    } catch (error) {
      throw error instanceof Trouble ? await this.open(budget, error) : error;
    }
  }

  async recovered(budget: string): Promise<void> {
    this.told.delete(budget);
    await this.context.budgets.succeed(budget);
  }

  async open(budget: string, trouble: Trouble): Promise<RetryLater> {
    const { budgets } = this.context;
    const { account, until, yields } = trouble.detail;
    const [first, longest] = account ? ACCOUNT_PAUSES : OUTAGE_PAUSES;
    const paused = await (until === undefined
      ? budgets.fail(budget, trouble.message, first, longest)
      : budgets.pause(budget, until, trouble.message));
    const later = yields ? new RetryLater(paused.message, paused.at) : paused;
    this.causes.set(later, { budget, trouble });
    return later;
  }

  /** For jobs, which wait in silence. Whoever shows the error itself has no need of this. */
  async reporting<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      const cause = error instanceof RetryLater && this.causes.get(error);
      if (cause) this.tell(cause.budget, cause.trouble);
      throw error;
    }
  }

  tell(budget: string, trouble: Trouble): void {
    const isNews = ![...this.told.values()].includes(trouble.message);
    this.told.set(budget, trouble.message);
    if (!isNews) return;
    if (trouble.detail.account) this.context.reporter.alarm('account-blocked', trouble.message);
    else this.context.reporter.warn(trouble.message);
  }

  /**
   * Closes, once in a process, a breaker that an earlier process opened: its cause may have been mended since.
   * A stop holds, and so does a wait that the wiki asked for.
   */
  liftOnce(budget: string): Promise<void> {
    // On AWS a new process is only a cold start, and says nothing about the operator.
    if (this.context.sharedQueues) return Promise.resolve();
    const lifting = this.lifted.get(budget) ?? this.lift(budget);
    this.lifted.set(budget, lifting);
    return lifting;
  }

  private async lift(budget: string): Promise<void> {
    try {
      const { failures } = await this.context.budgets.state(budget);
      if (failures > 0) await this.context.budgets.resume(budget, { unlessStopped: true });
    } catch (error) {
      this.lifted.delete(budget);
      throw error;
    }
  }
}
