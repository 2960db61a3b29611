import { digest } from '../core/text.ts';
import { isAhead } from '../jobs/wrong-clock.ts';
import type { Key, Table } from '../storage/table.ts';
import type { Metadata } from '../web/metadata/extract.ts';
import type { Check } from '../web/verdict/checker.ts';
import type { Fingerprint } from '../web/verdict/fingerprint.ts';
import { verdictFor } from '../web/work/cited-work.ts';
import type { Observation } from '../web/work/observation.ts';
import type { Cited } from './eligibility.ts';

/** Checks in a row, `dead.spacing` apart, that gave the same answer. */
export interface Streak {
  count: number;
  first: number;
  last: number;
}

/** What is known of one URL, whichever pages and wikis cite it. */
export interface LinkRecord {
  url: string;
  verdict: Check['verdict'];
  reason: string;
  cause: string;
  checkedAt: number;
  /** Failures that count towards `dead.checks`. One success clears them. */
  strikes?: Streak;
  /** Checks that showed this same page. They are the failures of a citation whose work the page is not. */
  repeats?: Streak;
  /** The earliest time at which another failure can count. */
  nextStrikeAt?: number;
  /** When the archive, too, failed to get the page. */
  archiveAgreedAt?: number;
  usurped?: boolean;
  /** Of the page that we were shown: the real one if it is alive, or else the error page. */
  fingerprint?: Fingerprint;
  /** What we were shown in place of a page that only the archive could get. */
  wall?: Fingerprint;
  /** What the check showed, for each citation to be judged against. */
  seen?: Observation;
  /** The host is set never to be called dead for its content. */
  isSpared?: true;
  metadata?: Metadata;
}

export interface StoredLink {
  record?: LinkRecord;
  /** The job that is checking the URL now. Others wait for its result. */
  lock?: { holder: string; until: number };
}

export const linkKey = (url: string): Key => ({ pk: `link#${digest(url)}`, sk: '-' });

export async function linkRecord(table: Table, url: string): Promise<LinkRecord | undefined> {
  return (await table.get<StoredLink>(linkKey(url)))?.data.record;
}

/** The record for a citation whose work is gone from an address that still answers. */
export function asFailure(record: LinkRecord, spacing: number): LinkRecord {
  if (record.verdict === 'dead') return record;
  const { checkedAt, repeats: strikes = { count: 1, first: checkedAt, last: checkedAt } } = record;
  return { ...record, verdict: 'dead', strikes, nextStrikeAt: strikes.last + spacing };
}

/** The record with the verdict that one citation's titles give. */
export function recordFor(record: LinkRecord, { titles }: Pick<Cited, 'titles'>, spacing: number): LinkRecord {
  if (!record.seen || !titles) return record;
  const { verdict, reason, cause, usurped } = verdictFor(record.seen, titles);
  if (cause === record.cause || (verdict === 'dead' && record.isSpared && !usurped)) return record;
  return { ...(verdict === 'dead' ? asFailure(record, spacing) : record), verdict, reason, cause, usurped };
}

/** Whether a check is no older than `span`, and says what a living page showed. */
export function isFresh({ checkedAt, verdict, cause, seen }: LinkRecord, now: number, span: number): boolean {
  const isWhole = verdict !== 'alive' || cause === 'captured' || seen !== undefined;
  return isWhole && now - checkedAt < span && !isAhead(checkedAt, now);
}
