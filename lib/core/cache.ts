import { LRUCache } from 'lru-cache';
import type { Clock } from './time.ts';

const MAX_ENTRIES = 5000;

/** What this process found out a short while ago, timed by our clock. */
export class Cache<Value extends NonNullable<unknown>> extends LRUCache<string, Value> {
  constructor(
    private readonly clock: Clock,
    ttl: number,
    max: number = MAX_ENTRIES,
  ) {
    // A size in place of a count spares allocating every entry at once. Its `ttl` includes the last millisecond.
    super({ maxSize: max, sizeCalculation: () => 1, ttl: ttl - 1, ttlResolution: 0, perf: { now: () => clock.now() } });
  }

  /**
   * Callers that ask at the same time share one answer. A failure is not kept. `until` is for an answer that has its
   * own expiry.
   */
  share<Result>(
    this: Cache<Promise<Result>>,
    key: string,
    find: () => Promise<Result>,
    until?: (result: Result) => number,
  ): Promise<Result> {
    const known = this.get(key);
    if (known) return known;
    const found = find();
    this.set(key, found);
    found.then(
      (result) => until && this.keepUntil(key, found, until(result)),
      () => this.delete(key),
    );
    return found;
  }

  private keepUntil(key: string, value: Value, until: number): void {
    // To lru-cache a lifetime of 0 has no end.
    const ttl = until - this.clock.now() - 1;
    if (ttl > 0) this.set(key, value, { ttl });
    else this.delete(key);
  }
}
