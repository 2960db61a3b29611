import { join } from 'node:path';
import pMap from 'p-map';
import { ITEM, type ItemJob, itemIdOf } from '../../capture/kinds.ts';
import { filesOf } from '../../capture/results.ts';
import { plural } from '../../core/text.ts';
import { itemBarredBy, itemOfFile } from '../../limits/file-quota.ts';
import { folderOf, MANIFEST as MEDIA_MANIFEST, readCopy } from '../../media/copies.ts';
import type { Blobs } from '../../storage/blobs.ts';
import { FolderBlobs } from '../../storage/local/folder-blobs.ts';
import { type Checksum, checksumOfFile, conditionOf, type FileCondition } from './file-condition.ts';
import {
  CHECKSUMS,
  damaged,
  type ExportedRow,
  FILES,
  FILES_AT_ONCE,
  holderOf,
  type Manifest,
  pathOf,
  ROWS,
  readFileList,
  readRows,
  type Totals,
} from './folder.ts';

export interface SoundFile extends Checksum {
  /** The export has a checksum for it, and it matches. */
  isVerified: boolean;
}

export interface Checked {
  files: Map<string, SoundFile>;
  /** What is wrong with the other files. */
  problems: string[];
}

const mediaItemOf = (key: string): string | undefined => (key.startsWith('media/') ? itemOfFile(key) : undefined);

/** The checksums that a media item's own manifest gives, by key. */
async function recordedIn(blobs: Blobs, item: string): Promise<Map<string, string>> {
  // A manifest that is damaged is found so in its own turn.
  const copy = await readCopy(blobs, item).catch(() => undefined);
  return new Map(copy?.files.map(({ name, sha256 }) => [folderOf(item) + name, sha256]));
}

/** What can be told of a copy of a stored file without the export's checksums. `beside` holds the rest of its item. */
export async function judge(key: string, path: string, { sha256 }: Checksum, beside: Blobs): Promise<FileCondition> {
  const item = mediaItemOf(key);
  const recorded = item && (await recordedIn(beside, item)).get(key);
  if (!recorded) return conditionOf(key, path);
  return recorded === sha256 ? 'sound' : 'damaged';
}

/** The part of an export that holds the manifest of a file's item. */
export function besideIn(folder: string, key: string): Blobs {
  const item = mediaItemOf(key);
  return new FolderBlobs(join(item ? holderOf(folder, FILES + folderOf(item) + MEDIA_MANIFEST) : folder, FILES));
}

function captureFilesOf({ pk, data }: ExportedRow): string[] {
  if (!pk.startsWith(`job#${ITEM.name}:`)) return [];
  const job = data as ItemJob;
  const item = { id: itemIdOf(job), attempts: job.data.attempts };
  return item.attempts.flatMap((_, attempt) => Object.values(filesOf(item, attempt)).map(({ key }) => key));
}

/** Gives the files that the rows name. */
async function checkRows(
  folder: string,
  { sha256 }: Manifest,
  expected: number,
  inspect: (row: ExportedRow) => Promise<void>,
): Promise<Set<string>> {
  const [named, purged] = [[] as string[], new Set<string | undefined>()];
  if (sha256 && (await checksumOfFile(pathOf(folder, ROWS)))?.sha256 !== sha256.rows) {
    throw damaged(folder, `${ROWS} is missing, or does not match its checksum`);
  }
  let rows = 0;
  for await (const row of readRows(folder)) {
    rows++;
    await inspect(row);
    named.push(...captureFilesOf(row));
    purged.add(itemBarredBy(row));
  }
  if (rows !== expected) throw damaged(folder, `it has ${rows} of its ${expected} rows`);
  return new Set(named.filter((key) => !purged.has(itemOfFile(key))));
}

/** For an export without checksums: what its totals, its rows and its media manifests say should be there. */
function shortfall(found: Totals, expected: Totals, absent: string[]): string[] {
  if (found.files === expected.files && found.bytes === expected.bytes) return [];
  const problems = absent.map((key) => `${FILES}${key} is missing`);
  // There can be more: a later export that was interrupted left its files among those of the earlier one.
  if (found.files < expected.files) problems.push(`it has ${found.files} of its ${expected.files} files`);
  else if (found.bytes < expected.bytes) problems.push(`it lacks ${plural(expected.bytes - found.bytes, 'byte')}`);
  return problems;
}

/** Reads all of an export, and writes nothing. Throws if its rows are damaged. `inspect` is shown each row. */
export async function checkExport(
  folder: string,
  manifest: Manifest,
  expected: Totals,
  inspect: (row: ExportedRow) => Promise<void>,
): Promise<Checked> {
  const named = await checkRows(folder, manifest, expected.rows, inspect);
  const { files: listed, hasChecksums } = await readFileList(folder, manifest);
  const files: Checked['files'] = new Map();
  const problems = manifest.sha256 && !hasChecksums ? [`${CHECKSUMS} is missing or altered`] : [];
  let bytes = 0;
  const check = async ([key, recorded]: [string, Checksum | undefined]): Promise<void> => {
    const path = pathOf(folder, FILES + key);
    const found = await checksumOfFile(path);
    if (!found) return void problems.push(`${FILES}${key} is missing`);
    bytes += found.size;
    // A try that no row names was lost with its worker, and nothing reads its files.
    const isStray = key.startsWith('captures/') && !named.has(key);
    const isSound = recorded
      ? found.sha256 === recorded.sha256
      : isStray || (await judge(key, path, found, besideIn(folder, key))) !== 'damaged';
    if (isSound) files.set(key, { ...found, isVerified: recorded !== undefined });
    else problems.push(`${FILES}${key} is cut short or altered`);
  };
  await pMap(listed, check, { concurrency: FILES_AT_ONCE });
  if (!hasChecksums) {
    for (const key of listed.keys()) {
      const item = key.endsWith(`/${MEDIA_MANIFEST}`) && mediaItemOf(key);
      if (item) for (const part of (await recordedIn(besideIn(folder, key), item)).keys()) named.add(part);
    }
    const absent = [...named].filter((key) => !listed.has(key));
    problems.push(...shortfall({ ...expected, files: listed.size, bytes }, expected, absent));
  }
  return { files, problems };
}
