import { messageOf, RetryLater } from '../../core/errors.ts';
import { nextRetry, type Retries, type RetryPolicy } from '../../core/retry.ts';
import { DAY, HOUR, MINUTE } from '../../core/time.ts';
import type { Finding } from '../../jobs/feature.ts';
import type { WebContext } from '../../web/context.ts';
import { type ArchiveItem, type ItemFile, isIdentifier, itemUrl, UPLOADS, uploadLimit } from './item.ts';
import { lookUpItem, type RemoteItem } from './look-up.ts';
import { GET_UPLOAD_KEYS, ItemStorage, type UploadFailure, type UploadRefusal, uploadKeys } from './s3.ts';

/** Kept with the job, so that another worker can finish a half-made item. */
export interface UploadProgress {
  /** Files that the Archive has staged. It lists them only some time later. */
  sent: string[];
  sentAt: number;
}

export type UploadResult =
  | { state: 'verified'; url: string }
  /** Store `progress` and `retries`, and call again at this time. */
  | { state: 'pending'; at: number; progress: UploadProgress; retries?: Retries; note: string }
  | { state: 'refused'; refusal: UploadRefusal | 'corrupt'; reason: string };

export interface UploadRun {
  /** What the last call saved, if there was one. */
  progress?: UploadProgress;
  /** The job's. */
  retries?: Retries;
  save(progress: UploadProgress): Promise<void>;
  signal?: AbortSignal;
}

/** Files count as lost only after a long wait, so they are sent again at once. */
const RESENDS: RetryPolicy = { delays: [0, 0] };
const NOTHING_SENT: UploadProgress = { sent: [], sentAt: 0 };
const pausesFrom = (first: number): RetryPolicy => ({ first, factor: 2, longest: HOUR });
/** How long a staged file may stay out of an idle item before it is taken for lost. */
const LOST_AFTER = DAY;
/** After this long, even an item with queued tasks is not going to get the file. */
const STUCK_AFTER = 14 * DAY;

const REASONS: Record<UploadRefusal | 'corrupt', string> = {
  spam: "archive.org's spam filter refused the item. Only its staff can clear that: write to info@archive.org",
  dark: 'archive.org has taken this item down, so it must not be uploaded again',
  taken: "archive.org denies this account the item: it is another account's, or the collection is closed to us",
  invalid: 'archive.org does not accept the item',
  corrupt: "The files did not reach archive.org with our store's checksums",
};

function refused(refusal: UploadRefusal | 'corrupt', detail?: string): UploadResult {
  return { state: 'refused', refusal, reason: REASONS[refusal] + (detail ? ` (${detail})` : '') };
}

/**
 * Takes an item one stage towards being on archive.org with the right checksums. Safe to repeat after a crash.
 * Throws `RetryLater` while the daily quota is used up, the keys are missing or refused, or the Archive is unavailable.
 */
export async function advanceUpload(context: WebContext, item: ArchiveItem, run: UploadRun): Promise<UploadResult> {
  const { clock, config, throttle, breakers } = context;
  if (!isIdentifier(item.identifier)) return refused('invalid', `"${item.identifier}" cannot name an item`);
  const remote = await lookUpItem(context, item.identifier);
  if (remote.state === 'dark') return refused('dark');
  const lacking = item.files.filter(
    (file) => !remote.files.some(({ name, md5 }) => name === file.name && md5 === file.md5),
  );
  if (lacking.length === 0) return { state: 'verified', url: itemUrl(config, item.identifier) };

  let progress = run.progress ?? NOTHING_SENT;
  if (areLost(lacking, progress, remote, clock.now())) {
    const { retries, at, isExhausted } = nextRetry(run.retries, 'lost', RESENDS, clock.now());
    if (isExhausted) return refused('corrupt');
    return {
      state: 'pending',
      at,
      progress: NOTHING_SENT,
      retries,
      note: 'The files did not arrive, and are sent again',
    };
  }
  const unsent = lacking.filter(({ name }) => !progress.sent.includes(name));
  if (unsent.length > 0) {
    const storage = await openStorage(context, item);
    // An item counts against the cap once, however many runs it takes.
    if (!run.progress) await throttle.acquire(uploadLimit(config));
    await run.save(progress);
    for (const file of unsent) {
      const failure = await storage.put(item, file, run.signal);
      if (failure) return answer(context, item, failure);
      progress = { ...progress, sent: [...progress.sent, file.name], sentAt: clock.now() };
      await run.save(progress);
    }
    await breakers.succeed(UPLOADS);
  }
  const wait = Math.max(config.uploads.verifyAfter, Math.min(6 * HOUR, clock.now() - progress.sentAt));
  return { state: 'pending', at: clock.now() + wait, progress, note: 'Sent to archive.org, which has yet to list it' };
}

