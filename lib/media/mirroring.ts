import { itemUrl } from '../archives/uploads/item.ts';
import { lookUpItem } from '../archives/uploads/look-up.ts';
import { advanceUpload } from '../archives/uploads/upload.ts';
import type { Context } from '../context.ts';
import { DAY, isoDay } from '../core/time.ts';
import { type ActiveJob, Priority } from '../jobs/job.ts';
import { type Copy, readCopy, sizeOf } from './copies.ts';
import { DownloadError } from './download/errors.ts';
import { MEDIA_FILE } from './download/yt-dlp.ts';
import type { Downloader } from './downloader.ts';
import type { MediaData, MediaResult, MediaStep } from './kinds.ts';
import { itemName } from './links/media-link.ts';
import { lastingLink } from './links/soundcloud.ts';
import type { ListStatus } from './lists.ts';
import { endAs, listAs } from './lists.ts';
import { itemOf } from './tubeup.ts';

/** Moving more than this counts as long work. */
export const LARGE: number = 500 * 1024 * 1024;

/** An upload cannot be taken back, so the original must be gone at two looks this far apart. */
const CONFIRM_AFTER = DAY;

const NO_COPY: MediaResult = { end: 'done', note: 'Our copy is no longer in the store' };

const uploadStep = (copy: Copy): MediaStep => (sizeOf(copy) > LARGE ? 'upload-long' : 'upload');

/** An item can exist without its video, as after a broken upload. */
export async function holdsMedia(context: Context, identifier: string): Promise<boolean> {
  return (await lookUpItem(context, identifier)).files.some(({ name }) => MEDIA_FILE.test(name));
}

function recheckLater({ clock, config }: Context): MediaResult {
  return { next: 'recheck', at: clock.now() + config.media.recheck, priority: Priority.background };
}

/** What `media.upload` wants next for a copy whose original is there. */
export function afterStoring(context: Context, copy: Copy): MediaResult {
  const { upload } = context.config.media;
  if (upload === 'never') return { end: 'done' };
  return upload === 'always' ? { next: uploadStep(copy) } : recheckLater(context);
}

export async function recheck(
  context: Context,
  downloader: Downloader,
  job: ActiveJob<MediaData>,
): Promise<MediaResult> {
  const { clock, config, blobs } = context;
  const copy = await readCopy(blobs, itemName(job.data));
  if (!copy) return NO_COPY;
  if (config.media.upload !== 'when-gone') return afterStoring(context, copy);
  return downloader.visit(job, async (visit) => {
    const { data } = job;
    const gone = await downloader.describe({ ...visit, link: lastingLink(data) }).then(
      () => undefined,
      (error: unknown) => {
        if (error instanceof DownloadError && error.why === 'gone') return error.message;
        if (error instanceof DownloadError && (error.why === 'restricted' || error.why === 'live')) return undefined;
        throw error;
      },
    );
    // The site has answered, so earlier failures to reach it no longer count.
    const retries = {};
    if (gone === undefined)
      return {
        ...recheckLater(context),
        retries,
        data: { ...data, goneSince: undefined },
        note: 'The original is still there',
      };
    const { goneSince = clock.now() } = data;
    if (clock.now() - goneSince < CONFIRM_AFTER) {
      return {
        next: 'recheck',
        at: goneSince + CONFIRM_AFTER,
        data: { ...data, goneSince },
        retries,
        note: `It seems gone: ${gone}`,
      };
    }
    const reason = `The original has been gone since ${isoDay(goneSince)} (${gone}). Our copy waits to be uploaded`;
    const listed = await listAs(context, data, { list: 'preserved', event: 'vanished', reason });
    return { ...listed, next: uploadStep(copy), priority: Priority.dead };
  });
}

export async function upload(context: Context, job: ActiveJob<MediaData>): Promise<MediaResult> {
  const { data } = job;
  const item = itemName(data);
  const copy = await readCopy(context.blobs, item);
  if (!copy) return NO_COPY;
  const choice = context.config.media.upload;
  // The operator may have thought again while the job waited.
  if (choice === 'never' || (choice === 'when-gone' && !data.goneSince && !data.upload))
    return afterStoring(context, copy);
  const settle = (event: ListStatus['event'], reason: string, archive?: string): Promise<MediaResult> =>
    endAs(
      context,
      { ...data, upload: undefined, uploadEnd: archive ? 'held' : 'refused' },
      { list: 'preserved', event, reason, archive },
    );
  if (!data.upload && (await holdsMedia(context, item))) {
    return settle(
      'already-held',
      'A copy is in our store, and archive.org holds one too',
      itemUrl(context.config, item),
    );
  }
  const result = await advanceUpload(context, itemOf(data, copy), {
    progress: data.upload,
    retries: job.retries,
    save: (progress) => job.save({ ...data, upload: progress }),
    signal: job.signal,
  });
  if (result.state === 'pending') {
    const { at, progress, retries, note } = result;
    return { next: 'verify', at, data: { ...data, upload: progress }, retries, note };
  }
  if (result.state === 'refused') return settle('not-uploaded', `A copy is in our store only. ${result.reason}`);
  return settle('uploaded', 'A copy is in our store, and on archive.org with the same checksums', result.url);
}
