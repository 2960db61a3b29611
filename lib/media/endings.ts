import type { Context } from '../context.ts';
import type { NewEvent, Outcome } from '../core/events.ts';
import type { Retries } from '../core/retry.ts';
import type { ListName, MediaData, MediaResult } from './kinds.ts';
import { itemName } from './links/media-link.ts';
import { putEntry } from './lists.ts';

type MediaEvent = Outcome extends infer Name ? (Name extends `media-${infer Rest}` ? Rest : never) : never;

export interface Standing {
  list: ListName;
  reason: string;
  archive?: string;
  /** The outcome's name, where it is not the list's. */
  event?: MediaEvent;
}

/** Puts the item on a list, and gives what its job keeps of that. */
export async function listAs(
  { table, clock }: Context,
  data: MediaData,
  { list, reason, archive, event = list }: Standing,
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

export async function endAs(context: Context, data: MediaData, standing: Standing): Promise<MediaResult> {
  return { ...(await listAs(context, data, standing)), end: 'done' };
}
