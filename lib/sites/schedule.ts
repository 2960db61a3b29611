import { buffer } from 'node:stream/consumers';
import { snapshotQuota } from '../archives/snapshots/slots.ts';
import { absoluteSource, refuseLocalSites, type SiteConfig } from '../config/sites.ts';
import type { Context } from '../context.ts';
import { toTimestamp } from '../core/archive-urls.ts';
import { messageOf } from '../core/errors.ts';
import type { NewEvent } from '../core/events.ts';
import { digest } from '../core/text.ts';
import { MINUTE, SECOND } from '../core/time.ts';
import { type ActiveJob, type JobKind, Priority, type StepResult, triesOf } from '../jobs/job.ts';
import { Feeder } from './feeder.ts';
import type { Listing, SitePage } from './listing.ts';
import { shuffled } from './listing.ts';
import { blobKeyOf, closeRun } from './report.ts';
import { newRun, readRun, type SiteRun, saveNotes, saveRun } from './runs.ts';

export interface SiteData {
  /** The source. */
  url: string;
  site: string;
}

type SiteStep = 'list' | 'feed';
type SiteStepResult = StepResult<SiteData, SiteStep>;

/** One job for each configured site, which starts again when the next run is due. */
export const siteKind: JobKind<SiteData, SiteStep> = {
  name: 'site',
  first: 'list',
  permanent: true,
  steps: { list: { pool: 'validate', renew: true }, feed: { pool: 'validate' } },
};

/** On AWS. With a minute for the last sitemap, it leaves a Lambda half of its time. */
const LISTING_TIME = 90 * SECOND;
const FEED_EVERY = MINUTE;
const PAUSED_FEED_EVERY = 5 * MINUTE;
/** The job comes round a minute or two late, and the dispatcher books a minute ahead. */
const ROUND = 3 * MINUTE;
/** A few thousand pages, which bounds the look-ups of one step. */
const BYTES_PER_STEP = 256 * 1024;
/** A source that cannot be read is tried this many more times, and then in the next run. */
const LISTING_RETRIES = 2;

const siteId = ({ source, url, sections }: SiteConfig): string => digest(JSON.stringify([source, url, sections]));

export async function startDueSites({ config, jobs, clock }: Context): Promise<void> {
  for (const site of config.sites) {
    await jobs.enqueue(
      siteKind,
      siteId(site),
      { url: site.source, site: siteId(site) },
      {
        priority: Priority.background,
        group: 'sites',
        reopen: ({ createdAt }) => clock.now() >= createdAt + site.every,
      },
    );
  }
}

export async function listSite(context: Context, site: SiteConfig): Promise<Listing> {
  const { clock, random, http, runtime } = context;
  if (runtime.isStack) refuseLocalSites([site], 'The configuration');
  const { listPages } = await import('./list-pages.ts');
  const deadline = runtime.isStack ? { at: clock.now() + LISTING_TIME, random } : undefined;
  return listPages({ ...site, source: absoluteSource(site.source) }, { clock, deadline, http: async () => http });
}

/** The steps of a scheduled run. Its pages wait, shuffled, in a file that is read a piece at a time. */
export class ScheduledRun {
  private readonly site: SiteConfig | undefined;
  private readonly id: string;

  constructor(
    private readonly context: Context,
    private readonly job: ActiveJob<SiteData>,
  ) {
    this.site = context.config.sites.find((site) => siteId(site) === job.data.site);
    this.id = `${job.data.site}/${toTimestamp(job.createdAt)}`;
  }

  async list(): Promise<SiteStepResult> {
    const { context, job, site } = this;
    if (!site) return { end: 'done', note: 'The site is no longer in the config' };
    const run = newRun(this.id, { source: site.source, scheduled: true, startedAt: job.createdAt });
    let listing: Listing;
    try {
      listing = await listSite(context, site);
    } catch (error) {
      if (triesOf(job) < LISTING_RETRIES) throw error;
      context.reporter.alarm('job-failed', `The site ${site.source} was not archived. ${messageOf(error)}`);
      return this.close({ ...run, ending: messageOf(error) }, 'failed');
    }
    const lines = shuffled(listing.pages, context.random).map(({ url, lastmod = '' }) => `${url} ${lastmod}\n`);
    await context.blobs.put(blobKeyOf(run, 'pages'), lines.join(''));
    await saveNotes(context.table, run, listing.notes);
    await saveRun(context.table, { ...run, total: lines.length });
    return { next: 'feed' };
  }

  async feed(): Promise<SiteStepResult> {
    const { context, site } = this;
    const run = await readRun(context.table, this.id);
    if (!run) return { next: 'list' };
    if (run.finishedAt) return this.close(run);
    const anonymous = !(await context.archives.canSnapshot());
    const feeder = new Feeder(context, run, { ...site, anonymous, round: ROUND });
    // While no snapshot can be made there is nothing to feed, and `watch --once` should be able to end.
    const { paused } = await snapshotQuota(context, anonymous);
    const later: SiteStepResult = { next: 'feed', at: context.clock.now() + (paused ? PAUSED_FEED_EVERY : FEED_EVERY) };
    if (!site) {
      await feeder.windDown();
      return run.inFlight.length > 0 ? later : this.close({ ...run, ending: 'The site was taken out of the config.' });
    }
    const size = (await context.blobs.size(blobKeyOf(run, 'pages'))) ?? 0;
    const lines = await this.linesAtCursor(run, size);
    const wantsMore = await feeder.advance((): SitePage | undefined => {
      const line = lines.next().value;
      if (line === undefined) return undefined;
      run.cursor += Buffer.byteLength(line) + 1;
      const [url = '', lastmod] = line.split(' ');
      return { url, lastmod: Number(lastmod) || undefined };
    });
    if (wantsMore && run.cursor < size) return { next: 'feed' };
    return run.inFlight.length > 0 ? later : this.close(run);
  }

  private async linesAtCursor(run: SiteRun, size: number): Promise<Iterator<string, undefined>> {
    const range = { start: run.cursor, end: Math.min(size, run.cursor + BYTES_PER_STEP) - 1 };
    const piece = run.cursor < size ? await this.context.blobs.get(blobKeyOf(run, 'pages'), range) : undefined;
    // What follows the last line break is cut short, or empty.
    return (piece ? (await buffer(piece)).toString().split('\n').slice(0, -1) : []).values();
  }

  private async close(run: SiteRun, end: 'done' | 'failed' = 'done'): Promise<SiteStepResult> {
    const report = await closeRun(this.context, run, run.finishedAt);
    await this.context.blobs.delete(blobKeyOf(run, 'pages'));
    const { succeeded, failed, skipped, ending } = run;
    const counts = ending ?? `${succeeded} succeeded, ${failed} failed, ${skipped} skipped.`;
    const event: NewEvent = {
      name: 'site-run',
      reason: counts,
      details: { succeeded, failed, skipped, report },
    };
    return { end, events: [event] };
  }
}
