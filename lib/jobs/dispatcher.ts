import pMap from 'p-map';
import { digest } from '../core/text.ts';
import { DAY, HOUR, MINUTE } from '../core/time.ts';
import type { Message, Queue } from '../storage/queue.ts';
import { allEntries, LAST, sortable } from '../storage/rows.ts';
import type { IndexEntry } from '../storage/table.ts';
import { type BudgetState, freeAt, type ListedBudget, pausedUntil, usableSince } from './budgets.ts';
import type { Context } from './context.ts';
import { isFinished, type Job, type Lane, staysDue } from './job.ts';
import { activeList, jobIdOf, jobRow, type Line, readPlace } from './places.ts';
import { dueIn, type LineHead, linesOf, takeTurns } from './ready-list.ts';
import { bringBack } from './stranded.ts';
import { claimRun } from './tasks.ts';
import { backInLine, ended, noted } from './transitions.ts';

const MAX_WAIT_DAYS = 30;
const ENDED_PER_ROUND = 200;
const RECOVERED_PER_ROUND = 1000;
const CRASHES_TOGETHER = 3;
const WRITES_AT_ONCE = 16;
const NEVER = Number.POSITIVE_INFINITY;

export interface DispatchOptions {
  budgets: ListedBudget[];
  /** How far ahead to hand out work: the time until the next round, at the most. */
  horizon: number;
  /** Which lines the queues' workers can do. The default is all. */
  accepts?: (line: Line) => boolean;
}

/** What a ready list could hand out now. */
interface Survey {
  list: ListedBudget;
  due: LineHead[];
  /** The earliest start that its budget allows. */
  from: number;
  dueBy: number;
  nextAt: number;
}

/** Hands the queues the jobs that come due. No cost here grows with the backlog. */
export class Dispatcher {
  private readonly turns = new Map<string, number>();

  constructor(
    private readonly context: Context,
    private readonly options: DispatchOptions,
  ) {}

  /** Sends up to `room` of a lane's jobs. Gives the earliest time at which there could be more to send. */
  async dispatch(lane: Lane, queue: Queue, room: number): Promise<number> {
    const surveys = await Promise.all(this.listsOf(lane).map((list) => this.survey(list)));
    const ready = surveys.filter(({ due }) => due.length > 0);
    const goesFirst = ready.filter(({ list }) => list.goesFirst);
    for (const survey of goesFirst) room -= await this.send(survey, queue, room);

    // Lists share the room and take turns to start, so that one's backlog never holds up another's work.
    const rest = ready.filter((survey) => !goesFirst.includes(survey));
    const round = rest.length > 1 ? this.nextTurn(`lists of ${lane}`, 1) : 0;
    let hungry = [...rest.splice(round % Math.max(1, rest.length)), ...rest];
    for (let pass = 0; pass < 2 && room > 0; pass++) {
      const wantMore: Survey[] = [];
      for (const [at, survey] of hungry.entries()) {
        const share = Math.ceil(room / (hungry.length - at));
        const sent = await this.send(survey, queue, share);
        if (sent === share) wantMore.push(survey);
        room -= sent;
      }
      hungry = wantMore;
    }
    return Math.min(...surveys.map(({ nextAt }) => nextAt));
  }

  /** Takes back the jobs whose message was lost, whose worker fell silent, or that a wrong clock left in the future. */
  async recoverExpired(lane: Lane): Promise<void> {
    const lists = this.listsOf(lane).map(({ name }) => name);
    // Processes that serve other lists of the lane look for themselves.
    const look = { name: `stranded#${digest(lists.join())}`, every: HOUR };
    if (await claimRun(this.context, look)) await bringBack(this.context, lane, lists);
    const now = this.context.clock.now();
    const range = { to: sortable(now) + LAST, limit: RECOVERED_PER_ROUND };
    const entries = await this.context.table.queryIndex(activeList(lane), range);
    await pMap(entries, (entry) => this.takeBack(entry, ({ until }) => until <= now), { concurrency: WRITES_AT_ONCE });
  }

  /** Takes back, without waiting for their leases, the jobs of processes that are known to be gone. */
  async recoverFrom(lane: Lane, isGone: (owner: string) => boolean): Promise<void> {
    for await (const entry of allEntries(this.context.table, activeList(lane))) {
      await this.takeBack(entry, ({ owner }) => isGone(owner));
    }
  }

  private listsOf(lane: Lane): ListedBudget[] {
    return [...this.options.budgets.filter((budget) => budget.lane === lane), { name: lane, gap: 0, lane }];
  }

  private async takeBack(entry: IndexEntry, isLost: (lease: NonNullable<Job['lease']>) => boolean): Promise<void> {
    const { jobs, clock, random } = this.context;
    await jobs.store.change(jobIdOf(entry.row), (job) => {
      if (!job?.lease || !isLost(job.lease)) return undefined;
      // Writing a finished job again wakes its waiters.
      if (isFinished(job)) return job;
      if (job.state === 'queued') return backInLine(job, job.dueAt);
      // One job that kills its process takes the others in hand with it, so after a few crashes they are spread out.
      const { crashes = 0 } = job;
      const spread = crashes < CRASHES_TOGETHER ? 0 : Math.min(DAY, MINUTE * 2 ** (crashes - CRASHES_TOGETHER));
      const dueAt = spread ? clock.now() + Math.ceil(random() * spread) : job.dueAt;
      return noted(
        { ...backInLine(job, dueAt), tries: job.tries + 1, crashes: crashes + 1 },
        clock.now(),
        'Its worker stopped',
      );
    });
  }

