import type { Context } from '../../context.ts';
import { MINUTE } from '../../core/time.ts';
import { isFinished } from '../../jobs/job.ts';
import type { PageJob } from '../page-job.ts';
import { isUnderWay } from '../page-job.ts';
import { jobsOfPage } from '../page-links.ts';
import { type SweepData, type SweptPage, sweptPages } from './sweeps.ts';

const PAGES_AT_ONCE = 50;

/** Follows sweeps page by page, whoever works them. */
export class SweepProgress {
  settled = 0;
  /** "12", or "12+" while the list is still being read. */
  total = '?';
  isOver = false;
  private readonly positions: Map<string, number>;

  constructor(
    private readonly context: Context,
    private readonly wiki: string,
    sweeps: string[],
  ) {
    this.positions = new Map(sweeps.map((id) => [id, 0]));
  }

  /** The pages, in order, for which nothing is left to do right now. Each is given once. */
  async *settledPages(evenIfBusy: boolean): AsyncGenerator<SweptPage> {
    const { jobs, table } = this.context;
    const sweeps = (await Promise.all([...this.positions.keys()].map((id) => jobs.get<SweepData>(id)))).flatMap(
      (sweep) => sweep ?? [],
    );
    const known = sweeps.reduce((sum, { data }) => sum + data.opened + (data.waiting?.length ?? 0), 0);
    const isListed = sweeps.every((sweep) => isFinished(sweep) || 'titles' in sweep.data.source);
    this.total = `${known}${isListed ? '' : '+'}`;
    for (const sweep of sweeps) {
      for (let position = this.positions.get(sweep.id) ?? 0; position < sweep.data.opened; ) {
        const pages = await sweptPages(table, sweep, position, PAGES_AT_ONCE);
        for (const page of pages) {
          if (!evenIfBusy && (await this.isBusy(page))) return;
          this.positions.set(sweep.id, ++position);
          this.settled++;
          yield page;
        }
        if (pages.length === 0) break;
      }
    }
    this.isOver = sweeps.every(isFinished);
  }

  private async isBusy({ pageId }: SweptPage): Promise<boolean> {
    if (pageId === undefined) return false;
    const now = this.context.clock.now();
    return (await jobsOfPage(this.context, { wiki: this.wiki, pageId })).some((job) => isBusyWithRequest(job, now));
  }
}

/** Whether a job is about to do more for a link that a person asked for. */
export function isBusyWithRequest({ data, step, state, dueAt }: PageJob, now: number): boolean {
  const isWriting = (step === 'save' || step === 'preview') && !isFinished({ state }) && dueAt <= now + MINUTE;
  return isWriting || data.links.some((link) => link.request && isUnderWay(link, data, now));
}
