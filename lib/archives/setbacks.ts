import type { AlarmName } from '../core/reporter.ts';
import { digest, oneLine, shorten } from '../core/text.ts';
import { type Budget, endOfDay } from '../jobs/budgets.ts';
import type { Context } from '../jobs/context.ts';
import type { Job } from '../jobs/job.ts';
import { backOff } from '../jobs/transitions.ts';
import { Hosts } from '../web/hosts.ts';
import { ANONYMOUS, CAPTURE } from './budgets.ts';
import { type Refusal, type Treatment, treatmentOf } from './refusals.ts';
import type { SnapshotData, SnapshotFailure, SnapshotMove } from './snapshot.ts';

/** What a snapshot job does when a submission comes to nothing. */

/** With the growing waits between them, these outlast an outage of two weeks. */
const MAX_SETBACKS = 20;
const MESSAGE_LENGTH = 160;

const CURES: Partial<Record<AlarmName, string>> = {
  'keys-refused': 'Check CITEKEEPER_WAYBACK_KEYS against https://archive.org/account/s3.php',
  'account-blocked': 'Ask info@archive.org to lift the block, or set network.proxy',
};

/** Open while the archive rests a link's host. */
export function hostQuota(url: string): Budget {
  return { name: `wayback-host:${URL.parse(url)?.host}`, gap: 0 };
}

export function failWith(data: SnapshotData, failed: SnapshotFailure): SnapshotMove {
  const outcome = { name: 'capture-failed', reason: failed.failure, details: { cause: failed.cause } };
  return { end: 'done', data: { ...data, failed }, outcomes: [outcome] };
}

/** A submission that seemed to fail can leave a capture, so each retry looks for one first. */
export function afterSetback(data: SnapshotData, note: string, now: number, notBefore = 0): SnapshotMove {
  const setbacks = (data.setbacks ?? 0) + 1;
  const failed = setbacks > MAX_SETBACKS ? ({ cause: 'gave-up', failure: note } as const) : undefined;
  const at = Math.max(notBefore, now + backOff(setbacks));
  return { next: 'recover', at, note, data: { ...data, ticket: undefined, setbacks, failed } };
}

/** The archive makes no capture before `until` because it has one, and that one may do. */
export function afterExisting(data: SnapshotData, note: string, now: number, until: number): SnapshotMove {
  if (data.exists) return afterSetback(data, note, now, until);
  return { next: 'recover', note, data: { ...data, exists: true, startsAt: until } };
}

export async function afterRefusal(
  context: Context,
  job: Job<SnapshotData>,
  before: SnapshotData,
  refusal: Refusal,
): Promise<SnapshotMove> {
  const { budgets, clock } = context;
  const data = { ...before, ticket: undefined };
  const detail = refusal.message && `: ${shorten(oneLine(refusal.message), MESSAGE_LENGTH)}`;
  const note = `The Wayback Machine made no capture (${shorten(oneLine(refusal.code), 40)})${detail}`;
  const treatment = treatmentOf(refusal);
  const now = clock.now();
  const list = data.anonymous ? ANONYMOUS : CAPTURE;
  switch (treatment.class) {
    case 'account':
      await pauseAccount(context, list, treatment, note);
      // The link did nothing wrong, so it keeps its place in the list.
      return { next: 'submit', at: Math.min(job.createdAt, now), note, data: { ...data, submittedAt: undefined } };
    case 'quota': {
      const until = endOf(treatment.pause, now);
      if (treatment.of === 'link') return afterExisting(data, note, now, until);
      await budgets.pause(hostQuota(data.url).name, until, note);
      return afterSetback(data, note, now, until);
    }
    case 'permanent':
      if (treatment.wholeHost) await new Hosts(context).learn(data.url, 'archive-refuses', note);
      return failWith(data, { cause: treatment.cause, failure: note });
    default: {
      if (treatment.class === 'archive') await budgets.suspect(list, digest(hostQuota(data.url).name), note);
      const { failures = 0 } = data;
      const wait = treatment.waits[failures];
      const failed = wait === undefined ? { cause: treatment.cause, failure: note } : undefined;
      return { next: 'recover', at: now + (wait ?? 0), note, data: { ...data, failures: failures + 1, failed } };
    }
  }
}

async function pauseAccount(
  { budgets, clock, reporter }: Context,
  list: string,
  { pause, alarm }: Extract<Treatment, { class: 'account' }>,
  reason: string,
): Promise<void> {
  if (pause === 'growing') await budgets.fail(list, reason);
  else await budgets.pause(list, endOf(pause, clock.now()), reason);
  if (alarm) reporter.alarm(alarm, `${reason.replace(/\.$/, '')}. Captures are paused. ${CURES[alarm]}`);
}

function endOf(pause: number | 'today', now: number): number {
  return pause === 'today' ? endOfDay(now) : now + pause;
}