  private async survey(list: ListedBudget): Promise<Survey> {
    const { table, budgets, clock } = this.context;
    const heads = (await linesOf(table, list.name)).filter(({ line }) => this.options.accepts?.(line) ?? true);
    if (heads.length === 0) return { list, due: [], from: NEVER, dueBy: 0, nextAt: NEVER };
    const now = clock.now();
    const horizon = now + this.options.horizon;
    const state = await budgets.state(list.name);
    const from = Math.max(now, freeAt(state));
    // A scarce turn is not kept for a job that is not due yet.
    const dueBy = list.gap > 0 ? now : horizon;
    const due = from > horizon ? [] : heads.filter(({ dueAt }) => dueAt <= dueBy);
    if (due.length > 0 && list.gap > 0) await this.endOverdue(list, due, state);
    const nextAt = due.length > 0 ? now : Math.max(from, Math.min(...heads.map(({ dueAt }) => dueAt)));
    return { list, due, from, dueBy, nextAt };
  }

  private async send({ list, due, from, dueBy }: Survey, queue: Queue, room: number): Promise<number> {
    if (room <= 0) return 0;
    const { table, budgets, clock } = this.context;
    const now = clock.now();
    const horizon = now + this.options.horizon;
    const limit = Math.min(room, list.gap > 0 ? Math.floor(this.options.horizon / list.gap) + 1 : room);
    const lines = await Promise.all(
      due.map(async ({ line }) => ({ line, items: await dueIn(table, list.name, line, { to: dueBy, limit }) })),
    );
    const found = lines.reduce((sum, { items }) => sum + items.length, 0);
    const count = Math.min(limit, found);
    const { starts, turn } =
      list.gap > 0
        ? await budgets.plan(list, count, horizon)
        : { starts: Array<number>(count).fill(from), turn: this.nextTurn(list.name, count) };
    const picked = takeTurns(lines, starts.length, turn);
    const marked = await pMap(picked, (entry, at) => this.markQueued(entry, starts[at] ?? now), {
      concurrency: WRITES_AT_ONCE,
    });
    const messages = marked.filter((message) => message !== undefined);
    await queue.send(messages);
    return messages.length;
  }

  /** Where nothing is scarce, turns are not worth a write. A new process starts from the minute, so they still rotate. */
  private nextTurn(name: string, count: number): number {
    const turn = this.turns.get(name) ?? Math.floor(this.context.clock.now() / MINUTE);
    this.turns.set(name, turn + count);
    return turn;
  }

  private async markQueued(entry: IndexEntry, start: number): Promise<Message | undefined> {
    const { table, jobs, clock } = this.context;
    const row = await table.get<Job>(entry.row);
    if (row?.index?.sk !== entry.index.sk) return undefined;
    const at = Math.max(start, readPlace(entry.index.sk).dueAt);
    const written = await table.put(jobRow(jobs.store.queued(row.data, at, 0)), row.version);
    return written && { job: row.data.id, delay: at - clock.now() };
  }

  private async endOverdue(list: ListedBudget, heads: LineHead[], state: BudgetState): Promise<void> {
    const { table, jobs, outcomes, budgets, clock } = this.context;
    // Time in which nothing was running says nothing about the allowance, so it stops deadlines as an outage does.
    const oldest = Math.min(...heads.map(({ dueAt }) => dueAt));
    const unservedSince = Math.max(oldest, state.plannedUntil, pausedUntil(state));
    const known = clock.now() - unservedSince > DAY ? await budgets.notePause(list.name, unservedSince) : state;
    const cutoff = usableSince(known, clock.now(), MAX_WAIT_DAYS * DAY);
    const reason = `No allowance: it waited ${MAX_WAIT_DAYS} days for a turn at ${list.name}`;
    for (const { line } of heads.filter(({ dueAt }) => dueAt < cutoff)) {
      for (const entry of await dueIn(table, list.name, line, { to: cutoff, limit: ENDED_PER_ROUND })) {
        const row = await jobs.store.read(jobIdOf(entry.row));
        if (row?.index?.sk !== entry.index.sk) continue;
        const [job, now] = [row.data, clock.now()];
        if (!staysDue(job)) await outcomes.record(job, [{ name: 'no-allowance', reason }]);
        // One that stays is kept near the head of its line, and out of this search for a day.
        const next = staysDue(job)
          ? backInLine(job, cutoff + DAY)
          : noted(ended({ ...job, turn: job.turn + 1, overdue: true }, 'done', now), now, reason);
        await jobs.store.change(job.id, (current) => (current === job ? next : undefined), row);
      }
    }
  }
}
