import { LRUCache } from 'lru-cache';

/** Titles, menu items and class names are shorter. Longer texts seldom come twice. */
const MAX_KEY = 200;

/** Keeps the latest results of a pure function of short texts. Callers share them, and must not change them. */
export function memoize<Result>(compute: (text: string) => Result, max = 1000): (text: string) => Result {
  let results: LRUCache<string, { result: Result }> | undefined;
  return (text) => {
    if (text.length > MAX_KEY) return compute(text);
    results ??= new LRUCache({ max });
    const known = results.get(text);
    if (known) return known.result;
    // A substring keeps its whole page in memory. Joining and cutting makes a copy that does not.
    const key = ` ${text}`.slice(1);
    const result = compute(key);
    results.set(key, { result });
    return result;
  };
}
