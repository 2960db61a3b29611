import { Archives, type Capture } from '../archives/archives.ts';
import { withFragmentOf } from '../archives/provider.ts';
import type { TaskName } from '../config/wikis.ts';
import { parseArchiveUrl } from '../core/archive-urls.ts';
import type { Context } from '../jobs/context.ts';
import type { Metadata } from '../web/metadata/extract.ts';
import { SiteNames } from '../web/metadata/site-names.ts';
import { wordsOf } from '../web/verdict/words.ts';
import { type Citation, type Identification, identify, lacksTitle, Strength, YEAR } from '../web/work/cited-work.ts';
import { type Observation, observe } from '../web/work/observation.ts';
import type { Fix } from '../wikitext/fixes.ts';
import { absolute, type Cited, type Reading } from './eligibility.ts';
import { asFailure, type LinkRecord } from './link-record.ts';

/** What to write for one URL on one page. */
export interface Plan {
  /** For this citation. Its work can be gone from an address that answers, and the reverse. */
  verdict: 'alive' | 'dead';
  /** The address's own verdict at the time. When that changes, the plan is out of date. */
  urlVerdict?: LinkRecord['verdict'];
  checkedAt: number;
  fixes: PlannedFix[];
  /** The page is not what was cited days ago, which a portal or a passing notice would explain. */
  mayChange?: true;
  /** It only takes back our tag, and the rest is planned after the edit. */
  isPartial?: true;
  /** What was found, for a person. */
  reason: string;
}

export interface PlannedFix extends Fix {
  /** No capture will do, so a new one must be made. */
  needsCapture?: true;
}

export interface PlanRequest {
  cited: Cited;
  tasks: readonly TaskName[];
  useIndex: boolean;
  addedAt?: number;
  /** Without this, even an old capture of a living link will do, if it resembles the page. */
  canCapture: boolean;
  /** A person reviews the result, so metadata may come from a living page that no capture agrees with. */
  isAttended?: boolean;
}

const NOT_BACK = 'It answers again, but is not shown to be the cited work';

export function citationOf(url: string, { title, date, accessDate }: Reading = {}, addedAt?: number): Citation {
  return { url: absolute(url), title, date, accessDate, addedAt };
}

export function writesSomething(fix: Fix): boolean {
  return Boolean(fix.archive || fix.tagDead || fix.untag || fix.revive || fix.metadata);
}

export function needsCapture(plan: Plan): boolean {
  return plan.fixes.some((fix) => fix.needsCapture);
}

/** With `works`, the capture shows only these. */
export function withCapture(plan: Plan, { url, time }: Pick<Capture, 'url' | 'time'>, works?: Fix['work'][]): Plan {
  const fixes = plan.fixes.map((planned) => {
    const { needsCapture, ...fix } = planned;
    if (!needsCapture || (works && !works.includes(fix.work))) return planned;
    return { ...fix, archive: { url: withFragmentOf(fix.url, url), time, status: 'live' as const } };
  });
  return withoutCapture({ ...plan, fixes });
}

/** What is left of a plan while there is no capture to agree with the living page. */
export function withoutUnconfirmed(plan: Plan): Plan {
  const fixes = plan.fixes.map((fix) =>
    fix.needsCapture ? { ...fix, metadata: undefined, convertBare: undefined } : fix,
  );
  return { ...plan, fixes };
}

/** What can be written if no capture comes. */
export function withoutCapture(plan: Plan): Plan {
  const fixes = withoutUnconfirmed(plan).fixes.map(({ needsCapture: _, ...fix }) => fix);
  return { ...plan, fixes: fixes.filter(writesSomething) };
}

/** Turns a verdict into fixes, using the captures that exist. `watch`, `page` and `fix` all decide here. */
export class Planner {
  readonly archives: Archives;
  private readonly siteNames: SiteNames;

  constructor(
    private readonly context: Context,
    options: { patient?: boolean } = {},
  ) {
    this.archives = new Archives(context, options);
    this.siteNames = new SiteNames(context);
  }

