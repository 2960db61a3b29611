import { Readable } from 'node:stream';
import type { Blobs } from '../../lib/storage/blobs.ts';

/** Calls `before` ahead of each asynchronous method of a table or a blob store. */
export function watched<Store extends object>(store: Store, before: (name: string, args: any[]) => unknown): Store {
  return new Proxy(store, {
    get: (target: any, name: string) =>
      name === 'list' || name === 'scan'
        ? async function* (...args: any[]) {
            await before(name, args);
            yield* target[name](...args);
          }
        : async (...args: any[]) => {
            await before(name, args);
            return target[name](...args);
          },
  });
}

/** Keeps tests that write thousands of files off the disk. */
export function memoryBlobs(): Blobs {
  const files = new Map<string, Buffer>();
  return {
    put: async (key, body) => void files.set(key, Buffer.from(body as string)),
    get: async (key) => (files.has(key) ? Readable.from([files.get(key)]) : undefined),
    size: async (key) => files.get(key)?.length,
    delete: async (key) => void files.delete(key),
    async *list(folder) {
      for (const [key, { length }] of files) if (key.startsWith(folder)) yield { key, size: length };
    },
    locate: (key) => key,
  };
}
