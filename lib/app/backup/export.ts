import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import pMap from 'p-map';
import type { Context } from '../../context.ts';
import { UsageError } from '../../core/errors.ts';
import { isoSecond } from '../../core/time.ts';
import { isPurged, itemOfFile } from '../../limits/file-quota.ts';
import type { BlobInfo, Blobs } from '../../storage/blobs.ts';
import { FORMAT_VERSION } from '../../storage/format.ts';
import { FolderBlobs } from '../../storage/local/folder-blobs.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { Table } from '../../storage/table.ts';
import { judge } from './check.ts';
import { type Checksum, checksumOfFile, type FileCondition } from './file-condition.ts';
import {
  applyUpdate,
  CHECKSUMS,
  FILES,
  FILES_AT_ONCE,
  type FileList,
  holdsRecords,
  MANIFEST,
  type Manifest,
  ROWS,
  readFileList,
  readManifest,
  staysBehind,
  type Totals,
  UPDATE,
} from './folder.ts';

export interface Exported extends Totals {
  /** Files that are damaged in the store, or lost to both it and the earlier export. */
  problems: string[];
}

type Copy = Checksum & { condition: FileCondition };

const DRAFT = '.draft-';

/** Takes each file from the store or leaves the earlier export's copy, so that a damaged one never replaces a sound one. */
class FileCopier {
  readonly listed = new Map<string, Checksum>();
  readonly problems: string[] = [];
  readonly purged: string[] = [];

  constructor(
    private readonly store: { table: Table; blobs: Blobs },
    private readonly folder: string,
    private readonly earlier: FileList,
    private readonly draft: FolderBlobs,
  ) {}

  async copyAll(): Promise<void> {
    await pMap(this.store.blobs.list(''), (file) => this.copy(file), { concurrency: FILES_AT_ONCE });
    const others = [...this.earlier.keys()].filter((key) => !this.listed.has(key));
    await pMap(others, (key) => this.keep(key), { concurrency: FILES_AT_ONCE });
  }

  private async copy({ key, size }: BlobInfo): Promise<void> {
    const old = await this.intactCopy(key);
    // An item's files never change, so one of the same size need not be fetched. Logs and reports are rewritten.
    const isTrusted = old && (old.condition === 'sound' || (old.condition === 'unproven' && this.earlier.get(key)));
    if (itemOfFile(key) && isTrusted && old.size === size) return void this.listed.set(key, old);
    const body = await this.store.blobs.get(key);
    if (!body) return;
    await this.draft.put(FILES + key, body);
    const fresh = await checksumOfFile(this.draft.locate(FILES + key));
    if (!fresh) throw superseded(this.folder);
    const isSame = old?.sha256 === fresh.sha256;
    const condition = isSame
      ? old.condition
      : await judge(key, this.draft.locate(FILES + key), fresh, this.store.blobs);
    const stays = old && (isSame || this.isBetter(key, old, { ...fresh, condition }));
    this.listed.set(key, stays ? old : fresh);
    if (stays) await this.draft.delete(FILES + key);
    const harmed = `${this.store.blobs.locate(key)} is cut short or altered`;
    if (stays && !isSame) {
      this.problems.push(
        `${harmed}, so the export keeps its earlier copy. Copy ${join(this.folder, FILES, key)} over it.`,
      );
    } else if (condition === 'damaged') {
      this.problems.push(`${harmed}, and is exported as it is. Copy it back from another export, if you have one.`);
    }
  }

  /** For two copies that differ. */
  private isBetter(key: string, old: Copy, fresh: Copy): boolean {
    const isDamaged = fresh.condition === 'damaged';
    const isFixed = itemOfFile(key) !== undefined;
    if (old.condition === 'damaged') return isDamaged && isFixed && old.size >= fresh.size;
    // With no checksum from the time of the earlier export, it is the shorter copy that has been cut.
    return isDamaged || (isFixed && (this.earlier.get(key) !== undefined || old.size > fresh.size));
  }

  /** A file that the store no longer has stays, unless it was purged. */
  private async keep(key: string): Promise<void> {
    const item = itemOfFile(key);
    if (item && (await isPurged(this.store.table, item))) return void this.purged.push(key);
    const old = await this.intactCopy(key);
    if (old && (this.earlier.get(key) || old.condition !== 'damaged')) this.listed.set(key, old);
    else this.problems.push(`${key} is lost: the store has no such file, and the export's copy is damaged or gone.`);
  }

