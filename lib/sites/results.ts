import { digest } from '../core/text.ts';
import { DAY } from '../core/time.ts';
import { allRows, sortable, withPrefix } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import type { SiteRun } from './runs.ts';

export type PageResult = { url: string; at: number } & (
  | { status: 'archived'; snapshot: string; capturedAt: number }
  | { status: 'failed' | 'skipped'; reason: string }
);

/** They are needed until the report is written, and a large site on a busy deployment takes most of a year. */
const KEEP = 400 * DAY;

/** `askedAt` keeps the order, and makes a repeated call write the same row. */
export async function saveResult(table: Table, run: SiteRun, askedAt: number, result: PageResult): Promise<void> {
  const sk = `${result.status}#${sortable(askedAt)}#${digest(result.url)}`;
  await table.put({ ...Rows.siteResult(run.id, sk), data: result, expiresAt: askedAt + KEEP });
}

export async function* resultsOf(table: Table, run: SiteRun, status: PageResult['status']): AsyncGenerator<PageResult> {
  for await (const { data } of allRows<PageResult>(table, Rows.siteResult(run.id, '').pk, withPrefix(`${status}#`)))
    yield data;
}

/** What there is to say about the source. */
export async function saveNotes(table: Table, run: SiteRun, notes: string[]): Promise<void> {
  if (notes.length > 0) await table.put({ ...Rows.siteNotes(run.id), data: notes, expiresAt: run.startedAt + KEEP });
}

export async function notesOf(table: Table, run: SiteRun): Promise<string[]> {
  return (await table.get(Rows.siteNotes(run.id)))?.data ?? [];
}