  /** For a link that is alive or dead. Gives nothing when only the archive's index can tell, and may not be used. */
  async plan(record: LinkRecord, request: PlanRequest): Promise<Plan | undefined> {
    const verdict = record.verdict === 'dead' ? 'dead' : 'alive';
    const fixes: PlannedFix[] = [];
    const reasons = new Set<string>();
    let mayChange: true | undefined;
    for (const reading of request.cited.readings) {
      const planned = await (verdict === 'dead' ? this.forDead : this.forLiving).call(this, record, reading, request);
      if (!planned) return undefined;
      if (planned.isReplaced) {
        const plan = await this.plan(asFailure(record, this.context.config.dead.spacing), request);
        return plan && { ...plan, reason: `${planned.reason}. ${plan.reason}` };
      }
      const fix = { url: record.url, accessDate: reading.accessDate, work: reading.work, ...planned.fix };
      if (fix.needsCapture || writesSomething(fix)) fixes.push(fix);
      reasons.add(planned.reason);
      mayChange ??= planned.mayChange;
    }
    const untagged = verdict === 'alive' ? untaggings(record, request) : [];
    const reason = [...reasons].join('; ') || record.reason;
    const isPartial = untagged.length > 0 || undefined;
    return { verdict, checkedAt: record.checkedAt, fixes: [...fixes, ...untagged], reason, mayChange, isPartial };
  }

  private async forLiving(record: LinkRecord, reading: Reading, request: PlanRequest): Promise<Planned | undefined> {
    const { cited, tasks, useIndex, addedAt, isAttended } = request;
    if (cited.deadTag === 'theirs') return { fix: {}, reason: 'It works for us, but a person has tagged it as dead' };
    if (cited.unfit) return { fix: {}, reason: 'A person has marked the page as no longer the cited work' };
    if (cited.revived) return { fix: {}, reason: 'It still works' };
    const { url, seen, fingerprint, checkedAt } = record;
    const citation = citationOf(url, reading, addedAt);
    // Nothing was seen of a page that only the archive could get.
    const living = seen && identify(seen, citation, checkedAt);
    const showsTitle = living?.isWork === true && living.showsTitle;
    if (cited.rescued) return this.forRescued(record, cited.rescued, living);
    const untag = (cited.deadTag === 'ours' && isBack(record, citation)) || undefined;
    const described = living?.isWork && living.givesMetadata ? await this.describe(url, record.metadata, request) : {};
    const unconfirmed = { untag, ...(isAttended && described) };
    const noArchive = cited.catalogue
      ? 'It is a catalogue, a resolver or a sister project, which needs no archive while it works'
      : !tasks.includes('archive-live') && 'It is alive, and the task archive-live is off';
    // With no archive to write, a capture is of use only to confirm the metadata.
    if (noArchive && (isAttended || !described.metadata)) return { fix: unconfirmed, reason: noArchive };

    const now = this.context.clock.now();
    const date = reading.accessDate ?? addedAt ?? now;
    const isDoubted = seen !== undefined && !showsTitle && !seen.signals.includes('is-home');
    const lookup = await this.archives.findForLiving(absolute(url), {
      date,
      fingerprint,
      citation,
      title: seen?.title,
      unlike: record.wall,
      anyAge: !request.canCapture || Boolean(noArchive),
      isDoubted,
      lacksTitle: isDoubted && lacksTitle(seen, citation),
      useIndex,
    });
    if (lookup.found === 'needs-index') return undefined;
    if (lookup.found === 'drift') {
      const { reason, isRecent, work } = lookup;
      if (!isRecent || !work.showsTitle) return { fix: { untag }, reason, mayChange: isRecent || undefined };
      const showsNoWork = seen && cited.readings.every((each) => lacksTitle(seen, citationOf(url, each)));
      if (showsNoWork && !record.isSpared && isStrangersPage(seen, lookup.seen))
        return { fix: {}, reason, isReplaced: true };
      return { fix: { untag, archive: noArchive ? undefined : archiveOf(lookup, 'live') }, reason };
    }
    // Long after it was read, only a capture from then can vouch for a page that nothing names as the work.
    const seenAt = lookup.found === 'capture' ? lookup.capture.time : now;
    const work = lookup.found === 'capture' ? lookup.work : living;
    const isVouchedFor = !work || (work.isWork && (work.strength >= Strength.titled || seenAt < date + YEAR));
    if (!isVouchedFor) {
      const why = work.isWork ? 'It was cited long ago, and has another title' : work.reason;
      const reason = `Content drift: the page is not shown to be the cited work. ${why}`;
      return { fix: { untag }, reason, mayChange: now - date < YEAR || undefined };
    }
    if (lookup.found === 'capture') {
      const archive = noArchive ? undefined : archiveOf(lookup, 'live');
      return { fix: { untag, ...described, archive }, reason: noArchive || `Found the capture ${lookup.capture.url}` };
    }
    if (cited.deadTag && !untag) return { fix: {}, reason: NOT_BACK };
    if (noArchive && cited.catalogue) return { fix: unconfirmed, reason: noArchive };
    return { fix: { untag, ...described, needsCapture: true }, reason: lookup.reason };
  }