function areLost(lacking: ItemFile[], { sent, sentAt }: UploadProgress, { busy }: RemoteItem, now: number): boolean {
  return lacking.every(({ name }) => sent.includes(name)) && now - sentAt > (busy ? STUCK_AFTER : LOST_AFTER);
}

async function openStorage(context: WebContext, item: ArchiveItem): Promise<ItemStorage> {
  const { breakers, clock, reporter } = context;
  await breakers.check(UPLOADS);
  const keys = await uploadKeys(context);
  if (!keys) {
    const message = `Uploads to archive.org wait for keys. ${GET_UPLOAD_KEYS}`;
    reporter.alarm('keys-refused', message);
    throw new RetryLater(message, clock.now() + HOUR, UPLOADS);
  }
  const storage = new ItemStorage(context, keys);
  if (await storage.isOverloaded(item.identifier)) throw await slowDown(context, 'its queue is full');
  return storage;
}

function slowDown({ breakers, config }: WebContext, detail: string): Promise<RetryLater> {
  return breakers.fail(
    UPLOADS,
    `archive.org takes no uploads for now: ${detail}`,
    pausesFrom(config.uploads.slowDownWait),
  );
}

async function answer(context: WebContext, item: ArchiveItem, { cause, detail }: UploadFailure): Promise<UploadResult> {
  const { breakers, clock, reporter } = context;
  if (cause === 'busy') throw await slowDown(context, detail);
  if (cause === 'keys') {
    const message = `archive.org refuses the upload keys. ${GET_UPLOAD_KEYS}`;
    reporter.alarm('keys-refused', message);
    throw await breakers.fail(UPLOADS, message, pausesFrom(15 * MINUTE));
  }
  // These two spend one of the job's tries, because one file could cause them for ever.
  if (cause === 'corrupt') throw new Error(`${REASONS.corrupt} (${detail})`);
  if (cause === 'fault') {
    const message = `The upload to archive.org failed: ${detail}`;
    await breakers.failFor(UPLOADS, item.identifier, message);
    throw new Error(message);
  }
  if (cause === 'spam') {
    // Going on at once is how accounts get locked.
    await breakers.pause(UPLOADS, clock.now() + DAY, "Paused after a refusal by archive.org's spam filter");
    reporter.alarm('job-failed', `${item.identifier}: ${REASONS.spam}. Uploads paused for 24 hours.`);
  }
  return refused(cause, cause === 'spam' || cause === 'dark' ? undefined : detail);
}

const ANY_ITEM = 'citekeeper-doctor';

/** For `doctor`, where something is set to be uploaded. Only an upload would show whether the keys are accepted. */
export async function probeUploads(context: WebContext): Promise<Finding[]> {
  const subject = 'Uploads to archive.org';
  const { url, perDay } = context.config.uploads;
  try {
    const keys = await uploadKeys(context);
    if (!keys) return [{ subject, level: 'failure', message: `There are no keys. ${GET_UPLOAD_KEYS}` }];
    await lookUpItem(context, ANY_ITEM);
    if (keys === (await context.secrets.get('CITEKEEPER_WAYBACK_KEYS'))) {
      const message =
        'They use the Wayback keys, so a lock for uploading would stop snapshots too. Use a second account';
      return [{ subject, level: 'warning', message }];
    }
    return [{ subject, level: 'ok', message: `${url} answers, and keys are set. The cap is ${perDay} items a day` }];
  } catch (error) {
    return [{ subject, level: 'failure', message: messageOf(error) }];
  }
}
