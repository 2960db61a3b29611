import { Rows } from '../../storage/schema.ts';
import type { Table } from '../../storage/table.ts';

export interface FeedStatus {
  /** Changes up to this time have been read. */
  position: number;
  polledAt: number;
  /** How many new edits the last poll found. */
  changes: number;
  /** Why the last poll failed. */
  error?: string;
}

/** Nothing before the wiki's first poll. */
export async function feedStatus({ table }: { table: Table }, wikiId: string): Promise<FeedStatus | undefined> {
  const cursor = (await table.get(Rows.changesCursor(wikiId)))?.data;
  return (
    cursor && { position: cursor.position, polledAt: cursor.polledAt, changes: cursor.changes, error: cursor.error }
  );
}
