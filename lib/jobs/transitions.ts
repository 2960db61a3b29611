import { shorten } from '../core/text.ts';
import { DAY, MINUTE } from '../core/time.ts';
import type { Job, JobKind, StepResult, Subject } from './job.ts';
import { isAhead } from './wrong-clock.ts';

/** How a job changes state. Nothing here reads or writes. */

type AnyKind = JobKind<Subject, string>;

const HISTORY_ENTRIES = 12;
const HISTORY_TEXT = 300;

export function noted(job: Job, now: number, text: string | undefined): Job {
  if (!text) return job;
  const entry = { at: now, text: shorten(text, HISTORY_TEXT) };
  const earlier = job.history.at(-1)?.text === entry.text ? job.history.slice(0, -1) : job.history;
  return { ...job, history: [...earlier.slice(1 - HISTORY_ENTRIES), entry] };
}

export function waitingAt(job: Job, kind: AnyKind, step: string, dueAt: number): Job {
  const route = kind.steps[step];
  if (!route) throw new Error(`A ${kind.name} job has no step "${step}"`);
  const list = route.budget?.(job.data) ?? route.lane;
  return { ...job, state: 'waiting', step, lane: route.lane, list, dueAt, lease: undefined, finishedAt: undefined };
}

export function backInLine(job: Job, dueAt: number): Job {
  return { ...job, state: 'waiting', dueAt, lease: undefined, woken: undefined };
}

/** An awaited job keeps its lease, and so its place in the index, until its waiters have been woken. */
export function ended(job: Job, state: 'done' | 'failed', now: number): Job {
  const lease = job.awaited && (job.lease ?? { owner: '', token: '', since: now, until: now + MINUTE });
  return { ...job, state, finishedAt: now, again: undefined, lease };
}

/**
 * A job that was written by a clock that ran ahead, as it would be had that been now. Any other is given back as it
 * is. `createdAt` stays, because it is part of other rows' keys.
 */
export function setBack(job: Job, now: number): Job {
  const { lease, history, writtenAt = Math.max(job.createdAt, history.at(-1)?.at ?? 0) } = job;
  const written = Math.max(writtenAt, lease?.since ?? 0);
  if (!isAhead(written, now)) return job;
  const back = (time: number): number => (time > now ? Math.max(now, time - (written - now)) : time);
  const fields = Object.entries(job.data).map(([name, value]) => [
    name,
    job.times?.includes(name) ? back(value) : value,
  ]);
  return {
    ...job,
    writtenAt: now,
    dueAt: back(job.dueAt),
    lease: lease && { ...lease, since: back(lease.since), until: back(lease.until) },
    history: history.map((entry) => ({ ...entry, at: back(entry.at) })),
    data: Object.fromEntries(fields),
  };
}

/** One minute, then four times as long each time, up to a day. */
export function backOff(tries: number): number {
  return Math.min(DAY, MINUTE * 4 ** (tries - 1));
}

export function advanced(before: Job, kind: AnyKind, result: StepResult<Subject, string>, now: number): Job {
  const story = [result.note, ...(result.outcomes ?? []).map((outcome) => outcome.reason)];
  const job = story.reduce<Job>((current, text) => noted(current, now, text), {
    ...before,
    data: result.data ?? before.data,
    priority: result.priority ?? before.priority,
    group: result.group ?? before.group,
    turn: before.turn + 1,
    tries: 0,
    crashes: undefined,
    woken: undefined,
    overdue: undefined,
    keep: 'end' in result ? result.keep : undefined,
    waitsFor: 'waitFor' in result ? result.waitFor : undefined,
  });
  if ('end' in result) {
    return job.again ? { ...waitingAt(job, kind, kind.first, now), again: undefined } : ended(job, result.end, now);
  }
  if ('hold' in result) return { ...waitingAt(job, kind, result.next, now), state: 'held', list: result.hold };
  const dueAt = result.at ?? now;
  return waitingAt(job, kind, result.next, before.woken ? Math.min(dueAt, now) : dueAt);
}
