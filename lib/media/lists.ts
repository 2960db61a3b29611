import type { Context } from '../context.ts';
import type { NewEvent, Outcome } from '../core/events.ts';
import type { Retries } from '../core/retry.ts';
import { oneLine, shorten } from '../core/text.ts';
import { readableTime } from '../core/time.ts';
import { isPurged } from '../limits/file-quota.ts';
import { rowsOf, sortable } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import type { ListName, MediaData, MediaOrigin, MediaResult } from './kinds.ts';
import { itemName, type MediaLink } from './links/media-link.ts';

export { LISTS, type ListName } from './kinds.ts';

/** An item is on one list at a time. */
export interface MediaEntry extends MediaLink, MediaOrigin {
  /** Its files, if any, are in the store under `media/<item>/`. */
  item: string;
  list: ListName;
  reason: string;
  at: number;
  title?: string;
  /** Its page on archive.org. */
  archive?: string;
}

export interface MediaPage {
  entries: MediaEntry[];
  /** Pass it as `from` to go on. */
  next?: string;
}

export const LIST_TITLES: Record<ListName, string> = {
  preserved: 'Preserved',
  'already-held': 'Already held',
  'passed-over': 'Passed over',
  failed: 'Failed',
};

/** With `unlessListed`, an item that has an entry keeps it. */
export async function putEntry(table: Table, entry: MediaEntry, { unlessListed = false } = {}): Promise<void> {
  const index = { pk: Index.mediaList(entry.list), sk: `${sortable(entry.at)}#${entry.item}` };
  const data = { ...entry, reason: shorten(entry.reason, 400) };
  await table.put({ ...Rows.mediaEntry(entry.item), index, data }, unlessListed ? null : undefined);
}

export async function removeEntry(table: Table, item: string): Promise<void> {
  await table.delete(Rows.mediaEntry(item));
}

async function asItStands(table: Table, entry: MediaEntry): Promise<MediaEntry> {
  const isGone = entry.list === 'preserved' && (await isPurged(table, entry.item));
  return isGone ? { ...entry, reason: 'The operator has since purged our copy' } : entry;
}

export async function mediaEntry(table: Table, item: string): Promise<MediaEntry | undefined> {
  const row = await table.get(Rows.mediaEntry(item));
  return row && asItStands(table, row.data);
}

/** Newest first. A page costs the same however long the list is. */
export async function mediaList(
  table: Table,
  list: ListName,
  { from, limit = 100 }: { from?: string; limit?: number } = {},
): Promise<MediaPage> {
  const places = await table.queryIndex(Index.mediaList(list), { to: from, descending: true, limit: limit + 1 });
  const rows = await rowsOf<MediaEntry>(table, places.slice(0, limit));
  const entries = await Promise.all(rows.map(({ data }) => asItStands(table, data)));
  return { entries, next: places[limit]?.index.sk };
}

export function entryLine({ at, url, title, reason, wiki, page, archive }: MediaEntry): string {
  const origin = page ? ` [${wiki}: ${page}]` : '';
  return oneLine(
    `${readableTime(at)}  ${url}${title ? ` "${title}"` : ''}${origin}: ${reason}${archive ? ` ${archive}` : ''}`,
  );
}

export function entryJson(entry: MediaEntry): string {
  return JSON.stringify({ ...entry, at: new Date(entry.at).toISOString() });
}

type MediaEvent = Outcome extends infer Name ? (Name extends `media-${infer Rest}` ? Rest : never) : never;

export interface ListStatus {
  list: ListName;
  reason: string;
  archive?: string;
  /** The event's name, where it is not the list's. */
  event?: MediaEvent;
}

/** Puts the item on a list, and gives what its job keeps of that. */
export async function listAs(
  { table, clock }: Context,
  data: MediaData,
  { list, reason, archive, event = list }: ListStatus,
): Promise<{ data: MediaData; events: NewEvent[]; retries: Retries }> {
  const { site, kind, id, url, wiki, page, title } = data;
  const item = itemName(data);
  await putEntry(table, { site, kind, id, url, wiki, page, title, item, list, reason, archive, at: clock.now() });
  return {
    data: { ...data, listed: list },
    retries: {},
    events: [{ name: `media-${event}`, reason, details: { item, archive } }],
  };
}

export async function endAs(context: Context, data: MediaData, status: ListStatus): Promise<MediaResult> {
  return { ...(await listAs(context, data, status)), end: 'done' };
}
