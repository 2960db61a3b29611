import { type ArchiveItem, itemFile } from '../archives/uploads/item.ts';
import { advanceUpload } from '../archives/uploads/upload.ts';
import type { Context } from '../context.ts';
import type { NewEvent } from '../core/events.ts';
import { isoDay } from '../core/time.ts';
import { VERSION } from '../core/version.ts';
import type { ActiveJob, StepResult } from '../jobs/job.ts';
import { isPurged } from '../limits/file-quota.ts';
import { type CaptureItem, readItem } from './item.ts';
import type { UploadData } from './kinds.ts';
import { filesOf } from './results.ts';

async function describe({ blobs, config }: Context, item: CaptureItem): Promise<ArchiveItem> {
  const { warc, wacz, screenshot } = filesOf(item);
  const files = [warc, wacz, screenshot].filter((file) => file !== undefined);
  const date = isoDay(item.finishedAt ?? item.queuedAt);
  return {
    identifier: `citekeeper-capture-${date.replaceAll('-', '')}-${item.id}`,
    // No description: archive.org renders it as HTML, and all that we could put there is untrusted text.
    metadata: {
      mediatype: 'data',
      collection: config.uploads.collection ?? 'opensource_media',
      title: `Web capture of ${new URL(item.url).host} on ${date}`,
      originalurl: new URL(item.url).href,
      date,
      subject: ['warc', 'web capture'],
      scanner: `Citekeeper ${VERSION}`,
    },
    files: await Promise.all(files.map(({ key, name }) => itemFile(blobs, key, name))),
  };
}

/** Takes a finished capture one stage towards being an item on archive.org. */
export async function uploadStep(
  context: Context,
  job: ActiveJob<UploadData>,
): Promise<StepResult<UploadData, 'upload'>> {
  const { table, config } = context;
  const { data, signal } = job;
  const item = await readItem(table, data.item);
  if (!item || (await isPurged(table, item.id))) return { end: 'done', note: 'The capture has been purged' };
  if (!config.capture.upload) return { end: 'done', note: 'capture.upload has been turned off' };
  const result = await advanceUpload(context, await describe(context, item), {
    progress: data.progress,
    retries: job.retries,
    save: (progress) => job.save({ ...data, progress }),
    signal,
  });
  if (result.state === 'pending') {
    const { at, progress, retries, note } = result;
    return { next: 'upload', at, data: { ...data, progress }, retries, note };
  }
  if (result.state === 'refused') return { end: 'failed', events: [{ name: 'upload-refused', reason: result.reason }] };
  const events: NewEvent[] = [{ name: 'uploaded', reason: `The capture is at ${result.url}` }];
  return { end: 'done', data: { ...data, progress: undefined, uploaded: result.url }, events };
}
