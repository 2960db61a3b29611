import { itemJobId, stashBlock } from '../../capture/kinds.ts';
import type { StashRow } from '../../capture/stashes.ts';
import type { SiteRun } from '../../sites/runs.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { NewRow } from '../../storage/table.ts';
import type { MigrationStore } from '../migrate.ts';

/** Stashes and site runs each kept their own count of the jobs that they had in the queue. */

export interface OldStash extends StashRow {
  /** The ids of the items that had a place. */
  fed?: string[];
}

export interface OldSiteRun extends Omit<SiteRun, 'inFlight'> {
  hand?: SiteRun['inFlight'];
}

/** Its items keep their places, now in its admission window. */
export async function convertStash(
  { table, clock }: MigrationStore,
  row: NewRow<OldStash>,
): Promise<NewRow<StashRow> | 'stays'> {
  const { fed, ...data } = row.data;
  if (!fed) return 'stays';
  const places = Object.fromEntries(fed.map((id) => [itemJobId(id), null]));
  if (fed.length > 0) {
    await updateRow(table, Rows.semaphore(stashBlock(row.sk)), (window) => ({
      data: { holders: { ...window?.holders, ...places }, writtenAt: clock.now() },
    }));
  }
  return { ...row, data };
}

/** Its admission window needs nothing, since the feeder fills that from the pages in flight. */
export function convertSiteRun({
  pk,
  sk,
  index,
  data: { hand, ...run },
}: NewRow<OldSiteRun>): NewRow<SiteRun> | 'stays' {
  return hand ? { pk, sk, index, data: { ...run, inFlight: hand } } : 'stays';
}
