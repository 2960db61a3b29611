import type { Context } from '../context.ts';
import { RetryLater } from '../core/errors.ts';
import type { RetryPolicy } from '../core/retry.ts';
import { nextRetry } from '../core/retry.ts';
import { DAY, HOUR, MINUTE } from '../core/time.ts';
import type { ActiveJob } from '../jobs/job.ts';
import { controlsFor, noteControl } from './controls.ts';
import { DownloadTrouble } from './download/trouble.ts';
import { inWorkspace, workRoot } from './download/workspace.ts';
import type { Downloaded, Visit, YtDlp } from './download/yt-dlp.ts';
import { endAs } from './endings.ts';
import { type MediaData, type MediaResult, type MediaStep, PARKED, siteService } from './kinds.ts';
import { SITE_NAMES } from './links/media-link.ts';
import { noteParking } from './upkeep.ts';

/** With the waits between them, about three weeks. */
const TRANSIENT: RetryPolicy = { first: 5 * MINUTE, factor: 2, longest: DAY, retries: 27 };
const WHILE_BLOCKED: RetryPolicy = { first: 15 * MINUTE, factor: 2, longest: 6 * HOUR };

/** Visits to the sites: at each one's pace, and with one answer to each kind of trouble. */
export class Sites {
  private quietUntil = 0;

  constructor(
    private readonly context: Context,
    readonly ytDlp: YtDlp,
  ) {}

  async describe(visit: Visit, entries?: number): Promise<unknown> {
    const description = await this.ask(visit, entries).catch((error: unknown) => this.confirm(visit, error));
    await noteControl(this.context.table, visit.link);
    return description;
  }

  download(visit: Visit, name: string, options: { isLong: boolean }): Promise<Downloaded> {
    return this.ytDlp.download(visit, name, options).catch((error: unknown) => this.confirm(visit, error));
  }

  /** Runs a step's work in a folder of its own. Trouble that the work lets through decides what becomes of the job. */
  async visit(job: ActiveJob<MediaData>, work: (visit: Visit) => Promise<MediaResult>): Promise<MediaResult> {
    try {
      const result = await inWorkspace(this.context, (folder) => work({ link: job.data, folder, signal: job.signal }));
      await this.context.breakers.succeed(siteService(job.data.site));
      return result;
    } catch (error) {
      if (!(error instanceof DownloadTrouble)) throw error;
      return this.answer(job, error);
    }
  }

  /** Waits for the site's turn, and asks it. Workers are not billed for sleep, so a few turns' wait is spent here. */
  private async ask(visit: Visit, entries?: number): Promise<unknown> {
    const { throttle, config } = this.context;
    const { gap } = config.media;
    await throttle.acquire({ name: siteService(visit.link.site), interval: gap }, { maxWait: 4 * gap });
    return this.ytDlp.describe(visit, entries);
  }

  /** A refusal is the video's own only if a control video works after it. An earlier success may predate a block. */
  private async confirm(visit: Visit, refusal: unknown): Promise<never> {
    if (!(refusal instanceof DownloadTrouble && refusal.mayBeBlock)) throw refusal;
    let isBlock = false;
    for await (const link of controlsFor(this.context.table, visit.link)) {
      const trouble = await this.ask({ ...visit, link }).then(
        () => undefined,
        (error: unknown) => {
          if (error instanceof DownloadTrouble && error.why !== 'blocked' && error.why !== 'broken') return error;
          throw error;
        },
      );
      if (!trouble) throw refusal;
      // A control that has itself been removed shows nothing.
      isBlock ||= trouble.mayBeBlock;
    }
    if (isBlock) throw new DownloadTrouble('blocked', `${refusal.message}, and a control video fails too`);
    if (refusal.why !== 'gone') throw refusal;
    throw new DownloadTrouble('unreachable', `${refusal.message}, and no control video shows that others work`);
  }

  private async answer(job: ActiveJob<MediaData>, { why, message }: DownloadTrouble): Promise<MediaResult> {
    const { context } = this;
    const { breakers, clock, reporter } = context;
    const { data } = job;
    const next = job.step as MediaStep;
    const site = SITE_NAMES[data.site];
    const { retries, at, isExhausted } = nextRetry(job.retries, 'transient', TRANSIENT, clock.now());
    const later = (note: string): MediaResult => {
      reporter.warn(`${data.url} waits. ${note}`, { job: job.id });
      return { next, at, retries, note };
    };
    switch (why) {
      case 'blocked': {
        const note = `${site} turns this machine away (${message})`;
        await breakers.fail(siteService(data.site), note, WHILE_BLOCKED);
        return later(note);
      }
      case 'unreachable': {
        const note = `${site} did not deliver it (${message})`;
        await breakers.failFor(siteService(data.site), job.id, note);
        if (!isExhausted || next === 'recheck') return later(note);
        return endAs(context, data, {
          list: 'failed',
          reason: `${note} in ${retries.transient} tries. It may well still exist`,
        });
      }
      case 'broken': {
        await noteParking(context, await this.ytDlp.version());
        const note = `Parked until yt-dlp is updated or mended: ${message}`;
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
        return { next: 'fetch-long', note: 'It is slow, and goes on among the long ones' };
      case 'gone':
        return endAs(context, data, {
          list: 'failed',
          event: 'gone',
          reason: `It was gone before we came: ${message}`,
        });
      case 'restricted':
        return endAs(context, data, { list: 'failed', reason: `It exists, but is closed to us: ${message}` });
      case 'unknown':
        throw new Error(`yt-dlp failed: ${message}`);
      case 'live':
        return endAs(context, data, { list: 'passed-over', reason: `Live streams are not recorded: ${message}` });
      case 'too-large':
        return endAs(context, data, { list: 'passed-over', reason: message });
    }
  }
}
