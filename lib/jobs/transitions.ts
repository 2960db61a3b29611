import type { Retries, RetryPolicy } from '../core/retry.ts';
import { shorten } from '../core/text.ts';
import { DAY, MINUTE } from '../core/time.ts';
import { isAhead } from '../storage/wrong-clock.ts';
import type { Job, JobKind, Move, StepResult, Subject, Wake } from './job.ts';

/** How a job changes state. Nothing here reads or writes. */

type AnyKind = JobKind<Subject, string>;

/** After an unexpected error. */
export const USUAL_BACK_OFF = { first: MINUTE, factor: 4, longest: DAY } satisfies RetryPolicy;

const HISTORY_ENTRIES = 12;
const HISTORY_TEXT = 300;

export function noted(job: Job, now: number, text: string | undefined): Job {
  if (!text) return job;
  const entry = { at: now, text: shorten(text, HISTORY_TEXT) };
  const earlier = job.history.at(-1)?.text === entry.text ? job.history.slice(0, -1) : job.history;
  return { ...job, history: [...earlier.slice(1 - HISTORY_ENTRIES), entry] };
}

/** The place of one of a kind's steps, for this job. */
export function wakeTo(job: Pick<Job, 'data' | 'priority' | 'group'>, kind: AnyKind, step: string): Wake {
  const route = kind.steps[step];
  if (!route) throw new Error(`A ${kind.name} job has no step "${step}"`);
  return {
    step,
    pool: route.pool,
    queue: route.queue?.(job.data) ?? route.pool,
    priority: job.priority,
    group: job.group,
  };
}

export function requeued(job: Job, dueAt: number): Job {
  return { ...job, state: 'waiting', dueAt, lease: undefined, finishedAt: undefined, blockedReason: undefined };
}

export function woken(job: Job, wake: Wake, now: number): Job {
  const isThere = job.step === wake.step && job.state !== 'blocked';
  const cleared = { tokens: undefined, staleAt: undefined, wakeAt: undefined, wakePending: undefined };
  return requeued({ ...job, ...wake, ...cleared }, isThere ? Math.min(now, job.dueAt) : now);
}

/** An awaited job keeps its lease, and so its place in the index, until its waiters have been woken. */
function ended(job: Job, state: 'done' | 'failed', now: number): Job {
  const lease = job.awaited && (job.lease ?? { owner: '', token: '', since: now, until: now + MINUTE });
  return { ...job, state, finishedAt: now, blockedReason: undefined, lease };
}

export function moved(before: Job, kind: AnyKind, move: Move<string>, now: number): Job {
  const {
    tokens,
    staleAt,
    wakeAt,
    at = now,
  } = 'end' in move || 'block' in move ? ({} as { [field: string]: undefined }) : move;
  const { priority = before.priority, group = before.group } = move;
  const job = { ...before, priority, group, tokens, staleAt, wakeAt, keep: 'end' in move ? move.keep : undefined };
  if ('end' in move) {
    const last = { ...job, rerunRequested: undefined, wakePending: undefined };
    return job.rerunRequested ? moved(last, kind, { next: kind.first }, now) : ended(last, move.end, now);
  }
  const next = requeued({ ...job, ...wakeTo(job, kind, move.next), result: undefined }, at);
  return 'block' in move ? { ...next, state: 'blocked', blockedReason: move.block } : next;
}

/** The job after a step has given its result. */
export function advanced(before: Job, kind: AnyKind, result: StepResult<Subject, string>, now: number): Job {
  const data = 'update' in result ? result.update(before.data) : (result.data ?? before.data);
  const move = 'update' in result ? kind.schedule?.(data, now) : result;
  if (!move) throw new Error(`A ${kind.name} job has no schedule`);
  // A job with a schedule has many subjects, and its history would grow with them.
  const notes = [result.note, ...((kind.schedule ? [] : result.events) ?? []).map(({ reason }) => reason)];
  const retries = ownRetries(result.retries ?? before.retries);
  let job: Job = { ...before, data, retries, stepCount: before.stepCount + 1 };
  for (const note of notes) job = noted(job, now, note);
  job = moved(job, kind, move, now);
  return job.wakePending ? woken(job, job.wakePending, now) : job;
}

/** Without the engine's own counts. */
export function ownRetries({ error: _, crash: __, ...own }: Retries = {}): Retries | undefined {
  return Object.keys(own).length > 0 ? own : undefined;
}

/**
 * A job that was written by a clock that ran ahead, as it would be had that been now. Any other is given back as it
 * is. `createdAt` stays, because it is part of other rows' keys.
 */
export function setBack(job: Job, now: number): Job {
  const { lease, history, times = [] } = job;
  const written = Math.max(job.writtenAt, lease?.since ?? 0);
  if (!isAhead(written, now)) return job;
  const back = (time: number): number => (time > now ? Math.max(now, time - (written - now)) : time);
  const backIfTime = (name: string, value: unknown): unknown =>
    typeof value === 'number' && times.includes(name) ? back(value) : value;
  return {
    ...job,
    writtenAt: now,
    dueAt: back(job.dueAt),
    lease: lease && { ...lease, since: back(lease.since), until: back(lease.until) },
    history: history.map((entry) => ({ ...entry, at: back(entry.at) })),
    data: JSON.parse(JSON.stringify(job.data), backIfTime),
  };
}
