import type { Capture } from '../archives/archives.ts';
import { secrecyOf } from '../archives/privacy.ts';
import { requestSnapshot, type SnapshotFailure, type SnapshotRequest, snapshotResult } from '../archives/snapshot.ts';
import type { WikiConfig } from '../config/wikis.ts';
import type { Outcome } from '../core/reporter.ts';
import { DAY, HOUR, readableTime } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { Priority } from '../jobs/job.ts';
import { whenAdded } from '../wiki/lists.ts';
import { wikiOf } from '../wiki/wiki.ts';
import { urlsIn } from '../wikitext/links.ts';
import { hasEarlyTitle } from './early-data.ts';
import { absolute, type Reading } from './eligibility.ts';
import { type LinkData, type LinkJob, type LinkResult, skipped } from './kinds.ts';
import { CHECK_LASTS, type LinkChecks } from './link-checks.ts';
import { awaitEdit, heldFor, isOursToRecheck, nextRecheck, withProvisionalCapture } from './link-endings.ts';
import { isFresh, type LinkRecord, linkRecord, recordFor } from './link-record.ts';
import { isReviewed, tasksFor } from './permissions.ts';
import {
  citationOf,
  needsCapture,
  type Plan,
  type Planner,
  withCapture,
  withoutCapture,
  withoutUnconfirmed,
  writesSomething,
} from './planner.ts';

/** A capture this young shows that a page which walls us off is alive. */
const FRESH_CAPTURE = 7 * DAY;
/** The archive's agreement that a link is dead holds this long. */
const AGREEMENT_LASTS = 30 * DAY;
const MAX_DOUBTS = 3;
/** The capture job wakes us. This is only in case it cannot. */
const LOOK_AGAIN = 3 * DAY;
/** Our tag on a link that works waits this long for its capture, so that one edit does both. */
const TAG_WAITS = HOUR;
/** These must not be passed on to an archive, which could not reach them or should not hear of them. */
const UNOFFERABLE = new Set(['private-address', 'bad-url']);

/** Takes a valid link from its check to a plan that an edit can carry out. */
export class LinkSettler {
  constructor(
    private readonly context: Context,
    private readonly checks: LinkChecks,
    private readonly planner: Planner,
  ) {}

  async check(job: LinkJob): Promise<LinkResult> {
    const { url, cited = {}, askedAt = 0, checkFrom = 0 } = job.data;
    const notBefore = Math.min(this.context.clock.now(), Math.max(askedAt, checkFrom));
    const request = { holder: job.id, cited, notBefore };
    const secrecy = await secrecyOf(this.context, absolute(url));
    if (secrecy) return skipped(secrecy);
    const { record, outcome } = await this.checks.check(url, request);
    const result = this.afterCheck(job, record);
    return { ...result, outcomes: [...(outcome ? [outcome] : []), ...(result.outcomes ?? [])] };
  }

  async plan(job: LinkJob, useIndex: boolean): Promise<LinkResult> {
    const { cited, url } = job.data;
    const stored = await linkRecord(this.context.table, url);
    if (!cited || hasEarlyTitle(cited) || !stored) return { next: 'validate' };
    const record = recordFor(stored, cited, this.context.config.dead.spacing);
    if (!(await wikiOf(this.context, job.data.wiki).sharesLinks())) return heldFor(job.data, 'private');
    // After a long wait in line the link is checked again, and keeps its place for the look-up.
    if (!isFresh(record, this.context.clock.now(), 2 * CHECK_LASTS)) {
      const checked = await this.check(job);
      return 'next' in checked && checked.next === 'plan' ? { ...checked, at: job.dueAt } : checked;
    }
    if (record.verdict === 'unknown') return this.resolveDoubt(job, record);
    const data = record.verdict === 'dead' ? await this.withAddedTime(job.data) : job.data;
    const found = await this.planner.plan(record, {
      cited,
      useIndex,
      addedAt: data.addedAt,
      canCapture: await this.planner.archives.canCapture(),
      tasks: tasksFor(this.wikiConfig(job), data.origin),
    });
    if (!found) return { next: 'search', data };
    const plan = { ...found, urlVerdict: stored.verdict };
    if (plan.fixes.length === 0)
      return plan.mayChange ? this.stillInDoubt(job, plan.reason) : this.nothingToWrite(job, plan.reason);
    const planned = { ...job, data: { ...data, plan, provisional: undefined } };
    return plan.verdict === 'dead'
      ? this.confirmDeath(planned, this.checks.asFailure(record), plan)
      : this.captureIfNeeded(planned, record, plan);
  }

