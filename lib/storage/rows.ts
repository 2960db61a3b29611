import type { IndexEntry, Key, NewRow, Range, Row, Table } from './table.ts';

/** Sorts after every other character. */
export const LAST = '\u{10ffff}';

const PAGE = 500;
const MAX_ATTEMPTS = 200;

export function withPrefix(prefix: string): { from: string; to: string } {
  return { from: prefix, to: prefix + LAST };
}

/** A time or a count as text that sorts as the number does. */
export function sortable(value: number): string {
  return Math.max(0, Math.ceil(value)).toString().padStart(14, '0');
}

type Change<Data> = Omit<NewRow<Data>, keyof Key>;

/**
 * Changes a row without losing anyone else's write. `change` may run several times, and gives nothing to leave
 * the row alone. Returns the row as it then stands. Pass `known`, or null for no row, to save the first read.
 */
export async function updateRow<Data>(
  table: Table,
  key: Key<Data>,
  change: (current: Data | undefined) => Change<Data> | undefined,
  known?: Row<Data> | null,
): Promise<Row<Data> | undefined> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const current = attempt === 0 && known !== undefined ? (known ?? undefined) : await table.get<Data>(key);
    const changed = change(current?.data);
    if (!changed) return current;
    const written = await table.put({ ...changed, pk: key.pk, sk: key.sk }, current?.version ?? null);
    if (written) return written;
  }
  throw new Error(`Too many writers are changing ${key.pk} at once`);
}

type Bounds = Omit<Range, 'limit'>;

async function* pages<Item>(
  read: (range: Range) => Promise<Item[]>,
  sortKey: (item: Item) => string,
  bounds: Bounds,
): AsyncGenerator<Item> {
  let last: string | undefined;
  for (;;) {
    const resume = last === undefined ? {} : bounds.descending ? { to: last } : { from: last };
    const page = await read({ ...bounds, ...resume, limit: PAGE });
    for (const item of page) if (sortKey(item) !== last) yield item;
    const final = page[PAGE - 1];
    if (final === undefined) return;
    last = sortKey(final);
  }
}

/** Every row of a partition, a page at a time. */
export function allRows<Data>(table: Table, pk: string, bounds: Bounds = {}): AsyncGenerator<Row<Data>> {
  return pages(
    (range) => table.query<Data>(pk, range),
    (row) => row.sk,
    bounds,
  );
}

/** Every entry of an index partition whose sort keys are unique, a page at a time. */
export function allEntries(table: Table, pk: string, bounds: Bounds = {}): AsyncGenerator<IndexEntry> {
  return pages(
    (range) => table.queryIndex(pk, range),
    (entry) => entry.index.sk,
    bounds,
  );
}

/** The rows behind index entries, without those that have left that place since. */
export async function rowsOf<Data>(table: Table, entries: IndexEntry[]): Promise<Row<Data>[]> {
  const rows = await Promise.all(entries.map((entry) => table.get(entry.row as Key<Data>)));
  return rows.filter(
    (row, at): row is Row<Data> => row?.index?.pk === entries[at]?.index.pk && row?.index?.sk === entries[at]?.index.sk,
  );
}
