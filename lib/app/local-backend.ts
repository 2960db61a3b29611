import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, StoreDamagedError, StoreFullError, UsageError } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { DAY, systemClock } from '../core/time.ts';
import { upgradeLocalStore } from '../migrations/local.ts';
import type { Blobs } from '../storage/blobs.ts';
import { FolderBlobs } from '../storage/local/folder-blobs.ts';
import { damagedDatabase, SqliteTable } from '../storage/local/sqlite-table.ts';
import type { Table } from '../storage/table.ts';
import { trustedTime } from '../storage/wrong-clock.ts';

export interface Store {
  table: Table;
  blobs: Blobs;
  /** Removes what has expired. On AWS, time to live and lifecycle rules do this. */
  tidy?(now: number): Promise<void>;
  close(): void;
}

/** Verifying this much takes less time than starting the program. */
const ALWAYS_VERIFIED = 8 * 1024 * 1024;

const SILENT: Reporter = { info() {}, warn() {}, alarm() {}, event() {} };

const databaseIn = (dataDir: string): string => join(dataDir, 'citekeeper.sqlite');
const databaseSize = (dataDir: string): number => statSync(databaseIn(dataDir), { throwIfNoEntry: false })?.size ?? 0;

const filesIn = (dataDir: string): string => join(dataDir, 'files');

/** SQLite takes an empty file for a new database, but files are only stored once the database holds records. */
function isEmptied(dataDir: string): boolean {
  return existsSync(databaseIn(dataDir)) && databaseSize(dataDir) === 0 && existsSync(filesIn(dataDir));
}

export function hasLocalStore(dataDir: string): boolean {
  return databaseSize(dataDir) > 0 || isEmptied(dataDir);
}

/** Without `verify`, damage in a large database shows only when a damaged part is read. */
export async function openLocalStore(
  dataDir: string,
  { verify = false, reporter = SILENT }: { verify?: boolean; reporter?: Reporter } = {},
): Promise<Store> {
  let table: SqliteTable;
  try {
    if (isEmptied(dataDir)) throw damagedDatabase(databaseIn(dataDir), 'it is empty, though there are stored files');
    // The table holds wiki login cookies.
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    table = new SqliteTable(databaseIn(dataDir));
    if (verify || databaseSize(dataDir) <= ALWAYS_VERIFIED) table.verify();
  } catch (error) {
    if (error instanceof StoreFullError || error instanceof StoreDamagedError) throw error;
    throw new UsageError(`The data folder ${dataDir} cannot be used: ${messageOf(error)}. Fix it, or change dataDir.`);
  }
  await upgradeLocalStore({ table, clock: systemClock, random: Math.random, reporter }, `The data in ${dataDir}`);
  const blobs = new FolderBlobs(filesIn(dataDir));
  const tidy = async (now: number): Promise<void> => {
    const trusted = await trustedTime(table, now);
    await table.removeExpired(trusted);
    await blobs.removeAbandoned(trusted - DAY);
  };
  return { table, blobs, tidy, close: () => table.close() };
}

/** For commands that leave no trace: limits and host flags last as long as the process, and no file can be stored. */
export function openScratchStore(): Store {
  const table = new SqliteTable(':memory:');
  const refuse = (): never => {
    throw new Error('This command stores no files');
  };
  const blobs: Blobs = { put: refuse, get: refuse, size: refuse, delete: refuse, list: refuse, locate: refuse };
  return { table, blobs, close: () => table.close() };
}
