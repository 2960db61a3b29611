import bytes from 'bytes';
import { RetryLater } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { type Clock, DAY, HOUR } from '../core/time.ts';
import type { BlobInfo, Blobs } from '../storage/blobs.ts';
import { updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Key, Table } from '../storage/table.ts';

export const ITEM_KINDS = ['media', 'captures'] as const;

const ALARM_SHARE = 0.8;
const ADVICE = 'Raise storage.maxSize, or run "citekeeper purge".';
const RESERVED_FOR = DAY;
const BAR_ROWS = Rows.purged('').pk;

/** An item whose files are changing. `counted` is its share of `stored`, which lets any step be repeated. */
interface Reservation {
  item: string;
  size: number;
  counted: number;
  until: number;
}

export interface StoredBytes {
  stored: number;
  open: Reservation[];
}

const EMPTY: StoredBytes = { stored: 0, open: [] };

const usedBy = ({ stored, open }: StoredBytes): number =>
  open.reduce((sum, { size, counted }) => sum + Math.max(0, size - counted), stored);

/** An item's name is one part of a path, so that no item's folder holds another's. */
export function isItemName(text: string): boolean {
  return /^[^/\\\p{Cc}]{1,200}$/u.test(text) && !/^\.\.?$/.test(text);
}

export function itemFolder(kind: (typeof ITEM_KINDS)[number], item: string): string {
  if (!isItemName(item)) throw new RangeError(`${JSON.stringify(item)} cannot name a stored item`);
  return `${kind}/${item}/`;
}

/** The item that a stored file belongs to, if any. */
export function itemOfFile(key: string): string | undefined {
  const [kind, item, file] = key.split('/');
  return file && ITEM_KINDS.some((known) => known === kind) ? item : undefined;
}

/** The item that a row bars, if it is such a row. */
export function itemBarredBy({ pk }: Key): string | undefined {
  return pk.startsWith(BAR_ROWS) ? pk.slice(BAR_ROWS.length) : undefined;
}

export async function isPurged(table: Table, item: string): Promise<boolean> {
  return (await table.get(Rows.purged(item))) !== undefined;
}

export interface QuotaOptions {
  table: Table;
  blobs: Blobs;
  clock: Clock;
  reporter: Reporter;
  config: { storage: { maxSize: number } };
}

/** Keeps stored items under `storage.maxSize`. Reserve, store the files, then commit, even if storing failed. */
export class FileQuota {
  constructor(private readonly options: QuotaOptions) {}

  /** Bytes stored or reserved. */
  async used(): Promise<number> {
    return usedBy(await this.total());
  }

  /** Books room for all of an item's files. Gives false for a purged item, and throws `RetryLater` if there is no room. */
  async reserve(item: string, size: number): Promise<boolean> {
    const { table, clock, reporter, config } = this.options;
    if (await isPurged(table, item)) return false;
    for (const { item: abandoned, until } of (await this.total()).open) {
      if (until < clock.now()) await this.commit(abandoned);
    }
    const { maxSize } = config.storage;
    const { before, after } = await this.open(item, size, maxSize);
    if (after > maxSize) {
      const message = `No room for ${item} (${bytes(size)}): ${bytes(before)} of ${bytes(maxSize)} is used. ${ADVICE}`;
      reporter.alarm('store-full', message);
      throw new RetryLater(message, clock.now() + 6 * HOUR);
    }
    this.alarmIfNearlyFull(after);
    return true;
  }

  alarmIfNearlyFull(used: number): void {
    const { maxSize } = this.options.config.storage;
    if (used < maxSize * ALARM_SHARE) return;
    this.options.reporter.alarm('store-full', `Stored files take ${bytes(used)} of ${bytes(maxSize)}. ${ADVICE}`);
  }

  /** Counts the files that the item really has, and ends its reservation. Gives false, and keeps none, if it is purged. */
  async commit(item: string): Promise<boolean> {
    const { table, blobs } = this.options;
    await this.open(item, 0, Number.POSITIVE_INFINITY);
    const purged = await isPurged(table, item);
    let size = 0;
    for (const file of await this.filesOf(item)) {
      if (purged) await blobs.delete(file.key);
      else size += file.size;
    }
    await table.put({ ...Rows.itemBytes(item), data: size });
    await updateRow<StoredBytes>(table, Rows.storedBytes(), ({ stored, open } = EMPTY) => {
      const ours = open.find((entry) => entry.item === item);
      return ours && { data: { stored: stored + size - ours.counted, open: open.filter((entry) => entry !== ours) } };
    });
    return !purged;
  }

  /** Bars an item for good, and deletes its files. */
  async purge(item: string): Promise<void> {
    await this.options.table.put({ ...Rows.purged(item), data: { at: this.options.clock.now() } }, null);
    await this.commit(item);
  }

  async filesOf(item: string): Promise<BlobInfo[]> {
    const files: BlobInfo[] = [];
    for (const kind of ITEM_KINDS)
      for await (const file of this.options.blobs.list(itemFolder(kind, item))) files.push(file);
    return files;
  }

  private async total(): Promise<StoredBytes> {
    return (await this.options.table.get(Rows.storedBytes()))?.data ?? EMPTY;
  }

  /** Gives the bytes in use without and with the reservation, which is only made if it fits. */
  private async open(item: string, size: number, limit: number): Promise<{ before: number; after: number }> {
    const { table, clock } = this.options;
    const committed = (await table.get(Rows.itemBytes(item)))?.data ?? 0;
    let use = { before: 0, after: 0 };
    await updateRow<StoredBytes>(table, Rows.storedBytes(), (total = EMPTY) => {
      const counted = total.open.find((entry) => entry.item === item)?.counted ?? committed;
      const others = total.open.filter((entry) => entry.item !== item);
      const data = { ...total, open: [...others, { item, size, counted, until: clock.now() + RESERVED_FOR }] };
      use = { before: usedBy(total), after: usedBy(data) };
      return use.after > limit ? undefined : { data };
    });
    return use;
  }
}
