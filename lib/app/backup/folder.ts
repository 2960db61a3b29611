import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { codeOf, messageOf, UsageError } from '../../core/errors.ts';
import { checkBlobKey } from '../../storage/blobs.ts';
import { refuseNewerFormat } from '../../storage/format.ts';
import { FolderBlobs } from '../../storage/local/folder-blobs.ts';
import { Rows } from '../../storage/schema.ts';
import type { Key, Table } from '../../storage/table.ts';
import { type Checksum, checksumOfFile } from './file-condition.ts';

/**
 * An export is a folder: the manifest, the rows as gzipped JSON Lines, the stored files under `files/`, and a list of
 * their checksums. A later export drafts what has changed in a folder of its own, and takes effect at the instant
 * that the draft is renamed to `UPDATE`. What is in there stands for its namesake until it has been moved over it.
 */

export const MANIFEST = 'citekeeper-export.json';
export const ROWS = 'rows.jsonl.gz';
export const CHECKSUMS = 'checksums.jsonl';
export const FILES = 'files/';
export const UPDATE = 'update';
export const FILES_AT_ONCE = 4;

const manifestSchema = z.object({
  format: z.int(),
  /** The store that it came from. */
  source: z.string(),
  /** Absent until the export is whole. */
  finished: z.object({ id: z.string(), at: z.string(), rows: z.int(), files: z.int(), bytes: z.int() }).optional(),
  /** Of the rows and of the list of checksums. The first release wrote neither this nor the list. */
  sha256: z.object({ rows: z.string(), checksums: z.string() }).optional(),
});

const key = z.object({ pk: z.string().min(1), sk: z.string().min(1) });
const rowSchema = key.extend({ data: z.unknown(), index: key.optional(), expiresAt: z.number().optional() });
const checksumSchema = z.object({ key: z.string().transform(checkBlobKey), size: z.int(), sha256: z.string() });

export type Manifest = z.output<typeof manifestSchema>;
export type ExportedRow = z.output<typeof rowSchema>;
/** By the file's key in the store. A file that the export has no checksum for has none here. */
export type FileList = Map<string, Checksum | undefined>;

export interface Totals {
  rows: number;
  files: number;
  bytes: number;
}

/** Wiki logins are secret, and the rest describes one store and not its contents. */
export function staysBehind({ pk }: Key): boolean {
  const kinds = [Rows.format(), Rows.doctor(), Rows.session(''), Rows.storeIdentity(), Rows.importProgress('')];
  // What the files add up to is counted again as they are imported.
  return [...kinds, Rows.storedBytes(), Rows.itemBytes('')].some(
    (kind) => pk === kind.pk || (kind.pk.endsWith('#') && pk.startsWith(kind.pk)),
  );
}

export async function holdsRecords(table: Table): Promise<boolean> {
  for await (const row of table.scan()) if (!staysBehind(row)) return true;
  return false;
}

export function damaged(folder: string, cause: string, cure = 'Use another export, or make a new one.'): UsageError {
  return new UsageError(`The export in ${folder} is damaged: ${cause}. Nothing was changed. ${cure}`);
}

/** The folder that has the current version of one of the export's files. */
export function holderOf(folder: string, name: string): string {
  return existsSync(join(folder, UPDATE, name)) ? join(folder, UPDATE) : folder;
}

export function pathOf(folder: string, name: string): string {
  return join(holderOf(folder, name), name);
}

/** Safe to repeat after a crash. */
export async function applyUpdate(folder: string): Promise<void> {
  const update = new FolderBlobs(join(folder, UPDATE));
  for await (const { key } of update.list('')) {
    await mkdir(dirname(join(folder, key)), { recursive: true });
    await rename(update.locate(key), join(folder, key));
  }
  await rm(join(folder, UPDATE), { recursive: true, force: true });
}

export async function readManifest(folder: string): Promise<Manifest | undefined> {
  let written: { format: number };
  try {
    written = z.looseObject({ format: z.int() }).parse(JSON.parse(await readFile(pathOf(folder, MANIFEST), 'utf8')));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    if (codeOf(error) === 'ENOTDIR') throw new UsageError(`${folder} is a file, and an export is a folder.`);
    throw damaged(folder, `${MANIFEST} cannot be read`);
  }
  refuseNewerFormat(written.format, `The export in ${folder}`);
  const parsed = manifestSchema.safeParse(written);
  if (!parsed.success) throw damaged(folder, `${MANIFEST} cannot be read`);
  return parsed.data;
}

export async function* readRows(folder: string): AsyncGenerator<ExportedRow> {
  const input = pipeline(createReadStream(pathOf(folder, ROWS)), createGunzip(), () => {});
  try {
    for await (const line of createInterface({ input })) yield rowSchema.parse(JSON.parse(line));
  } catch (error) {
    throw damaged(folder, `${ROWS} ${codeOf(error) ? `cannot be read (${messageOf(error)})` : 'has a broken line'}`);
  } finally {
    input.destroy();
  }
}

/** Without a list of checksums that the manifest vouches for, gives the files that are there. */
export async function readFileList(
  folder: string,
  { sha256 }: Manifest,
): Promise<{ files: FileList; hasChecksums: boolean }> {
  const files: FileList = new Map();
  const path = pathOf(folder, CHECKSUMS);
  const hasChecksums = sha256 !== undefined && (await checksumOfFile(path))?.sha256 === sha256.checksums;
  if (hasChecksums) {
    for await (const line of createInterface({ input: createReadStream(path) })) {
      const { key, ...checksum } = checksumSchema.parse(JSON.parse(line));
      files.set(key, checksum);
    }
  } else {
    for await (const { key } of new FolderBlobs(join(folder, FILES)).list('')) files.set(key, undefined);
  }
  return { files, hasChecksums };
}
