import { createReadStream } from 'node:fs';
import pMap from 'p-map';
import type { Context } from '../../context.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { jobRow } from '../../jobs/index-keys.ts';
import { isFinished, type Job } from '../../jobs/job.ts';
import { requeued } from '../../jobs/transitions.ts';
import { isPurged, itemBarredBy, itemOfFile } from '../../limits/file-quota.ts';
import { importerFor } from '../../migrations/migrate.ts';
import type { Blobs } from '../../storage/blobs.ts';
import { Rows } from '../../storage/schema.ts';
import { type NewRow, serialize, type Table } from '../../storage/table.ts';
import { refuseOtherWiki } from '../wiki-addresses.ts';
import { besideIn, type Checked, checkExport, judge, type SoundFile } from './check.ts';
import { checksumOf, checksumOfFile } from './file-condition.ts';
import {
  damaged,
  type ExportedRow,
  FILES,
  FILES_AT_ONCE,
  holdsRecords,
  MANIFEST,
  pathOf,
  readManifest,
  readRows,
  staysBehind,
  type Totals,
} from './folder.ts';

export interface ImportOptions {
  /** The store may hold records already. */
  overwrite?: boolean;
  /** Damaged files are left out, where they would stop the import. */
  salvage?: boolean;
}

export interface Imported extends Totals {
  /** What was left out. */
  problems: string[];
}

const ROWS_AT_ONCE = 32;
const ROWS_PER_CHECKPOINT = 1000;

/** No worker or message of the other backend will come for a job here, so it goes back to its queue at once. */
function withoutLease(row: ExportedRow): NewRow<unknown> {
  const job = row.pk.startsWith('job#') ? (row.data as Job) : undefined;
  if (!job?.lease) return row;
  // A finished job's lease stands for waiters that have yet to be woken.
  return jobRow(isFinished(job) ? { ...job, lease: { ...job.lease, until: 0 } } : requeued(job, job.dueAt));
}

/** A file can have been damaged before it was exported, and must then not replace the store's. */
async function replaces(folder: string, key: string, file: SoundFile, blobs: Blobs, size: number): Promise<boolean> {
  const body = size === file.size ? await blobs.get(key) : undefined;
  if (body && (await checksumOf(body)).sha256 === file.sha256) return false;
  const condition = await judge(key, pathOf(folder, FILES + key), file, besideIn(folder, key));
  // S3 keeps its files whole, so only one on this machine is judged.
  const path = blobs.locate(key);
  const local = await checksumOfFile(path);
  const ours = local && (await judge(key, path, local, blobs));
  if (ours === 'damaged') return condition !== 'damaged' || file.size >= size;
  // A WARC that ends between two records reads as sound.
  if (condition === 'sound') return file.size >= size;
  if (condition === 'damaged' || ours === 'sound') return false;
  return file.isVerified || !itemOfFile(key) || file.size > size;
}

/** Also deletes this store's own files of the items that the export has purged. */
async function importFiles(context: Context, folder: string, checked: Checked, purged: string[]): Promise<void> {
  const { table, blobs } = context;
  const items = new Set(purged);
  const copy = async ([key, file]: [string, SoundFile]): Promise<void> => {
    const item = itemOfFile(key);
    if (item) items.add(item);
    if (item && (await isPurged(table, item))) return;
    const size = await blobs.size(key);
    if (size === undefined || (checked.problems.length === 0 && (await replaces(folder, key, file, blobs, size)))) {
      await blobs.put(key, createReadStream(pathOf(folder, FILES + key)));
    }
  };
  await pMap(checked.files, copy, { concurrency: FILES_AT_ONCE });
  const quota = context.fileQuota;
  for (const item of items) await quota.commit(item);
}

/** Throws whatever would stop the import halfway. */
async function admit(table: Table, folder: string, row: ExportedRow): Promise<void> {
  try {
    serialize(row);
  } catch (error) {
    throw damaged(folder, `the record ${row.pk} cannot be stored (${messageOf(error)})`);
  }
  await refuseOtherWiki(table, row);
}

/**
 * The store remembers how far it has come with each export, so running this again finishes an interrupted import
 * and never winds back work done since. Gives nothing if the export is in already.
 */
export async function importFrom(
  context: Context,
  folder: string,
  { overwrite, salvage }: ImportOptions = {},
): Promise<Imported | undefined> {
  const { table } = context;
  const manifest = await readManifest(folder);
  if (!manifest) throw new UsageError(`${folder} is not an export: it has no ${MANIFEST}.`);
  if (!manifest.finished) throw damaged(folder, 'it was never finished');
  const progressKey = Rows.importProgress(manifest.finished.id);
  const progress = (await table.get<number | 'done'>(progressKey))?.data;
  const checked = await checkExport(folder, manifest, manifest.finished, (row) => admit(table, folder, row));
  const { files, problems } = checked;
  if (problems.length > 0 && !salvage) {
    const more = problems.length > 1 ? `, and ${plural(problems.length - 1, 'more problem')}` : '';
    throw damaged(folder, problems[0] + more, 'Use another export, or add --salvage to import what is sound.');
  }
  if (progress === 'done') return undefined;
  if (progress === undefined && !overwrite && (await holdsRecords(table))) {
    throw new UsageError(
      'This store is not empty. Add --overwrite to let the export replace the records that both have.',
    );
  }
  const checkpoint = (data: number | 'done'): Promise<unknown> => table.put({ ...progressKey, data });
  await checkpoint(progress ?? 0);

  const earlier = await importerFor(context, manifest.format);
  // Jobs go last, so that a deployment which is running starts none before it knows every remembered revert.
  const purged: string[] = [];
  let seen = 0;
  let batch: ExportedRow[] = [];
  const flush = async (): Promise<void> => {
    if (batch.length === 0) return;
    await (earlier?.import(batch) ?? pMap(batch, (row) => table.put(withoutLease(row)), { concurrency: ROWS_AT_ONCE }));
    batch = [];
    await checkpoint(seen);
  };
  for (const jobs of [false, true]) {
    if (jobs) await importFiles(context, folder, checked, purged);
    for await (const row of readRows(folder)) {
      if (staysBehind(row) || row.pk.startsWith('job#') !== jobs) continue;
      const item = itemBarredBy(row);
      if (item) purged.push(item);
      if (++seen > (progress ?? 0)) batch.push(row);
      if (batch.length >= ROWS_PER_CHECKPOINT) await flush();
    }
    await flush();
  }
  await earlier?.finish();
  // After a salvage, a sound copy of the same export can still add the files that were left out.
  if (problems.length === 0) await checkpoint('done');
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  return { rows: manifest.finished.rows, files: files.size, bytes, problems };
}
