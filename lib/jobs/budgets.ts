import { RetryLater } from '../core/errors.ts';
import { type Clock, DAY, HOUR, MINUTE, SECOND } from '../core/time.ts';
import { updateRow } from '../storage/rows.ts';
import type { Key, Table } from '../storage/table.ts';
import type { Lane } from './job.ts';
import { isAhead } from './wrong-clock.ts';

/** One limiter and one circuit breaker, shared by the whole deployment. */
export interface Budget {
  name: string;
  /** The time between two uses. */
  gap: number;
  /** The most uses in one UTC day. */
  perDay?: number;
  /** Lets a use come early to make up for a wait before it, while no run of this many is faster than the pace. */
  window?: number;
}

/** A budget with a ready list, from which `dispatch` takes jobs at the budget's pace. */
export interface ListedBudget extends Budget {
  lane: Lane;
  /** How many uses a job usually needs. The default is 1. */
  usesPerJob?: number;
  /** Served before the other lists of its lane, rather than in turn. */
  goesFirst?: boolean;
}

export interface BudgetState {
  /** The earliest time of the next use. */
  nextAt: number;
  /** How far ahead `dispatch` has handed out work. */
  plannedUntil: number;
  /** Jobs handed out so far, by which groups take turns. */
  turn: number;
  /** Failures in a row. */
  failures: number;
  /** Recent times when the breaker was open. Deadlines stand still during them. */
  pauses: { from: number; until: number }[];
  reason?: string;
  /** Why the budget is stopped until the operator resumes it. */
  stopped?: { since: number; reason: string };
  /** Who holds a slot, and until when. */
  slots: Record<string, number>;
  /** Uses on the day that ends at `until`, for a budget with a daily count. */
  day?: { until: number; used: number };
  /** The times of the last uses, for a budget with a window. */
  recent?: number[];
  /** What has failed since the last success, while that is too little to blame the service. */
  suspects?: string[];
  /** By the writer's clock. */
  writtenAt?: number;
}

export interface Slot {
  holder: string;
  limit: number;
  until: number;
  /** Holders that are known to have finished. */
  finished?: string[];
}

export interface Booking {
  /** Turns to book in the one write. The caller spaces them. */
  uses?: number;
  maxSleep?: number;
  /** The turn comes only together with this slot. */
  slot?: Slot;
  /** When the caller began to wait. A budget with a window makes up for some of the time since. */
  since?: number;
}

/** A Lambda is billed while it sleeps, so longer waits go back to the table. */
const MAX_SLEEP = 5 * SECOND;
const MAX_PAUSES = 20;
const SUSPECTS_TO_OPEN = 3;
/** The share of a gap that can be made up, which keeps two uses from coming back to back. */
const MAX_CATCH_UP = 0.5;
const KEEP_IDLE = 90 * DAY;
const UNUSED: BudgetState = { nextAt: 0, plannedUntil: 0, turn: 0, failures: 0, pauses: [], slots: {} };

const keyOf = (name: string): Key => ({ pk: `budget#${name}`, sk: '-' });

/** When the breaker closes: in the past if it is closed, and never if the budget is stopped. */
export function pausedUntil(state: BudgetState): number {
  return state.stopped ? Number.POSITIVE_INFINITY : (state.pauses.at(-1)?.until ?? 0);
}

/** The time since which the budget has been usable for `span` in all. */
export function usableSince(state: BudgetState, now: number, span: number): number {
  let since = now - span;
  for (const { from, until } of state.pauses.toReversed()) if (until > since) since -= Math.min(until, now) - from;
  return since;
}

/** The earliest time at which more of a budget's work may start. */
export function freeAt(state: BudgetState): number {
  return Math.max(state.nextAt, state.plannedUntil, pausedUntil(state));
}

export function endOfDay(time: number): number {
  return (Math.floor(time / DAY) + 1) * DAY;
}

export function usedToday(state: BudgetState, now: number): number {
  return state.day && state.day.until > now ? state.day.used : 0;
}

function withSlot(state: BudgetState, now: number, slot: Slot): BudgetState['slots'] | undefined {
  const { holder, limit, until, finished = [] } = slot;
  const others = Object.entries(state.slots).filter(
    ([other, expiry]) => other !== holder && expiry > now && !finished.includes(other),
  );
  return others.length < limit ? Object.fromEntries([...others, [holder, until]]) : undefined;
}

/** The earliest time of the next use. */
export function nextTurn({ gap, window }: Budget, state: BudgetState): number {
  const runStart = window ? state.recent?.at(-window) : undefined;
  return Math.max(state.nextAt, window && runStart ? runStart + window * gap : 0);
}