  private async intactCopy(key: string): Promise<Copy | undefined> {
    const path = join(this.folder, FILES, key);
    const found = this.earlier.has(key) ? await checksumOfFile(path) : undefined;
    if (!found || found.sha256 !== (this.earlier.get(key) ?? found).sha256) return undefined;
    return { ...found, condition: await judge(key, path, found, this.store.blobs) };
  }
}

function superseded(folder: string): Error {
  return new Error(`Another export to ${folder} has started since, and takes the place of this one.`);
}

async function writeRows(table: Table, draft: Blobs): Promise<number> {
  let rows = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const { version: _, ...row } of table.scan()) {
      if (staysBehind(row)) continue;
      rows++;
      yield `${JSON.stringify(row)}\n`;
    }
  }
  const gzip = createGzip();
  await Promise.all([pipeline(Readable.from(lines()), gzip), draft.put(ROWS, gzip)]);
  return rows;
}

function* checksumLines(listed: Map<string, Checksum>): Generator<string> {
  for (const [key, { size, sha256 }] of listed) yield `${JSON.stringify({ key, size, sha256 })}\n`;
}

const manifestText = (manifest: Manifest): string => `${JSON.stringify(manifest, null, 2)}\n`;

/** Makes the folder this store's, and clears away what interrupted exports left. Gives what it holds. */
async function prepare(table: Table, folder: string): Promise<Manifest> {
  const earlier = await readManifest(folder);
  const identity = await updateRow(table, Rows.storeIdentity(), (known) =>
    known ? undefined : { data: randomUUID() },
  );
  const source = identity?.data ?? '';
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const names = await readdir(folder);
  if (earlier ? earlier.source !== source : names.length > 0) {
    throw new UsageError(
      `${folder} holds ${earlier ? 'an export of another store' : 'other files'}. Name a new folder.`,
    );
  }
  for (const name of names.filter((each) => each.startsWith(DRAFT))) {
    // Renamed first, so that an export which is still at work cannot finish with half a draft.
    const discarded = join(folder, DRAFT + randomUUID());
    await rename(join(folder, name), discarded);
    await rm(discarded, { recursive: true, force: true });
  }
  await applyUpdate(folder);
  if (earlier) return earlier;
  const manifest = { format: FORMAT_VERSION, source };
  await new FolderBlobs(folder).put(MANIFEST, manifestText(manifest));
  return manifest;
}

/** Takes an empty folder, or brings an earlier export of the same store up to date. That stays whole until this is. */
export async function exportTo({ table, blobs, clock }: Context, folder: string): Promise<Exported> {
  if (!(await holdsRecords(table)) && (await blobs.list('')[Symbol.asyncIterator]().next()).done) {
    throw new UsageError(
      'The store is empty, so there is nothing to export. Check that this is the config of your bot.',
    );
  }
  const earlier = await prepare(table, folder);
  const draftFolder = join(folder, DRAFT + randomUUID());
  const draft = new FolderBlobs(draftFolder);
  const copier = new FileCopier({ table, blobs }, folder, (await readFileList(folder, earlier)).files, draft);
  let totals: Totals;
  try {
    const rows = await writeRows(table, draft);
    // After the rows, so that every file that a row names is there.
    await copier.copyAll();
    const { listed } = copier;
    await draft.put(CHECKSUMS, Readable.from(checksumLines(listed)));
    const [ofRows, ofList] = await Promise.all([ROWS, CHECKSUMS].map((name) => checksumOfFile(draft.locate(name))));
    if (!ofRows || !ofList) throw superseded(folder);
    totals = { rows, files: listed.size, bytes: [...listed.values()].reduce((sum, { size }) => sum + size, 0) };
    const finished = { id: randomUUID(), at: isoSecond(clock.now()), ...totals };
    const sha256 = { rows: ofRows.sha256, checksums: ofList.sha256 };
    await draft.put(MANIFEST, manifestText({ format: FORMAT_VERSION, source: earlier.source, finished, sha256 }));
    if (!existsSync(draft.locate(ROWS))) throw superseded(folder);
    await rename(draftFolder, join(folder, UPDATE));
  } finally {
    await rm(draftFolder, { recursive: true, force: true, maxRetries: 3 });
  }
  await applyUpdate(folder);
  for (const key of copier.purged) await rm(join(folder, FILES, key), { force: true });
  return { ...totals, problems: copier.problems };
}
