import { randomBytes } from 'node:crypto';

declare const DATA: unique symbol;

/** `Data` is the type of the row's data, as `schema.ts` declares it. */
export interface Key<Data = unknown> {
  pk: string;
  sk: string;
  readonly [DATA]?: Data;
}

export interface NewRow<Data> extends Key<Data> {
  /** Anything that survives JSON. */
  data: Data;
  /** The row's place in the one secondary index, if it has one. */
  index?: Key;
  /** When the row may be removed. It can stay readable for days after, so this is never a timer. */
  expiresAt?: number;
}

export interface Row<Data> extends NewRow<Data> {
  /** Changes with every write, and never comes back. */
  version: string;
}

export interface IndexEntry {
  index: Key;
  row: Key;
}

/** Bounds on the sort key, both inclusive, compared as UTF-8 bytes. */
export interface Range {
  from?: string;
  to?: string;
  descending?: boolean;
  limit: number;
}

/** What a write expects to find: a version, no row at all, or (when left out) anything. */
export type Expected = string | null;

export interface Table {
  get<Data>(key: Key<Data>): Promise<Row<Data> | undefined>;
  /** Gives the written row, or nothing when the expectation did not hold. */
  put<Data>(row: NewRow<Data>, expected?: Expected): Promise<Row<Data> | undefined>;
  delete(key: Key, expectedVersion?: string): Promise<boolean>;
  query<Data>(pk: string, range: Range): Promise<Row<Data>[]>;
  /** The index can lag behind the table: read the row before acting on an entry. */
  queryIndex(pk: string, range: Range): Promise<IndexEntry[]>;
  /** Every row, in an order of the table's own, or those after a key that it gave. For exports and migrations only. */
  scan(after?: Key): AsyncIterable<Row<unknown>>;
}

/** DynamoDB takes 400 kB an item, keys included. Both backends refuse the same rows, so that state can move. */
export const MAX_ROW_BYTES = 380_000;

export function serialize(row: NewRow<unknown>): string {
  const json = JSON.stringify(row.data);
  if (json.length * 3 > MAX_ROW_BYTES && Buffer.byteLength(json) > MAX_ROW_BYTES) {
    throw new RangeError(`The record ${row.pk} is larger than the limit of ${MAX_ROW_BYTES} bytes`);
  }
  return json;
}

const writer = randomBytes(6).toString('base64url');
let writes = 0;

export function newVersion(): string {
  return writer + (writes++).toString(36);
}