  /** The capture that was asked for has ended, one way or the other. */
  async collect(job: LinkJob): Promise<LinkResult> {
    const { snapshot, plan, url } = job.data;
    const captureJob = snapshot ? await this.context.jobs.get(snapshot) : undefined;
    if (!snapshot || !captureJob) return { next: 'validate' };
    const made = snapshotResult(captureJob);
    if (!made) return this.awaitCapture(job, snapshot);
    const data = { ...job.data, snapshot: undefined };
    const result = 'capture' in made ? await this.identified(data, made.capture) : made;
    if ('capture' in result) {
      if (plan?.verdict !== 'alive') return this.overruled(data, result.capture);
      const captured = withCapture(plan, result.capture, result.works);
      return awaitEdit(this.context, { ...job, data: { ...data, plan: captured } });
    }
    if (result.cause === 'no-allowance')
      return { end: 'done', outcomes: [{ name: 'no-allowance', reason: result.failure }] };
    if (!plan) return this.stillInDoubt({ ...job, data }, `The archive could not get it either: ${result.failure}`);
    if (plan.verdict === 'dead') {
      // The archive's own trouble says nothing about the link.
      if (result.cause === 'gave-up')
        return this.stillInDoubt({ ...job, data: { ...data, plan: undefined } }, result.failure);
      await this.checks.archiveAgrees(url);
      const note = `The archive could not get it either: ${result.failure}`;
      return { ...(await awaitEdit(this.context, { ...job, data })), note };
    }
    const reason = `It could not be captured: ${result.failure}`;
    const rest = withoutCapture(plan);
    if (rest.fixes.length === 0) return this.nothingToWrite(job, reason);
    return { ...(await awaitEdit(this.context, { ...job, data: { ...data, plan: rest } })), note: reason };
  }

  /** One capture job serves every citation of a link, so each asks whether the result is its own work. */
  private async identified(
    { url, cited: { readings } = { readings: [] }, addedAt }: LinkData,
    capture: Capture,
  ): Promise<{ capture: Capture; works: Reading['work'][] } | SnapshotFailure> {
    const citations = readings.map((reading) => citationOf(url, reading, addedAt));
    const answers = await this.planner.archives.identify(absolute(url), capture, citations);
    const works = readings.filter((_, at) => answers[at]?.isWork).map(({ work }) => work);
    if (works.length > 0) return { capture, works };
    return { cause: 'unusable', failure: `The capture ${capture.url} is not shown to be the cited work` };
  }

  private afterCheck(job: LinkJob, record: LinkRecord): LinkResult {
    const { origin, cited, rechecks } = job.data;
    if (UNOFFERABLE.has(record.cause)) return skipped(record.reason);
    if (cited?.rescued && record.verdict !== 'alive') return this.nothingToWrite(job, record.reason);
    const mayUntag = cited?.tagged && record.verdict === 'alive';
    if (cited?.revived && record.verdict !== 'dead' && !mayUntag) return this.nothingToWrite(job, record.reason);
    if (cited?.readings.length === 0 && !mayUntag) return this.nothingToWrite(job, record.reason);
    // These would get no archive even if the archive saw them alive.
    if ((cited?.catalogue || cited?.unfit) && record.verdict === 'unknown')
      return this.nothingToWrite(job, record.reason);
    if (origin === 'old' && record.verdict !== 'dead' && !isOursToRecheck(job.data)) return { end: 'done' };
    if (record.verdict !== 'dead') return { next: 'plan' };
    const isShownEarly = origin === 'request' || rechecks !== undefined || this.wikiConfig(job).mode !== 'edit';
    if (!this.isReviewed(job) && !isShownEarly && !this.checks.isConfirmedDead(record)) {
      return { next: 'validate', at: record.nextStrikeAt };
    }
    return { next: 'plan', priority: job.priority === Priority.normal ? Priority.dead : job.priority };
  }

