import type { Context } from '../context.ts';
import { RetryLater } from '../core/errors.ts';
import { nextRetry, type RetryPolicy } from '../core/retry.ts';
import { DAY, HOUR, MINUTE } from '../core/time.ts';
import type { ActiveJob } from '../jobs/job.ts';
import { updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { DownloadError } from './download/errors.ts';
import { inWorkspace, workRoot } from './download/workspace.ts';
import type { Downloaded, DownloadRequest, YtDlp } from './download/yt-dlp.ts';
import { type MediaData, type MediaResult, type MediaStep, PARKED, platformService } from './kinds.ts';
import { isSingle, type MediaLink, PLATFORM_NAMES } from './links/media-link.ts';
import { endAs } from './lists.ts';
import { noteParking } from './upkeep.ts';

/** Control videos are ones that should work. They tell a site that is blocking us from a video that is gone. */

/** YouTube's first video, up since 2005. */
const LASTING: MediaLink[] = [
  { site: 'youtube', kind: 'video', id: 'jNQXAC9IVRw', url: 'https://www.youtube.com/watch?v=jNQXAC9IVRw' },
];
const REMEMBERED = 3;

/** Remembers a video that its site has just described. */
export async function noteControl(table: Table, { site, kind, id, url }: MediaLink): Promise<void> {
  if (!isSingle({ kind })) return;
  await updateRow(table, Rows.mediaControls(site), (known = []) =>
    known.some((link) => link.id === id)
      ? undefined
      : { data: [{ site, kind, id, url }, ...known].slice(0, REMEMBERED) },
  );
}

/** The likeliest to work first. */
export async function* controlsFor(table: Table, { site, id }: MediaLink): AsyncGenerator<MediaLink> {
  const isOther = (link: MediaLink): boolean => link.site === site && link.id !== id;
  yield* LASTING.filter(isOther);
  yield* (await table.get(Rows.mediaControls(site)))?.data.filter(isOther) ?? [];
}

/** With the waits between them, about three weeks. */
const TRANSIENT: RetryPolicy = { first: 5 * MINUTE, factor: 2, longest: DAY, retries: 27 };
const WHILE_BLOCKED: RetryPolicy = { first: 15 * MINUTE, factor: 2, longest: 6 * HOUR };

/** Requests to the video sites: within each one's rate limit, and with one answer to each kind of `DownloadError`. */
export class Downloader {
  private quietUntil = 0;

  constructor(
    private readonly context: Context,
    readonly ytDlp: YtDlp,
  ) {}

  async describe(visit: DownloadRequest, entries?: number): Promise<unknown> {
    const description = await this.ask(visit, entries).catch((error: unknown) => this.confirm(visit, error));
    await noteControl(this.context.table, visit.link);
    return description;
  }

  download(visit: DownloadRequest, name: string, options: { isLong: boolean }): Promise<Downloaded> {
    return this.ytDlp.download(visit, name, options).catch((error: unknown) => this.confirm(visit, error));
  }

  /** Runs a step's work in a folder of its own. A `DownloadError` that the work lets through decides what becomes of the job. */
  async visit(job: ActiveJob<MediaData>, work: (visit: DownloadRequest) => Promise<MediaResult>): Promise<MediaResult> {
    try {
      const result = await inWorkspace(this.context, (folder) => work({ link: job.data, folder, signal: job.signal }));
      await this.context.breakers.succeed(platformService(job.data.site));
      return result;
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      return this.answer(job, error);
    }
  }

  /** Waits for the site's next token, and asks it. Workers are not billed for sleep, so a short wait is spent here. */
  private async ask(visit: DownloadRequest, entries?: number): Promise<unknown> {
    const { throttle, config } = this.context;
    const interval = config.media.gap;
    await throttle.acquire({ name: platformService(visit.link.site), interval }, { maxWait: 4 * interval });
    return this.ytDlp.describe(visit, entries);
  }

  /** A refusal is the video's own only if a control video works after it. An earlier success may predate a block. */
  private async confirm(visit: DownloadRequest, refusal: unknown): Promise<never> {
    if (!(refusal instanceof DownloadError && refusal.mayBeBlock)) throw refusal;
    let isBlock = false;
    for await (const link of controlsFor(this.context.table, visit.link)) {
      const failure = await this.ask({ ...visit, link }).then(
        () => undefined,
        (error: unknown) => {
          if (error instanceof DownloadError && error.why !== 'blocked' && error.why !== 'broken') return error;
          throw error;
        },
      );
      if (!failure) throw refusal;
      // A control that has itself been removed shows nothing.
      isBlock ||= failure.mayBeBlock;
    }
    if (isBlock) throw new DownloadError('blocked', `${refusal.message}, and a control video fails too`);
    if (refusal.why !== 'gone') throw refusal;
    throw new DownloadError('unreachable', `${refusal.message}, and no control video shows that others work`);
  }

  private async answer(job: ActiveJob<MediaData>, { why, message }: DownloadError): Promise<MediaResult> {
    const { context } = this;
    const { breakers, clock, reporter } = context;
    const { data } = job;
    const next = job.step as MediaStep;
    const site = PLATFORM_NAMES[data.site];
    const { retries, at, isExhausted } = nextRetry(job.retries, 'transient', TRANSIENT, clock.now());
    const later = (note: string): MediaResult => {
      reporter.warn(`${data.url} waits. ${note}`, { job: job.id });
      return { next, at, retries, note };
    };
    switch (why) {
      case 'blocked': {
        const note = `${site} is blocking this host (${message})`;
        await breakers.fail(platformService(data.site), note, WHILE_BLOCKED);
        return later(note);
      }
      case 'unreachable': {
        const note = `${site} did not deliver it (${message})`;
        await breakers.failFor(platformService(data.site), job.id, note);
        if (!isExhausted || next === 'recheck') return later(note);
        return endAs(context, data, {
          list: 'failed',
          reason: `${note} in ${retries.transient} tries. It may well still exist`,
        });
      }
      case 'broken': {
        await noteParking(context, await this.ytDlp.version());
        const note = `Parked until yt-dlp is updated or fixed: ${message}`;
        // One site change parks every job for that site, and one alarm is enough.
        if (clock.now() < this.quietUntil) {
          reporter.warn(`${data.url}: ${note}`, { job: job.id });
        } else {
          this.quietUntil = clock.now() + HOUR;
          reporter.alarm('media-stuck', `${data.url}: ${note}. Run "citekeeper doctor".`);
        }
        return { block: PARKED, next, note };
      }
      case 'disk-full': {
        const note = `The disk that holds ${workRoot(context)} is too full for ${data.url}: ${message}. Free some space, or lower media.minFree.`;
        reporter.alarm('store-full', note);
        throw new RetryLater(note, clock.now() + 30 * MINUTE);
      }
      case 'slow':
        return { next: 'fetch-long', note: 'Slow, so moved to the long-download queue' };
      case 'gone':
        return endAs(context, data, {
          list: 'failed',
          event: 'gone',
          reason: `Unavailable: ${message}`,
        });
      case 'restricted':
        return endAs(context, data, { list: 'failed', reason: `Access restricted: ${message}` });
      case 'unknown':
        throw new Error(`yt-dlp failed: ${message}`);
      case 'live':
        return endAs(context, data, { list: 'passed-over', reason: `Live streams are not recorded: ${message}` });
      case 'too-large':
        return endAs(context, data, { list: 'passed-over', reason: message });
    }
  }
}