function paced({ gap, window }: Budget, state: BudgetState, turnAt: number, booking: Booking): BudgetState {
  const { uses = 1, since = turnAt } = booking;
  const madeUp = window ? Math.min(gap * MAX_CATCH_UP, turnAt - Math.max(since, state.nextAt)) : 0;
  const recent = window ? [...(state.recent ?? []), turnAt].slice(-window) : undefined;
  return { ...state, recent, nextAt: turnAt + gap * uses - madeUp };
}

function refuseIfPaused(name: string, state: BudgetState, now: number): void {
  if (pausedUntil(state) <= now) return;
  const reason = state.stopped?.reason ?? state.reason ?? `${name} is paused`;
  throw new RetryLater(reason, state.stopped ? now + MINUTE : pausedUntil(state), name);
}

function withPause(state: BudgetState, from: number, until: number): BudgetState['pauses'] {
  const last = state.pauses.at(-1);
  // One failed probe between two pauses does not end an outage.
  const continues = last && from <= last.until + (state.failures > 0 ? HOUR : 0);
  return continues
    ? [...state.pauses.slice(0, -1), { from: Math.min(from, last.from), until: Math.max(until, last.until) }]
    : [...state.pauses.slice(1 - MAX_PAUSES), { from, until }];
}

/** A budget that was written by a clock that ran ahead has no wait left. A stop holds. */
function present(state: BudgetState, now: number): BudgetState {
  const { writtenAt = Math.max(state.nextAt, state.plannedUntil, state.pauses.at(-1)?.until ?? 0) - DAY } = state;
  if (!isAhead(writtenAt, now)) return state;
  const pauses = state.pauses.flatMap(({ from, until }) => (from < now ? { from, until: Math.min(until, now) } : []));
  const stopped = state.stopped && { ...state.stopped, since: Math.min(state.stopped.since, now) };
  return { ...UNUSED, turn: state.turn, pauses, stopped };
}

export class Budgets {
  /** Budgets last seen with failures, so that a success costs a write only after trouble. */
  private readonly troubled = new Set<string>();

  constructor(
    private readonly table: Table,
    private readonly clock: Clock,
  ) {}

  async state(name: string): Promise<BudgetState> {
    return present((await this.table.get<BudgetState>(keyOf(name)))?.data ?? UNUSED, this.clock.now());
  }

  /** Call before each use. Sleeps for a turn that is near, and throws `RetryLater` for one that is not. */
  async take(budget: Budget, maxSleep: number = MAX_SLEEP): Promise<void> {
    await this.book(budget, { maxSleep });
  }

  /** Like `take`. Gives false, and spends nothing, when the slot that was asked for is not free. */
  async book(budget: Budget, booking: Booking): Promise<boolean> {
    const { name, gap, perDay } = budget;
    const { uses = 1, maxSleep = MAX_SLEEP, slot } = booking;
    let turnAt = 0;
    let booked = false;
    await this.update(name, (state, now) => {
      if (state.failures > 0 || state.suspects) this.troubled.add(name);
      refuseIfPaused(name, state, now);
      turnAt = Math.max(now, nextTurn(budget, state));
      if (turnAt - now > maxSleep) throw new RetryLater(`Waiting for a turn at ${name}`, turnAt, name);
      const day = perDay === undefined ? undefined : { until: endOfDay(turnAt), used: usedToday(state, turnAt) + uses };
      if (day && perDay !== undefined && day.used > perDay) {
        throw new RetryLater(`The day's ${perDay} turns at ${name} are spent`, day.until, name);
      }
      const slots = slot ? withSlot(state, now, slot) : state.slots;
      booked = slots !== undefined;
      return slots && (gap > 0 || slot || day) ? { ...paced(budget, state, turnAt, booking), slots, day } : undefined;
    });
    if (booked && turnAt > this.clock.now()) await this.waitFor(name, turnAt);
    return booked;
  }

  /** Sleeps until a booked turn, which is lost if the breaker has opened since. */
  async waitFor(name: string, turnAt: number): Promise<void> {
    if (turnAt > this.clock.now()) await this.clock.sleep(turnAt - this.clock.now());
    refuseIfPaused(name, await this.state(name), this.clock.now());
  }

  /** Opens the breaker until a known time. Gives the error for the caller to throw. */
  async pause(name: string, until: number, reason: string): Promise<RetryLater> {
    await this.update(name, (state, now) => ({ ...state, reason, pauses: withPause(state, now, until) }));
    return new RetryLater(reason, until, name);
  }