  /** Much of the web walls off bots, so the archive's view may settle what ours cannot. */
  private async resolveDoubt(job: LinkJob, record: LinkRecord): Promise<LinkResult> {
    const { cited, doubts } = job.data;
    const newerThan = Math.max(this.context.clock.now() - FRESH_CAPTURE, record.strikes?.last ?? 0);
    const proof = await this.captureSince(newerThan, job, record);
    if (proof) return this.overruled(job.data, proof);
    const { mode } = this.wikiConfig(job);
    if (mode === 'preview') return heldFor(job.data, 'preview', 'Would ask the archive, since we cannot tell');
    if (doubts || cited?.deadTag || !(await this.planner.archives.canCapture()))
      return this.stillInDoubt(job, record.reason);
    return this.capture(job, { newerThan, unlike: record.fingerprint });
  }

  /** An existing capture of the real page, and not of the wall or error that we were shown. */
  private async captureSince(time: number, { data }: LinkJob, record: LinkRecord): Promise<Capture | undefined> {
    const lookup = await this.planner.archives.findForLiving(absolute(data.url), {
      date: this.context.clock.now(),
      citation: citationOf(data.url, latestOf(data.cited?.readings), data.addedAt),
      unlike: record.fingerprint,
      newerThan: time,
      useIndex: false,
    });
    return lookup.found === 'capture' ? lookup.capture : undefined;
  }

  private stillInDoubt(job: LinkJob, reason: string): LinkResult {
    const doubts = (job.data.doubts ?? 0) + 1;
    if (doubts >= MAX_DOUBTS)
      return this.nothingToWrite(job, `Left alone, since we cannot tell whether it shows the work. ${reason}`);
    const at = this.context.clock.now() + Math.max(CHECK_LASTS, this.context.config.dead.spacing);
    return { next: 'validate', at, data: { ...job.data, doubts }, note: reason };
  }

  private async overruled(data: LinkData, capture: Capture): Promise<LinkResult> {
    const reason = `The archive got the real page: ${capture.url}`;
    await this.checks.overrule(data.url, reason);
    if (data.origin === 'old' && !isOursToRecheck(data)) return { end: 'done', note: reason };
    return { next: 'plan', data: { ...data, plan: undefined }, outcomes: [{ name: 'alive', reason }] };
  }

  private async confirmDeath(job: LinkJob, record: LinkRecord, plan: Plan): Promise<LinkResult> {
    if (this.isReviewed(job)) return awaitEdit(this.context, job, reuses(plan));
    const { checks, spacing } = this.context.config.dead;
    if (!this.checks.isConfirmedDead(record)) {
      const at = record.nextStrikeAt ?? this.context.clock.now();
      const confirmedAt = at + (checks - (record.strikes?.count ?? 0) - 1) * spacing;
      const provisional = `${this.checks.describeStrikes(record)}, to be confirmed on ${readableTime(confirmedAt)}`;
      return awaitEdit(this.context, { ...job, data: { ...job.data, provisional, checkFrom: at } }, [], at);
    }
    const now = this.context.clock.now();
    if (now - (record.archiveAgreedAt ?? 0) < AGREEMENT_LASTS) return awaitEdit(this.context, job, reuses(plan));
    // Even without keys, the archive may have got the page while it was failing for us.
    const proof = await this.captureSince(Math.max(now - FRESH_CAPTURE, record.strikes?.first ?? now), job, record);
    if (proof) return this.overruled(job.data, proof);
    // A squatter's page is nothing to preserve.
    const mayAsk = this.wikiConfig(job).mode !== 'preview' && record.cause !== 'taken-over';
    if (!mayAsk || !(await this.planner.archives.canCapture())) {
      return awaitEdit(this.context, job, reuses(plan));
    }
    return this.capture(job, { newerThan: record.strikes?.last ?? record.checkedAt, unlike: record.fingerprint });
  }

