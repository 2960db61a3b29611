import { RetryLater } from '../core/errors.ts';
import type { Outcome } from '../core/reporter.ts';
import { shorten } from '../core/text.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { isAhead } from '../jobs/wrong-clock.ts';
import { updateRow } from '../storage/rows.ts';
import type { Row } from '../storage/table.ts';
import { type Check, LinkChecker } from '../web/verdict/checker.ts';
import { fingerprintOf, resembles } from '../web/verdict/fingerprint.ts';
import { observe } from '../web/work/observation.ts';
import { absolute, type Cited } from './eligibility.ts';
import {
  asFailure,
  isFresh,
  type LinkRecord,
  linkKey,
  recordFor,
  type StoredLink,
  type Streak,
} from './link-record.ts';

export interface CheckRequest {
  holder: string;
  cited: Pick<Cited, 'titles'>;
  /** Checks from before this time are not reused. */
  notBefore?: number;
}

/** One check serves every page that cites the URL for this long. */
export const CHECK_LASTS: number = DAY;
const KEEP = 400 * DAY;
const LOCK_LASTS = 3 * MINUTE;
const STRIKES_LAPSE = 60 * DAY;

export class LinkChecks {
  private readonly checker: LinkChecker;
  private readonly underWay = new Map<string, Promise<unknown>>();
  private alarmedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly context: Context,
    private readonly options: { patient?: boolean; readsMetadata: boolean },
  ) {
    this.checker = new LinkChecker(context);
  }

  isConfirmedDead(record: LinkRecord): boolean {
    return record.verdict === 'dead' && (record.strikes?.count ?? 0) >= this.context.config.dead.checks;
  }

  asFailure(record: LinkRecord): LinkRecord {
    return asFailure(record, this.context.config.dead.spacing);
  }

  /**
   * Checks the URL unless a recent check will do, and gives the record as the citation sees it. There is an outcome only
   * if it really was checked.
   */
  async check(url: string, request: CheckRequest): Promise<{ record: LinkRecord; outcome?: Outcome }> {
    while (this.underWay.has(url)) await this.underWay.get(url);
    const checking = this.checkAlone(url, request);
    const over = (): boolean => this.underWay.delete(url);
    this.underWay.set(url, checking.then(over, over));
    return checking;
  }

  /** The archive captured the real page, which overrules what we saw. */
  async overrule(url: string, reason: string): Promise<void> {
    const checkedAt = this.context.clock.now();
    await this.write(url, ({ record, lock }) => {
      const wall = record?.cause === 'captured' ? record.wall : record?.fingerprint;
      return { lock, record: { url, verdict: 'alive', reason, cause: 'captured', checkedAt, wall } };
    });
  }

  async archiveAgrees(url: string): Promise<void> {
    const archiveAgreedAt = this.context.clock.now();
    await this.write(url, (stored) => stored.record && { ...stored, record: { ...stored.record, archiveAgreedAt } });
  }

  private async checkAlone(url: string, request: CheckRequest): Promise<{ record: LinkRecord; outcome?: Outcome }> {
    const { clock, config } = this.context;
    const now = clock.now();
    const forCitation = (record: LinkRecord): LinkRecord => recordFor(record, request.cited, config.dead.spacing);
    const reusable = ({ record }: StoredLink = {}): LinkRecord | undefined =>
      record && this.stillHolds(forCitation(record), request, now) ? record : undefined;
    const locked = await this.write(url, (stored) => {
      if (reusable(stored)) return undefined;
      const { holder = request.holder, until = 0 } = stored.lock ?? {};
      if (holder !== request.holder && until > now && !isAhead(until - LOCK_LASTS, now)) {
        throw new RetryLater('Another job is checking this address', now + 10 * SECOND);
      }
      return { ...stored, lock: { holder: request.holder, until: now + LOCK_LASTS } };
    });
    const reused = reusable(locked?.data);
    if (reused) return { record: forCitation(reused) };
    let check: Check;
    let seen: LinkRecord;
    try {
      check = await this.checker.check(absolute(url), { patient: this.options.patient });
      if (check.cause === 'own-network' && !this.options.patient) throw this.outage(`${url}: ${check.reason}`);
      seen = await this.recordOf(url, check);
    } catch (error) {
      await this.write(url, ({ record }) => ({ record }), locked);
      throw error;
    }
    const before = locked?.data.record?.checkedAt;
    // What the archive has proved in the meantime stands.
    const settled = (stored?: LinkRecord): LinkRecord =>
      stored?.cause === 'captured' && stored.checkedAt !== before && seen.verdict !== 'alive'
        ? stored
        : this.counted(seen, stored);
    const row = await this.write(url, ({ record }) => ({ record: settled(record) }), locked);
    const record = forCitation(row?.data.record ?? seen);
    return { record, outcome: this.outcomeOf(record, check) };
  }

  private outage(reason: string): RetryLater {
    const now = this.context.clock.now();
    if (now - this.alarmedAt >= HOUR) {
      this.alarmedAt = now;
      this.context.reporter.alarm(
        'dead-jump',
        `${reason}. No failure counts until that passes. Check our network and DNS.`,
      );
    }
    return new RetryLater(reason, now + 10 * MINUTE);
  }

  private stillHolds(record: LinkRecord, { notBefore = 0 }: CheckRequest, now: number): boolean {
    if (record.checkedAt < notBefore || !isFresh(record, now, CHECK_LASTS)) return false;
    return record.verdict !== 'dead' || this.isConfirmedDead(record) || now < (record.nextStrikeAt ?? 0);
  }

  private async recordOf(url: string, check: Check): Promise<LinkRecord> {
    const { verdict, reason, cause, usurped, page, found, isSpared } = check;
    const checkedAt = this.context.clock.now();
    const record: LinkRecord = { url, verdict, reason: shorten(reason, 300), cause, checkedAt, usurped, isSpared };
    if (!page) return { ...record, seen: found };
    const { observation, certain } = await observe(absolute(url), page, checkedAt, found);
    const metadata = this.options.readsMetadata ? certain : undefined;
    return { ...record, seen: observation, fingerprint: fingerprintOf(page), metadata };
  }

  /** Adds a check to the count of those before it. */
  private counted(record: LinkRecord, stored: LinkRecord | undefined): LinkRecord {
    const { spacing } = this.context.config.dead;
    const { checkedAt: now, verdict, fingerprint } = record;
    const earlier = isAhead(stored?.checkedAt, now) ? undefined : stored;
    const unlapsed = (streak?: Streak): Streak | undefined =>
      streak && now - streak.last <= STRIKES_LAPSE + spacing ? streak : undefined;
    const extended = (streak?: Streak): Streak =>
      streak && now < streak.last + spacing
        ? streak
        : { count: (streak?.count ?? 0) + 1, first: streak?.first ?? now, last: now };
    const isSamePage = earlier?.fingerprint && fingerprint && resembles(earlier.fingerprint, fingerprint);
    const repeated = isSamePage ? unlapsed(asFailure(earlier, spacing).strikes) : undefined;
    const failed = verdict === 'alive' ? undefined : unlapsed(earlier?.strikes);
    const strikes = verdict === 'dead' ? extended(failed) : failed;
    return {
      ...record,
      strikes,
      nextStrikeAt: strikes && strikes.last + spacing,
      repeats: repeated && verdict !== 'dead' ? extended(repeated) : undefined,
      archiveAgreedAt: failed || repeated ? earlier?.archiveAgreedAt : undefined,
    };
  }

  private outcomeOf(record: LinkRecord, { evidence }: Check): Outcome {
    const reason = record.verdict === 'dead' ? `${record.reason} (${this.describeStrikes(record)})` : record.reason;
    return {
      name: record.verdict,
      reason,
      details: { evidence: evidence.slice(0, 6).map((line) => shorten(line, 200)) },
    };
  }

  describeStrikes({ strikes }: LinkRecord): string {
    const { checks } = this.context.config.dead;
    return `dead, check ${Math.min(checks, strikes?.count ?? 0)} of ${checks}`;
  }

  private write(
    url: string,
    change: (stored: StoredLink) => StoredLink | undefined,
    known?: Row<StoredLink>,
  ): Promise<Row<StoredLink> | undefined> {
    const write = (stored: StoredLink = {}): { data: StoredLink; expiresAt: number } | undefined => {
      const data = change(stored);
      return data && { data, expiresAt: this.context.clock.now() + KEEP };
    };
    return updateRow(this.context.table, linkKey(url), write, known);
  }
}
