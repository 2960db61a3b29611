import { identityOf } from '../core/url.ts';
import { sortable } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Key } from '../storage/table.ts';
import { type ItemJob, itemIdOf } from './kinds.ts';

/** Where captures keep what does not belong in a job's row. */

/**
 * Files an item under its URL and, once it is over, in the list of finished ones. It also holds a changed
 * explanation, which a running worker would overwrite in the job's row.
 */
export interface Card {
  id: string;
  explanation?: string;
}

export function cardsOf(url: string): string {
  return Rows.itemByUrl(identityOf(url).resource, '').pk;
}

export function cardKey(job: Pick<ItemJob, 'id' | 'createdAt'>, url: string): Key<Card> {
  return Rows.itemByUrl(identityOf(url).resource, `${sortable(job.createdAt)}#${itemIdOf(job)}`);
}