  private async captureIfNeeded(job: LinkJob, record: LinkRecord, plan: Plan): Promise<LinkResult> {
    if (!needsCapture(plan)) return awaitEdit(this.context, job, reuses(plan));
    if (this.wikiConfig(job).mode === 'preview') {
      const shown = withProvisionalCapture(plan, job.data.url, this.context.clock.now());
      return awaitEdit(this.context, { ...job, data: { ...job.data, plan: shown, provisional: 'would capture' } });
    }
    if (await this.planner.archives.canCapture()) {
      return this.capture(job, {
        newerThan: record.checkedAt - CHECK_LASTS,
        fingerprint: record.fingerprint,
        unlike: record.wall,
      });
    }
    const reason = 'No capture exists, and without CITEKEEPER_WAYBACK_KEYS none can be made';
    const rest = withoutUnconfirmed(plan);
    if (rest.fixes.some(writesSomething)) {
      return awaitEdit(this.context, { ...job, data: { ...job.data, plan: rest } }, [{ name: 'no-keys', reason }]);
    }
    return { ...heldFor({ ...job.data, plan: undefined }, 'keys'), outcomes: [{ name: 'no-keys', reason }] };
  }

  private async capture(
    job: LinkJob,
    wanted: Pick<SnapshotRequest, 'newerThan' | 'fingerprint' | 'unlike'>,
  ): Promise<LinkResult> {
    const options = { priority: job.priority, group: job.group, ...wanted };
    return this.awaitCapture(job, await requestSnapshot(this.context, absolute(job.data.url), options));
  }

  private async awaitCapture(job: LinkJob, snapshot: string): Promise<LinkResult> {
    const { jobs, clock } = this.context;
    const { plan } = job.data;
    const waiting = { next: 'collect', waitFor: snapshot, data: { ...job.data, snapshot } } as const;
    if (!plan?.fixes.some((fix) => fix.untag)) return { ...waiting, at: clock.now() + LOOK_AGAIN };
    const at = ((await jobs.get(snapshot))?.createdAt ?? clock.now()) + TAG_WAITS;
    if (at > clock.now()) return { ...waiting, at };
    const data = { ...job.data, snapshot: undefined, plan: { ...withoutCapture(plan), isPartial: true as const } };
    return awaitEdit(this.context, { ...job, data });
  }

  private nothingToWrite({ data }: LinkJob, reason: string): LinkResult {
    if (!isOursToRecheck(data)) return skipped(reason);
    return { ...nextRecheck(data, this.context.clock.now()), note: reason };
  }

  /** With no access date, a dead link's capture should be from when the link was added. */
  private async withAddedTime(data: LinkData): Promise<LinkData> {
    if (data.addedAt !== undefined || data.cited?.readings.every(({ accessDate }) => accessDate !== undefined))
      return data;
    const addedAt = await whenAdded(wikiOf(this.context, data.wiki), data.pageId, (text) => urlsIn(text).has(data.url));
    return { ...data, addedAt };
  }

  private isReviewed({ data }: LinkJob): boolean {
    return isReviewed(data, this.context.clock.now());
  }

  private wikiConfig({ data }: LinkJob): WikiConfig {
    return wikiOf(this.context, data.wiki).config;
  }
}

/** The likeliest to be what the address shows now. */
function latestOf(readings: Reading[] = []): Reading | undefined {
  const readAt = ({ accessDate, date }: Reading): number => accessDate ?? date ?? Number.MAX_SAFE_INTEGER;
  return readings.toSorted((a, b) => readAt(b) - readAt(a))[0];
}

function reuses(plan: Plan): Outcome[] {
  return plan.fixes.some((fix) => fix.archive) ? [{ name: 'reused', reason: plan.reason }] : [];
}
