import type { AlarmName } from '../../core/reporter.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time.ts';

/** Save Page Now's errors, by whose fault they are and so by what to do next. */

/** `target-failing` is the site's lasting failure, and `gave-up` the archive's. */
export type FailureCause =
  'target-missing' | 'target-failing' | 'refused' | 'unusable' | 'no-keys' | 'no-allowance' | 'gave-up';

export type Remediation =
  /** All captures pause, and the link is not to blame. */
  | { class: 'account'; pause: number | 'today' | 'growing'; alarm?: AlarmName }
  /** The link or its host waits, and is not to blame. */
  | { class: 'quota'; of: 'link' | 'host'; pause: number | 'today' }
  /** Tried again after each of `waits`. */
  | { class: 'archive' | 'target'; waits: number[]; cause: FailureCause }
  | { class: 'permanent'; cause: FailureCause; wholeHost?: true };

export interface Refusal {
  code: string;
  message: string;
}

const ARCHIVE: Remediation = {
  class: 'archive',
  waits: [30 * SECOND, 5 * MINUTE, HOUR, 6 * HOUR, DAY],
  cause: 'gave-up',
};
const TARGET: Remediation = { class: 'target', waits: [MINUTE, HOUR, 12 * HOUR], cause: 'target-failing' };

/** The set of codes is open, and any that is not here counts as the target's transient failure. */
const TREATMENTS: [codes: string, treatment: Remediation][] = [
  ['user-session-limit', { class: 'account', pause: MINUTE }],
  ['max-daily-bandwidth max-daily-bandwidth-from-ip daily-count', { class: 'account', pause: 'today' }],
  ['blocked-client-ip', { class: 'account', pause: 6 * HOUR, alarm: 'account-blocked' }],
  // Valid keys are also refused during overload, so they are tried again.
  ['not-logged-in', { class: 'account', pause: 'growing', alarm: 'keys-refused' }],
  ['too-many-daily-captures', { class: 'quota', of: 'link', pause: 12 * HOUR }],
  ['max-daily-bandwidth-host too-many-daily-captures-host', { class: 'quota', of: 'host', pause: 'today' }],
  ['too-many-requests host-crawling-paused', { class: 'quota', of: 'host', pause: 10 * MINUTE }],
  ['cannot-fetch celery job-failed no-browsers-available proxy-error capture-location-error', ARCHIVE],
  ['browsing-timeout soft-time-limit-exceeded redis-error browser-running-error no-result', ARCHIVE],
  ['invalid-host-resolution', { class: 'target', waits: [10 * MINUTE], cause: 'target-missing' }],
  ['not-found', { class: 'permanent', cause: 'target-missing' }],
  ['blocked blocked-url no-request', { class: 'permanent', cause: 'refused', wholeHost: true }],
  ['no-access unauthorized bad-request method-not-allowed not-implemented', { class: 'permanent', cause: 'refused' }],
  ['http-version-not-supported network-authentication-required', { class: 'permanent', cause: 'refused' }],
  ['ftp-access-denied filesize-limit invalid-url-syntax too-many-redirects', { class: 'permanent', cause: 'refused' }],
];

export const DAY_SPENT: RegExp = /cannot make more than .{0,40}captures per day|not-logged-in captures limit/i;

/** Refusals that come with no code, or with one that says less than the message. */
const FRAGMENTS: [fragment: RegExp, code: string][] = [
  [/need to be logged in/i, 'not-logged-in'],
  [/already reached the limit/i, 'user-session-limit'],
  [DAY_SPENT, 'daily-count'],
  [/crawling this host is paused/i, 'host-crawling-paused'],
  [/cannot start capture|server encountered an internal error/i, 'job-failed'],
];

export function refusalOf(statusExt: string | null | undefined, message: string | null | undefined): Refusal {
  const code = statusExt?.replace(/^error:/, '');
  // A host's or a link's quota may be worded like the account's.
  const isQuota = code !== undefined && remediationOf({ code, message: '' }).class === 'quota';
  const byMessage = isQuota ? undefined : FRAGMENTS.find(([fragment]) => fragment.test(message ?? ''))?.[1];
  return { code: byMessage ?? code ?? 'unknown', message: message ?? '' };
}

export function remediationOf({ code }: Refusal): Remediation {
  return TREATMENTS.find(([codes]) => codes.split(' ').includes(code))?.[1] ?? TARGET;
}
