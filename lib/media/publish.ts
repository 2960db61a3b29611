import type { Context } from '../context.ts';
import { digest } from '../core/text.ts';
import { Rows } from '../storage/schema.ts';
import { entryJson, entryLine, LISTS, mediaList } from './lists.ts';

const PUBLISHED_FOLDER = 'reports/media/';
const PUBLISHED_ENTRIES = 1000;

/** Writes the newest entries of each list to the store, if any list has changed. */
export async function publishLists({ table, blobs }: Context): Promise<void> {
  // Every change puts an entry at the head of a list.
  const heads = await Promise.all(LISTS.map(async (list) => (await mediaList(table, list, { limit: 1 })).entries));
  const state = digest(JSON.stringify(heads));
  if (heads.flat().length === 0 || (await table.get(Rows.mediaPublished()))?.data === state) return;
  for (const list of LISTS) {
    const { entries } = await mediaList(table, list, { limit: PUBLISHED_ENTRIES });
    const text = (format: typeof entryLine): string => entries.map((entry) => `${format(entry)}\n`).join('');
    await blobs.put(`${PUBLISHED_FOLDER}${list}.txt`, text(entryLine), 'text/plain; charset=utf-8');
    await blobs.put(`${PUBLISHED_FOLDER}${list}.jsonl`, text(entryJson), 'application/x-ndjson');
  }
  await table.put({ ...Rows.mediaPublished(), data: state });
}
