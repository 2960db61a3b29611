import { LRUCache } from 'lru-cache';
import type { Clock } from './time.ts';

const MAX_ENTRIES = 5000;

/** What this process found out a short while ago, timed by our clock. */
export class Cache<Value extends NonNullable<unknown>> extends LRUCache<string, Value> {
  constructor(clock: Clock, ttl: number, max: number = MAX_ENTRIES) {
    // A size in place of a count spares allocating every entry at once.
    super({ maxSize: max, sizeCalculation: () => 1, ttl, ttlResolution: 0, perf: { now: () => clock.now() } });
  }

  /** Callers that ask at the same time share one answer. A failure is not kept. */
  share<Result>(this: Cache<Promise<Result>>, key: string, find: () => Promise<Result>): Promise<Result> {
    const known = this.get(key);
    if (known) return known;
    const found = find();
    this.set(key, found);
    found.catch(() => this.delete(key));
    return found;
  }
}
