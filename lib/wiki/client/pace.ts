import { SECOND } from '../../core/time.ts';
import type { JobContext } from '../../jobs/context.ts';

export type AuthLevel = 'anonymous' | 'user' | 'bot';

// Wikimedia's robot policy and rate limits, which count all of its sites together: 200 requests a minute,
// 10 a second for flagged bots, and a rest after each request that took long.
const WIKIMEDIA_RULES = {
  anonymous: { atOnce: 1, interval: 300 },
  user: { atOnce: 3, interval: 300 },
  bot: { atOnce: 3, interval: 100 },
};
const SLOW_REQUEST = SECOND;
const REST = 5 * SECOND;
const AT_ONCE_ELSEWHERE = 4;

/** Holds requests to what a wiki's host allows. */
export class Pace {
  private active = 0;
  private readonly waiting: { atOnce: number; start: () => void }[] = [];
  /** When each rest that is still owed ends. */
  private readonly rests: number[] = [];

  constructor(
    private readonly context: JobContext,
    private readonly wikimedia: boolean,
  ) {}

  async run<Result>(level: AuthLevel, request: () => Promise<Result>): Promise<Result> {
    const { atOnce, interval } = WIKIMEDIA_RULES[level];
    await new Promise<void>((start) => {
      this.waiting.push({ atOnce: this.wikimedia ? atOnce : AT_ONCE_ELSEWHERE, start });
      this.admit();
    });
    try {
      return await (this.wikimedia ? this.spaced(interval, request) : request());
    } finally {
      this.active--;
      this.admit();
    }
  }

  private admit(): void {
    while (this.active < (this.waiting[0]?.atOnce ?? 0)) {
      this.active++;
      this.waiting.shift()?.start();
    }
  }

  private async spaced<Result>(interval: number, request: () => Promise<Result>): Promise<Result> {
    const { clock, throttle } = this.context;
    const rest = (this.rests.shift() ?? 0) - clock.now();
    if (rest > 0) await clock.sleep(Math.min(rest, REST));
    await throttle.acquire({ name: 'wikimedia', interval });
    const began = clock.now();
    const result = await request();
    if (clock.now() - began > SLOW_REQUEST) this.rests.push(clock.now() + REST);
    return result;
  }
}
