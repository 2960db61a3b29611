import bytes from 'bytes';
import { itemUrl } from '../archives/uploads/item.ts';
import type { Context } from '../context.ts';
import { RetryLater } from '../core/errors.ts';
import { shorten } from '../core/text.ts';
import { SECOND } from '../core/time.ts';
import type { ActiveJob } from '../jobs/job.ts';
import { type FileQuota, isPurged } from '../limits/file-quota.ts';
import { type Copy, locateCopy, readCopy, sizeOf, storeCopy } from './copies.ts';
import { DownloadError } from './download/errors.ts';
import { estimatedSize, factsSchema, isLive, type MediaFacts, videoSchema } from './download/info.ts';
import { requireRoom, sizesIn } from './download/workspace.ts';
import type { DownloadRequest } from './download/yt-dlp.ts';
import type { Downloader } from './downloader.ts';
import { takeMedia } from './intake.ts';
import type { MediaData, MediaResult } from './kinds.ts';
import { itemName } from './links/media-link.ts';
import { endAs, listAs, removeEntry } from './lists.ts';
import { afterStoring, holdsMedia, LARGE } from './mirroring.ts';

const PURGED = { list: 'passed-over', reason: 'The operator has purged it' } as const;

/** Takes one video or track into our store. */
export class Fetcher {
  private readonly quota: FileQuota;

  constructor(
    private readonly context: Context,
    private readonly downloader: Downloader,
  ) {
    this.quota = context.fileQuota;
  }

  async fetch(job: ActiveJob<MediaData>): Promise<MediaResult> {
    const { context } = this;
    const item = itemName(job.data);
    if (await isPurged(context.table, item)) return endAs(context, job.data, PURGED);
    const copy = await readCopy(context.blobs, item);
    if (copy) {
      await this.quota.commit(item);
      return this.preserved(job.data, copy);
    }
    if (await this.isOnArchive(item)) {
      const archive = itemUrl(context.config, item);
      return endAs(context, job.data, { list: 'already-held', reason: 'archive.org holds it', archive });
    }
    return this.downloader.visit(job, (visit) => this.fetchFromSite(job, visit));
  }

  /** A video may vanish while archive.org is down, so without an answer we fetch it. */
  private isOnArchive(item: string): Promise<boolean> {
    return holdsMedia(this.context, item).catch((error: unknown) => {
      if (error instanceof RetryLater) return false;
      throw error;
    });
  }

  private async fetchFromSite(job: ActiveJob<MediaData>, visit: DownloadRequest): Promise<MediaResult> {
    const { context } = this;
    const { maxSize, longOver } = context.config.media;
    const { data: video } = videoSchema.safeParse(await this.downloader.describe(visit));
    if (!video) throw new DownloadError('broken', 'Its description of the video cannot be read');
    const data = { ...job.data, title: video.title && shorten(video.title, 150) };
    if (data.kind !== 'clip' && video.id !== data.id) {
      const numbered = { ...data, id: video.id };
      await takeMedia(context, numbered, data, job.priority);
      await removeEntry(context.table, itemName(data));
      return { end: 'done', data: { ...data, sameAs: video.id }, note: `It goes on as ${itemName(numbered)}` };
    }
    if (isLive(video)) return endAs(context, data, { list: 'passed-over', reason: 'Live streams are not recorded' });
    if (video.format_id?.includes('preview')) throw new DownloadError('restricted', 'Only a preview is offered');
    const size = estimatedSize(video, data.kind);
    // Only a size that the site has stated rules a video out. Otherwise the cap acts during the download.
    if ((video.filesize ?? video.filesize_approx ?? 0) > maxSize && data.kind !== 'clip') {
      const reason = `At about ${bytes(size)}, it is larger than media.maxSize (${bytes(maxSize)})`;
      return endAs(context, data, { list: 'passed-over', reason });
    }
    if (job.step === 'fetch' && (size > LARGE || (video.duration ?? 0) * SECOND > longOver)) {
      return { next: 'fetch-long', data, note: 'Moved to the long-download queue' };
    }
    const copy = await this.download(job, visit, factsSchema.parse(video), Math.min(size, maxSize));
    return copy ? this.preserved(data, copy) : endAs(context, data, PURGED);
  }

  /** Gives nothing if the item was purged meanwhile. */
  private async download(
    job: ActiveJob<MediaData>,
    visit: DownloadRequest,
    facts: MediaFacts,
    size: number,
  ): Promise<Copy | undefined> {
    const { context, quota } = this;
    const { minFree } = context.config.media;
    const item = itemName(job.data);
    // The download and its copy in the store can share a disk.
    await requireRoom(visit.folder, minFree + 2 * size);
    if (!(await quota.reserve(item, size))) return undefined;
    let copy: Copy | undefined;
    try {
      const downloaded = await this.downloader.download(visit, facts.id, { isLong: job.step === 'fetch-long' });
      const sizes = await sizesIn(visit.folder);
      const whole = [downloaded.main, ...downloaded.extras].reduce((sum, name) => sum + (sizes.get(name) ?? 0), 0);
      await requireRoom(visit.folder, minFree + whole);
      if (await quota.reserve(item, whole)) copy = await storeCopy(context, job.data, facts, visit.folder, downloaded);
    } finally {
      if (!(await quota.commit(item))) copy = undefined;
    }
    if (copy) context.reporter.info(`Saved ${job.data.url} in ${locateCopy(context.blobs, item)}`, { job: job.id });
    return copy;
  }

  private async preserved(data: MediaData, copy: Copy): Promise<MediaResult> {
    const reason = `A copy (${bytes(sizeOf(copy))}) is in our store`;
    const title = copy.facts.title && shorten(copy.facts.title, 150);
    const listed = await listAs(this.context, { ...data, title }, { list: 'preserved', reason });
    return { ...listed, ...afterStoring(this.context, copy) };
  }
}