  /** Readers are sent to the address again only if it shows what we rescued. A squatter's page loads too. */
  private async forRescued(
    { url, fingerprint }: LinkRecord,
    capture: NonNullable<Cited['rescued']>,
    living: Identification | undefined,
  ): Promise<Planned> {
    const original = parseArchiveUrl(capture.url)?.original ?? absolute(url);
    const isNamed = !living || (living.isWork && living.showsTitle && living.strength === Strength.named);
    const mayResemble = living?.isWork && fingerprint;
    return isNamed || (mayResemble && (await this.archives.resembles(original, capture.time, mayResemble)))
      ? { fix: { revive: true }, reason: 'It shows the cited work again' }
      : { fix: {}, reason: NOT_BACK };
  }

  private async forDead(record: LinkRecord, reading: Reading, request: PlanRequest): Promise<Planned | undefined> {
    const { cited, tasks, useIndex, addedAt } = request;
    if (!tasks.includes('rescue-dead') && !tasks.includes('tag-dead')) {
      return { fix: {}, reason: 'It is dead, and the tasks rescue-dead and tag-dead are off' };
    }
    const status = record.usurped ? 'usurped' : 'dead';
    if (cited.rescued) return { fix: {}, reason: 'It is still dead' };
    if (cited.revived) return { fix: { archive: { ...cited.revived, status } }, reason: 'It has died again' };
    const now = this.context.clock.now();
    const lookup = await this.archives.findForDead(absolute(record.url), {
      date: reading.accessDate ?? addedAt ?? reading.date ?? now,
      before: record.strikes?.first,
      unlike: record.fingerprint,
      citation: citationOf(record.url, reading, addedAt),
      isUsurped: record.usurped || cited.unfit,
      useIndex,
    });
    if (lookup.found === 'needs-index') return undefined;
    if (lookup.found !== 'capture' || !tasks.includes('rescue-dead')) {
      const tagDead = (tasks.includes('tag-dead') && !cited.deadTag) || undefined;
      const reason = lookup.found === 'capture' ? 'It is dead, and the task rescue-dead is off' : lookup.reason;
      return { fix: { tagDead }, reason };
    }
    const { capture, work } = lookup;
    let metadata: Metadata | undefined;
    if (wantsMetadata(request) && work.givesMetadata) {
      metadata =
        lookup.metadata ?? (await observe(capture.original, await this.archives.read(capture), capture.time)).certain;
    }
    const archive = archiveOf(lookup, status);
    const fix = { archive, ...(await this.describe(record.url, metadata, request)) };
    return { fix, reason: `Found the capture ${lookup.capture.url}` };
  }

  private async describe(url: string, found: Metadata | undefined, request: PlanRequest): Promise<Partial<Fix>> {
    if (!found || !wantsMetadata(request)) return {};
    // What editors agree to call a site beats what it calls itself.
    const { site, publisher } = await this.siteNames.consensus(absolute(url));
    const metadata = { ...found, ...(site ? { site } : publisher && { site: undefined, publisher }) };
    if (!Object.values(metadata).some(Boolean)) return {};
    return { metadata, convertBare: (request.cited.bare && request.tasks.includes('convert-bare')) || undefined };
  }
}

interface Planned {
  fix: Partial<PlannedFix>;
  /** Since it was cited, days ago, the address has come to show something else. */
  isReplaced?: boolean;
  mayChange?: true;
  reason: string;
}

/** Whether a link that had died shows the work again. Nothing was seen of a page that only the archive could get. */
function isBack({ seen, checkedAt }: LinkRecord, citation: Citation): boolean {
  if (!seen) return true;
  return identify(seen, citation, checkedAt).isWork && (!lacksTitle(seen, citation) || seen.signals.includes('named'));
}

function untaggings(record: LinkRecord, { cited, addedAt }: PlanRequest): Fix[] {
  const back = (cited.tagged ?? []).filter((reading) => isBack(record, citationOf(record.url, reading, addedAt)));
  return back.map(({ work }) => ({ url: record.url, work, untag: true }));
}

/** A real text whose title has not a word of the earlier page's, not even the site's name. A notice is no such thing. */
function isStrangersPage(living: Observation | undefined, earlier: Observation | undefined): boolean {
  const before = wordsOf(earlier?.title ?? '').filter((word) => word.length > 3);
  return (
    living?.signals.includes('content') === true && !wordsOf(living.title ?? '').some((word) => before.includes(word))
  );
}

function wantsMetadata({ cited, tasks }: PlanRequest): boolean {
  return Boolean((cited.lacksMetadata && tasks.includes('metadata')) || (cited.bare && tasks.includes('convert-bare')));
}

function archiveOf({ capture }: { capture: Capture }, status: NonNullable<Fix['archive']>['status']): Fix['archive'] {
  return { url: capture.url, time: capture.time, status };
}