  /** Records that nothing ran from a time until now, so that deadlines stand still for that span. */
  notePause(name: string, from: number): Promise<BudgetState> {
    return this.update(name, (state, now) => ({ ...state, pauses: withPause(state, from, now) }));
  }

  /** Opens the breaker for `first`, and for twice as long after each further failure, up to `longest`. */
  async fail(name: string, reason: string, first: number = MINUTE, longest: number = HOUR): Promise<RetryLater> {
    this.troubled.add(name);
    const after = await this.update(name, (state, now) => {
      // Requests that were in flight together are one failure.
      if (pausedUntil(state) > now) return undefined;
      const until = now + Math.min(longest, first * 2 ** state.failures);
      return { ...state, reason, failures: state.failures + 1, pauses: withPause(state, now, until) };
    });
    return new RetryLater(reason, Math.min(pausedUntil(after), this.clock.now() + longest), name);
  }

  /** For a failure that one awkward subject could cause: it counts once several have failed with no success between. */
  async suspect(name: string, subject: string, reason: string): Promise<void> {
    this.troubled.add(name);
    const { suspects = [] } = await this.update(name, (state) => {
      const known = state.suspects ?? [];
      const adds = known.length < SUSPECTS_TO_OPEN && !known.includes(subject);
      return adds ? { ...state, suspects: [...known, subject] } : undefined;
    });
    if (suspects.length >= SUSPECTS_TO_OPEN) await this.fail(name, reason);
  }

  async succeed(name: string): Promise<void> {
    if (this.troubled.delete(name))
      await this.update(name, (state) => ({ ...state, failures: 0, suspects: undefined }));
  }

  /** Stops the budget until `resume`. */
  async stop(name: string, reason: string): Promise<void> {
    await this.update(name, (state, now) => ({ ...state, stopped: { since: state.stopped?.since ?? now, reason } }));
  }

  /** Lifts a stop, and closes the breaker. Says whether it did either. */
  async resume(name: string, { unlessStopped = false } = {}): Promise<boolean> {
    let lifted = false;
    await this.update(name, (state, now) => {
      lifted = pausedUntil(state) > now && !(unlessStopped && state.stopped);
      if (!lifted) return undefined;
      const pauses = state.stopped ? withPause(state, state.stopped.since, now) : state.pauses;
      const over = pauses.map((pause) => ({ ...pause, until: Math.min(pause.until, now) }));
      return { ...state, stopped: undefined, reason: undefined, failures: 0, plannedUntil: 0, pauses: over };
    });
    return lifted;
  }

  /** Holds one of `limit` slots until it is released or `until` passes. Holding one again renews it. */
  async holdSlot(name: string, holder: string, limit: number, until: number): Promise<boolean> {
    let held = false;
    await this.update(name, (state, now) => {
      const slots = withSlot(state, now, { holder, limit, until });
      held = slots !== undefined;
      return slots && { ...state, slots };
    });
    return held;
  }

  async releaseSlot(name: string, holder: string): Promise<void> {
    await this.update(name, (state) => {
      const { [holder]: held, ...slots } = state.slots;
      return held === undefined ? undefined : { ...state, slots };
    });
  }

  /** Keeps `dispatch` from handing out this budget's work before a time. */
  async postpone(name: string, until: number): Promise<void> {
    await this.update(name, (state) => (until > state.plannedUntil ? { ...state, plannedUntil: until } : undefined));
  }

  /** Books start times on a paced budget, none later than `horizon`. Overlapping dispatchers get different ones. */
  async plan(budget: ListedBudget, wanted: number, horizon: number): Promise<{ starts: number[]; turn: number }> {
    const pace = budget.gap * (budget.usesPerJob ?? 1);
    let plan = { starts: [] as number[], turn: 0 };
    await this.update(budget.name, (state, now) => {
      const first = Math.max(now, freeAt(state));
      const count = first > horizon ? 0 : Math.min(wanted, Math.floor((horizon - first) / pace) + 1);
      plan = { starts: Array.from({ length: count }, (_, at) => first + at * pace), turn: state.turn };
      return count > 0 ? { ...state, plannedUntil: first + count * pace, turn: state.turn + count } : undefined;
    });
    return plan;
  }

  private async update(
    name: string,
    change: (state: BudgetState, now: number) => BudgetState | undefined,
  ): Promise<BudgetState> {
    const row = await updateRow<BudgetState>(this.table, keyOf(name), (state = UNUSED) => {
      const now = this.clock.now();
      const data = change(present(state, now), now);
      return data && { data: { ...data, writtenAt: now }, expiresAt: data.stopped ? undefined : now + KEEP_IDLE };
    });
    return present(row?.data ?? UNUSED, this.clock.now());
  }
}
