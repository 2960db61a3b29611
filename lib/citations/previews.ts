import { shorten } from '../core/text.ts';
import { DAY } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { rowsOf, sortable } from '../storage/rows.ts';
import type { Key, Table } from '../storage/table.ts';
import { wikiOf } from '../wiki/wiki.ts';
import { diffOf, draftEdit, type ShownEdit } from './drafts.ts';
import { type PageRef, pageIdentity } from './kinds.ts';
import { plannedLinks } from './looks.ts';
import { OpenPage, type PageReader } from './page-reading.ts';
import { describeChanges } from './summary.ts';

export interface PendingEdit extends ShownEdit {
  at: number;
}

const KEEP = 30 * DAY;
const MAX_STORED_DIFF = 60_000;
const MAX_STORED_NOTES = 30;

const keyOf = (page: PageRef): Key => ({ pk: `preview#${pageIdentity(page)}`, sk: '-' });

/** The edit that a page's unfinished links would make, provisional ones included. */
export async function previewEdit(context: Context, reader: PageReader, ref: PageRef): Promise<ShownEdit | undefined> {
  const links = await plannedLinks(context, ref);
  if (links.length === 0) return undefined;
  const wiki = wikiOf(context, ref.wiki);
  const open = await reader.open(wiki, await wiki.pageById(ref.pageId));
  if (!(open instanceof OpenPage)) return undefined;
  const { text, changes } = await draftEdit(open, links);
  if (changes.length === 0) return undefined;
  const changed = new Set(changes.map(({ url }) => url));
  return {
    wiki: wiki.id,
    page: open.page.title,
    summary: describeChanges(changes),
    diff: diffOf(open.page.title, open.page.text, text),
    provisional: links.flatMap(({ url, provisional, snapshot }) => {
      const reason = provisional ?? (snapshot && 'waiting for the archive');
      return reason && changed.has(url) ? [{ url, reason }] : [];
    }),
  };
}

/** Keeps a page's newest preview for the viewer. Says whether it differs from the one before. */
export async function keepPreview({ table, clock }: Context, page: PageRef, edit: ShownEdit): Promise<boolean> {
  const at = clock.now();
  const key = keyOf(page);
  const provisional = edit.provisional.slice(0, MAX_STORED_NOTES);
  const data: PendingEdit = { ...edit, at, provisional, diff: shorten(edit.diff, MAX_STORED_DIFF) };
  const earlier = (await table.get<PendingEdit>(key))?.data;
  if (earlier && JSON.stringify({ ...earlier, at }) === JSON.stringify(data)) return false;
  const index = { pk: `previews#${page.wiki}`, sk: `${sortable(at)}#${page.pageId}` };
  await table.put({ ...key, data, index, expiresAt: at + KEEP });
  return true;
}

export async function dropPreview(table: Table, page: PageRef): Promise<void> {
  // Most pages have none, and a read costs less than a delete.
  if (await table.get(keyOf(page))) await table.delete(keyOf(page));
}

/** Newest first. */
export async function pendingEdits(table: Table, wiki: string, limit: number): Promise<PendingEdit[]> {
  const entries = await table.queryIndex(`previews#${wiki}`, { limit, descending: true });
  return (await rowsOf<PendingEdit>(table, entries)).map((row) => row.data);
}
