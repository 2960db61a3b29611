import { existsSync, statSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import pMap from 'p-map';
import { z } from 'zod';
import { archivedForm, snapshotAt } from '../archives/providers/provider.ts';
import type { Context } from '../context.ts';
import { parseArchiveUrl } from '../core/archive-urls.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { decodeText, EncodingError } from '../core/read-text.ts';
import { allRows } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';

/** The `archive_log.json` of the Wayback Machine Random Archiver, in and out. */

const MAX_BYTES = 256 * 1024 * 1024;
const WRITES_AT_ONCE = 16;

const logSchema = z.object({ entries: z.array(z.unknown()) });
const entrySchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  snapshot_url: z.string().regex(/\/web\/\d{14}/),
  timestamp: z.iso.datetime({ offset: true }).optional().catch(undefined),
  http_status: z.int().optional().catch(undefined),
});

async function readEntries(file: string): Promise<unknown[]> {
  let log: unknown;
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error('it is larger than 256 MB');
    log = JSON.parse(decodeText(await readFile(file), file));
  } catch (error) {
    if (error instanceof EncodingError) throw error;
    throw new UsageError(`${file} cannot be read as an archive log: ${messageOf(error)}`);
  }
  const parsed = logSchema.safeParse(log);
  if (!parsed.success) throw new UsageError(`${file} is not an archive log: it has no list called "entries".`);
  return parsed.data.entries;
}

/** `refused` counts the entries that name no snapshot, such as those with a `/save/` address. */
export async function importLog(context: Context, file: string): Promise<{ imported: number; refused: number }> {
  const archives = context.archives;
  const entries = await readEntries(file);
  const snapshots = entries.flatMap((written) => {
    const entry = entrySchema.safeParse(written).data;
    const { archive, time, original } = parseArchiveUrl(entry?.snapshot_url ?? '') ?? {};
    return entry && time && archive === 'Wayback Machine' ? [{ entry, time, original }] : [];
  });
  const keep = async ({ entry, time, original }: (typeof snapshots)[number]): Promise<void> => {
    const url = archivedForm(entry.url);
    await archives.remember(snapshotAt('wayback', original ?? url, time), url);
    const made = logEntry(url, entry.snapshot_url, time);
    const { timestamp = made.timestamp, http_status = made.http_status } = entry;
    await keepEntry(context.table, { ...made, timestamp, http_status });
  };
  await pMap(snapshots, keep, { concurrency: WRITES_AT_ONCE });
  return { imported: snapshots.length, refused: entries.length - snapshots.length };
}

/** Oldest first. */
export async function loggedPages({ table }: Context, only?: Set<string>): Promise<LogEntry[]> {
  const entries: LogEntry[] = [];
  for await (const entry of logEntries(table)) if (!only || only.has(entry.url)) entries.push(entry);
  return entries.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp));
}

export function logText(entries: unknown[]): string {
  return JSON.stringify({ entries }, undefined, 2);
}

/** A log that is there already keeps the entries that we lack, and a file that is no log is left alone. */
export async function writeLog(file: string, entries: LogEntry[]): Promise<void> {
  const identity = ({ url, snapshot_url }: LogEntry): string => `${archivedForm(String(url))} ${snapshot_url}`;
  const ours = new Set(entries.map(identity));
  const earlier = existsSync(file) && statSync(file).size > 0 ? await readEntries(file) : [];
  const draft = `${file}.${process.pid}.part`;
  try {
    await writeFile(
      draft,
      `${logText([...earlier.filter((entry) => !ours.has(identity(Object(entry)))), ...entries])}\n`,
    );
    await rename(draft, file);
  } catch (error) {
    throw new UsageError(`${file} cannot be written: ${messageOf(error)}`);
  }
}

/** A page's latest snapshot by a site run, in the shape of an entry of `archive_log.json`. */
export interface LogEntry {
  url: string;
  snapshot_url: string;
  timestamp: string;
  http_status: number;
}

export function logEntry(url: string, snapshot: string, time: number): LogEntry {
  return {
    url,
    snapshot_url: snapshot,
    timestamp: `${new Date(time).toISOString().slice(0, 19)}+00:00`,
    http_status: 200,
  };
}

/** Keeps the entry, unless the page has a later one. */
export async function keepEntry(table: Table, entry: LogEntry): Promise<void> {
  const known = (await table.get(Rows.siteLogEntry(entry.url)))?.data;
  if (known && Date.parse(known.timestamp) >= Date.parse(entry.timestamp)) return;
  await table.put({ ...Rows.siteLogEntry(entry.url), data: entry });
}

export async function* logEntries(table: Table): AsyncGenerator<LogEntry> {
  for await (const { data } of allRows<LogEntry>(table, Rows.siteLogEntry('').pk)) yield data;
}
