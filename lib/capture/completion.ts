import type { Config } from '../config/schema.ts';
import type { Context } from '../context.ts';
import type { NewEvent } from '../core/events.ts';
import { nextRetry, type RetryPolicy } from '../core/retry.ts';
import { shorten } from '../core/text.ts';
import { DAY } from '../core/time.ts';
import type { StepResult } from '../jobs/job.ts';
import { sortable, updateRow } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import { type UrlIndexRow, urlIndexKey } from './item.ts';
import { FAILED_TRY, failuresOf, type ItemData, type ItemJob, isUnderWay, itemIdOf } from './kinds.ts';
import { dripfeed } from './stashes.ts';

export type ItemStep = StepResult<ItemData, 'capture'>;

/** A requester whose bot has been away for longer is not told. */
const KEEP_NOTICE = 30 * DAY;

/** An item after a try, with the counts that its job must keep. */
export type AfterTry = Pick<ItemJob, 'data' | 'retries'>;

export function retryPolicy({ capture }: Config): RetryPolicy {
  return { first: capture.retryAfter, factor: 4, retries: capture.tries - 1 };
}

/** Counts the try that is under way as failed. The item ends if it was the last, or if another would be no use. */
export function failedTry(
  { config, clock }: Pick<Context, 'config' | 'clock'>,
  before: AfterTry,
  cause: string,
  permanent = false,
): AfterTry {
  const [error, now] = [shorten(cause, 300), clock.now()];
  const { retries, isExhausted } = nextRetry(before.retries, FAILED_TRY, retryPolicy(config), now);
  const attempts = before.data.attempts.map((attempt) => (isUnderWay(attempt) ? { ...attempt, error } : attempt));
  const data = { ...before.data, attempts };
  if (permanent) return { retries, data: { ...data, ending: { at: now, error } } };
  return { retries, data: isExhausted ? { ...data, ending: { at: now, error, mayPass: true } } : data };
}

/** The place in the queue is by nice + tries. */
export function anotherTry({ data, retries }: AfterTry, at: number): ItemStep {
  const note = `Try ${data.attempts.length} failed: ${data.attempts.at(-1)?.error}`;
  return { next: 'capture', at, data, retries, priority: data.nice + failuresOf({ retries }), note };
}

function eventOf({ ending, attempts, adminLog }: ItemData): NewEvent {
  const last = attempts.at(-1);
  if (ending?.error === undefined) {
    return { name: 'captured', reason: `Captured by ${last?.pipeline}, with HTTP ${last?.status}` };
  }
  return { name: adminLog?.at(-1)?.action === 'abort' ? 'aborted' : 'failed', reason: ending.error };
}

/** Only an item that ran out of tries fails its job: `citekeeper retry` must not bring back a 404 or an abort. */
export function lastStep({ data, retries }: AfterTry): ItemStep {
  const end = data.ending?.mayPass ? 'failed' : 'done';
  return { end, data: { ...data, settled: true }, retries, events: [eventOf(data)] };
}

/** Lists an item that is over, leaves word for its requester and frees its place in the dripfeed. Safe to repeat. */
export async function completeItem(context: Context, job: Pick<ItemJob, 'id' | 'createdAt' | 'data'>): Promise<void> {
  const { table } = context;
  const { url, audience, stash, ending } = job.data;
  if (!ending) return;
  const id = itemIdOf(job);
  const place = `${sortable(ending.at)}#${id}`;
  await updateRow<UrlIndexRow>(table, urlIndexKey(job, url), (indexRow = { id }) => ({
    data: indexRow,
    index: { pk: Index.finishedItems(), sk: place },
  }));
  if (audience)
    await table.put({ ...Rows.captureNotice(audience, place), data: id, expiresAt: ending.at + KEEP_NOTICE });
  if (stash) await dripfeed(context, stash, [job.id]);
}
