import pLimit, { type LimitFunction } from 'p-limit';

/** Runs this process's work on one key a piece at a time, so that each finds what the one before it stored. */
export class KeyedMutex {
  private readonly locks = new Map<string, { limit: LimitFunction; users: number }>();

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const lock = this.locks.get(key) ?? { limit: pLimit(1), users: 0 };
    this.locks.set(key, lock);
    try {
      lock.users++;
      return await lock.limit(work);
    } finally {
      if (--lock.users === 0) this.locks.delete(key);
    }
  }
}
