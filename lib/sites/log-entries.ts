import { allRows } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';

/** A page's latest capture by a site run, in the shape of an entry of `archive_log.json`. */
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
