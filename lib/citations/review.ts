import pMap from 'p-map';
import { secrecyOf } from '../archives/privacy.ts';
import type { TaskName } from '../config/wikis.ts';
import { messageOf } from '../core/errors.ts';
import type { Context } from '../jobs/context.ts';
import { absolute, type Cited } from './eligibility.ts';
import { LinkChecks } from './link-checks.ts';
import { withProvisionalCapture } from './link-endings.ts';
import { needsCapture, type Plan, Planner } from './planner.ts';

export interface ReviewedLink {
  url: string;
  verdict: 'alive' | 'dead' | 'unknown';
  reason: string;
  plan?: Plan;
  /** The archive could not be asked, which is not the same as there being no capture. */
  failed?: boolean;
  /** What an unattended run would still wait for. */
  provisional?: string;
}

/** Settles links at once, with no jobs, for a person to look at: `fix` and the first look at a wiki. */
export class Reviewer {
  /** How many links are checked, and wait for the archive's answer. */
  atArchive = 0;
  private readonly checks: LinkChecks;
  private readonly planner: Planner;

  constructor(
    private readonly context: Context,
    private readonly tasks: readonly TaskName[],
    /** Shows the captures that would be made, rather than using existing ones only. */
    private readonly imaginesCaptures = false,
  ) {
    const readsMetadata = tasks.includes('metadata') || tasks.includes('convert-bare');
    this.checks = new LinkChecks(context, { patient: true, readsMetadata });
    this.planner = new Planner(context, { patient: true });
  }

  reviewAll(links: { url: string; cited: Cited }[], onEach?: (link: ReviewedLink) => void): Promise<ReviewedLink[]> {
    const review = async ({ url, cited }: { url: string; cited: Cited }): Promise<ReviewedLink> => {
      const link = await this.review(url, cited);
      onEach?.(link);
      return link;
    };
    return pMap(links, review, { concurrency: this.context.config.network.concurrency });
  }

  async review(url: string, cited: Cited, addedAt?: number): Promise<ReviewedLink> {
    const { record } = await this.checks.check(url, { holder: url, cited });
    const { verdict } = record;
    if (verdict === 'unknown') return { url, verdict, reason: record.reason };
    const secrecy = await secrecyOf(this.context, absolute(url));
    if (secrecy) return { url, verdict, reason: `${record.reason}. ${secrecy}` };
    this.atArchive++;
    try {
      const plan = await this.planner.plan(record, {
        cited,
        tasks: this.tasks,
        useIndex: true,
        addedAt,
        canCapture: this.imaginesCaptures,
        isAttended: true,
      });
      const link = { url, verdict: plan?.verdict ?? verdict, plan, reason: `${record.reason}. ${plan?.reason}` };
      if (link.verdict === 'dead')
        return { ...link, provisional: this.checks.describeStrikes(this.checks.asFailure(record)) };
      if (!plan || !needsCapture(plan) || !this.imaginesCaptures) return link;
      return { ...link, ...this.imagined(url, plan) };
    } catch (error) {
      const link = { url, verdict, failed: true, reason: `${record.reason}. ${messageOf(error)}` };
      if (!this.imaginesCaptures || verdict === 'dead') return link;
      // A living link gets a capture whatever the archive holds, so its diff can still be shown.
      const fixes = cited.readings.map(({ accessDate, work }) => ({
        url,
        accessDate,
        work,
        needsCapture: true as const,
      }));
      return { ...link, ...this.imagined(url, { verdict, checkedAt: record.checkedAt, fixes, reason: link.reason }) };
    } finally {
      this.atArchive--;
    }
  }

  private imagined(url: string, plan: Plan): Pick<ReviewedLink, 'plan' | 'provisional'> {
    return { plan: withProvisionalCapture(plan, url, this.context.clock.now()), provisional: 'would capture' };
  }
}
