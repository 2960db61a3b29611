import type { Context } from '../context.ts';
import type { NewEvent } from '../core/events.ts';
import { shorten } from '../core/text.ts';
import { DAY } from '../core/time.ts';
import type { StepResult } from '../jobs/job.ts';
import { sortable, updateRow } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import { type ItemData, type ItemJob, isUnderWay, itemIdOf } from './kinds.ts';
import { type Card, cardKey } from './rows.ts';
import { dripfeed } from './stashes.ts';

export type ItemStep = StepResult<ItemData, 'capture'>;

/** A requester whose bot has been away for longer is not told. */
const KEEP_NOTICE = 30 * DAY;

/** Counts the try that is under way as failed. The item ends if it was the last, or if another would be no use. */
export function failedTry(
  { config, clock }: Pick<Context, 'config' | 'clock'>,
  data: ItemData,
  cause: string,
  permanent = false,
): ItemData {
  const error = shorten(cause, 300);
  const failures = data.failures + 1;
  const attempts = data.attempts.map((attempt) => (isUnderWay(attempt) ? { ...attempt, error } : attempt));
  const failed = { ...data, attempts, failures };
  if (permanent) return { ...failed, ending: { at: clock.now(), error } };
  return failures < config.capture.tries ? failed : { ...failed, ending: { at: clock.now(), error, mayPass: true } };
}

/** The place in the queue is by nice + tries. */
export function anotherTry(data: ItemData, at: number): ItemStep {
  const note = `Try ${data.attempts.length} failed: ${data.attempts.at(-1)?.error}`;
  return { next: 'capture', at, data, priority: data.nice + data.failures, note };
}

function outcomeOf({ ending, attempts, adminLog }: ItemData): NewEvent {
  const last = attempts.at(-1);
  if (ending?.error === undefined) {
    return { name: 'captured', reason: `Captured by ${last?.pipeline}, with HTTP ${last?.status}` };
  }
  return { name: adminLog?.at(-1)?.action === 'abort' ? 'aborted' : 'failed', reason: ending.error };
}

/** Only an item that ran out of tries fails its job: `citekeeper retry` must not bring back a 404 or an abort. */
export function lastStep(data: ItemData): ItemStep {
  const end = data.ending?.mayPass ? 'failed' : 'done';
  return { end, data: { ...data, settled: true }, events: [outcomeOf(data)] };
}

/** Lists an item that is over, leaves word for its requester and frees its place in the dripfeed. Safe to repeat. */
export async function announceEnd(context: Context, job: Pick<ItemJob, 'id' | 'createdAt' | 'data'>): Promise<void> {
  const { table } = context;
  const { url, audience, stash, ending } = job.data;
  if (!ending) return;
  const id = itemIdOf(job);
  const place = `${sortable(ending.at)}#${id}`;
  await updateRow<Card>(table, cardKey(job, url), (card = { id }) => ({
    data: card,
    index: { pk: Index.finishedItems(), sk: place },
  }));
  if (audience)
    await table.put({ ...Rows.captureNotice(audience, place), data: id, expiresAt: ending.at + KEEP_NOTICE });
  if (stash) await dripfeed(context, stash, [id]);
}
