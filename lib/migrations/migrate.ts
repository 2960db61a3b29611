import { MINUTE } from '../core/time.ts';
import type { Backend } from '../jobs/context.ts';
import { FORMAT_VERSION, refuseNewerFormat, type StoredFormat } from '../storage/format.ts';
import { Rows } from '../storage/schema.ts';
import type { Row, Table } from '../storage/table.ts';
import type { Format1 } from './format-1/convert.ts';

/** Brings a store to today's format. Nothing outside this folder knows an earlier one. */

export type MigrationStore = Pick<Backend, 'table' | 'clock' | 'random' | 'reporter'>;

export interface MigrateOptions {
  /** Once it aborts, the rest is left for the next call. */
  stop?: AbortSignal;
  /** The earlier release's functions may still be finishing, so the table is scanned once more when they have. */
  hasStragglers?: boolean;
}

const ROWS_PER_CHECKPOINT = 1000;
/** Longer than a Lambda can run, and than CloudFormation takes to replace them all. */
const STRAGGLERS_END = 30 * MINUTE;

/** Stamps a new store, and refuses one that a newer release wrote. */
export async function readFormat(table: Table, where: string): Promise<StoredFormat> {
  const stored = (await table.get(Rows.format()))?.data;
  if (stored) refuseNewerFormat(stored.version, where);
  else await table.put({ ...Rows.format(), data: { version: FORMAT_VERSION } }, null);
  return stored ?? { version: FORMAT_VERSION };
}

/** Whether work may be done on the store. */
export function isUsable({ version, migration }: StoredFormat): boolean {
  return version === FORMAT_VERSION && (!migration || migration.rescanAt !== undefined);
}

/** Goes on from where the last call stopped, and may overlap with another. Gives the format as it then stands. */
export async function migrate(
  store: MigrationStore,
  { stop, hasStragglers }: MigrateOptions = {},
): Promise<StoredFormat> {
  const { table, clock } = store;
  for (;;) {
    const row = await table.get(Rows.format());
    const { version = FORMAT_VERSION, migration } = row?.data ?? {};
    const isDue = version < FORMAT_VERSION || (migration && (migration.rescanAt ?? 0) <= clock.now());
    if (!row || !isDue || stop?.aborted) return { version, migration };
    // The new number comes first, since an earlier release refuses it.
    const next = migration ? await convertSome(store, migration, hasStragglers) : {};
    await table.put({ ...Rows.format(), data: { version: FORMAT_VERSION, migration: next } }, row.version);
  }
}

type Progress = StoredFormat['migration'];

async function convertSome(
  store: MigrationStore,
  { after, rescanAt }: NonNullable<Progress>,
  hasStragglers?: boolean,
): Promise<Progress> {
  const rows: Row<unknown>[] = [];
  for await (const row of store.table.scan(after)) if (rows.push(row) === ROWS_PER_CHECKPOINT) break;
  const converter = new (await import('./format-1/convert.ts')).Format1(store, { isRescan: rescanAt !== undefined });
  await converter.replace(rows);
  const last = rows[ROWS_PER_CHECKPOINT - 1];
  if (last) return { after: { pk: last.pk, sk: last.sk }, rescanAt };
  await converter.finish();
  return hasStragglers && rescanAt === undefined ? { rescanAt: store.clock.now() + STRAGGLERS_END } : undefined;
}

/** What takes in the rows of an export in an earlier format. */
export async function importerFor(
  store: MigrationStore,
  format: number,
): Promise<Pick<Format1, 'import' | 'finish'> | undefined> {
  return format < FORMAT_VERSION ? new (await import('./format-1/convert.ts')).Format1(store) : undefined;
}
