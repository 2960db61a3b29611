import pLimit, { type LimitFunction } from 'p-limit';
import { SECOND } from '../../core/time.ts';
import type { JobContext } from '../../jobs/context.ts';

export type AuthLevel = 'anonymous' | 'user' | 'bot';

// Wikimedia's robot policy and rate limits, which count all of its sites together: 200 requests a minute, 10 a second
// for flagged bots, one at a time when logged out and three when logged in, and a pause after each slow request.
const WIKIMEDIA_INTERVAL: Record<AuthLevel, number> = { anonymous: 300, user: 300, bot: 100 };
const CONCURRENCY = { anonymous: 1, wikimedia: 3, elsewhere: 4 };
const SLOW_REQUEST = SECOND;
const PAUSE = 5 * SECOND;

/** Holds requests to what a wiki's host allows. */
export class RequestLimiter {
  private readonly all: LimitFunction;
  private readonly anonymous = pLimit(CONCURRENCY.anonymous);
  /** When each pause that is still owed ends. */
  private readonly pauses: number[] = [];

  constructor(
    private readonly context: JobContext,
    private readonly wikimedia: boolean,
  ) {
    this.all = pLimit(wikimedia ? CONCURRENCY.wikimedia : CONCURRENCY.elsewhere);
  }

  run<Result>(level: AuthLevel, request: () => Promise<Result>): Promise<Result> {
    if (!this.wikimedia) return this.all(request);
    const send = (): Promise<Result> => this.all(() => this.spaced(WIKIMEDIA_INTERVAL[level], request));
    return level === 'anonymous' ? this.anonymous(send) : send();
  }

  private async spaced<Result>(interval: number, request: () => Promise<Result>): Promise<Result> {
    const { clock, throttle } = this.context;
    const pause = (this.pauses.shift() ?? 0) - clock.now();
    if (pause > 0) await clock.sleep(Math.min(pause, PAUSE));
    await throttle.acquire({ name: 'wikimedia', interval });
    const began = clock.now();
    const result = await request();
    if (clock.now() - began > SLOW_REQUEST) this.pauses.push(clock.now() + PAUSE);
    return result;
  }
}
