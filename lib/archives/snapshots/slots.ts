import { RetryLater } from '../../core/errors.ts';
import { endOfDay, HOUR, MINUTE, SECOND } from '../../core/time.ts';
import { isFinished, type Job } from '../../jobs/job.ts';
import { pausedUntil } from '../../limits/circuit-breaker.ts';
import { nextTokenAt, usedToday } from '../../limits/rate-limiter.ts';
import type { ArchiveContext } from '../archives.ts';
import { ANONYMOUS, CAPTURE, waybackLimits } from '../limits.ts';
import type { SavePageNow } from './save-page-now.ts';
import type { SnapshotData } from './snapshot.ts';

/** What accounts were measured to allow in August 2026. */
const USUAL_SLOTS = 3;
const MAX_SLOTS = 50;
/** A snapshot is cut off after two minutes. The slot of one that is still pending then is renewed. */
const HOLD = 5 * MINUTE;
const LONGEST_WAIT = 10 * SECOND;
const SHORTEST_POLL = 50;

/** The snapshots that the account may run at once, shared by the whole deployment. */
export class Slots {
  private account: { slots: number; until: number } | undefined;

  constructor(private readonly context: ArchiveContext) {}

  /** Waits briefly for a token and a slot together, and throws `RetryLater` if they are not near. */
  async take({ id, group, data: { anonymous, delay } }: Job<SnapshotData>, service: SavePageNow): Promise<void> {
    if (!delay) return this.takeSlotAndToken(id, service, anonymous);
    const { semaphores, clock } = this.context;
    // A group's delay runs from the submission, whose time only the account's limits decide. So it is held, not reserved.
    const [name, holder] = [`delay:${group}`, `${id} ${clock.now()}`];
    const hold = (span: number): Promise<string[]> =>
      semaphores.acquire(name, [holder], { limit: 1, until: clock.now() + span });
    const freeAt = Math.max(0, ...[...(await semaphores.holders(name)).values()].map(Number));
    if (freeAt > clock.now() && freeAt <= clock.now() + LONGEST_WAIT) await clock.sleep(freeAt - clock.now());
    if ((await hold(LONGEST_WAIT + delay)).length === 0) {
      const at = freeAt > clock.now() ? Math.min(freeAt, clock.now() + delay) : clock.now() + delay;
      throw new RetryLater('Keeping to the delay between two submissions', at);
    }
    try {
      await this.takeSlotAndToken(id, service, anonymous);
    } catch (error) {
      await semaphores.release(name, holder);
      throw error;
    }
    await hold(delay);
  }

  private async takeSlotAndToken(holder: string, service: SavePageNow, anonymous: boolean | undefined): Promise<void> {
    const { throttle, rateLimiter, breakers, semaphores, clock, config } = this.context;
    const rate = waybackLimits(config)[anonymous ? 'anonymous' : 'capture'];
    const since = clock.now();
    // The next job comes an interval after this one, so with this wait someone is there whenever a slot frees.
    const deadline = since + Math.min(LONGEST_WAIT, Math.max(SECOND, rate.interval));
    const pollEvery = Math.min(SECOND, Math.max(SHORTEST_POLL, rate.interval));
    const limit = anonymous ? 1 : await this.limit(service);
    const takeSlot = async (finished?: string[]): Promise<boolean> =>
      (await semaphores.acquire(rate.name, [holder], { limit, until: clock.now() + HOLD, finished })).length > 0;
    await breakers.check(rate.name);
    if (!(await takeSlot())) {
      await throttle.waitUntil(rate.name, Math.min(deadline, nextTokenAt(rate, await rateLimiter.state(rate.name))));
      while (!(await takeSlot(await this.finished(rate.name, service)))) {
        const pollAt = clock.now() + pollEvery;
        if (pollAt >= deadline) throw new RetryLater('Waiting for a snapshot to end', pollAt, rate.name);
        await clock.sleep(pollEvery);
      }
    }
    try {
      await throttle.acquire(rate, { since, maxWait: Math.max(0, deadline - clock.now()) });
    } catch (error) {
      await this.release(holder, anonymous);
      throw error;
    }
  }

  async renew(holder: string): Promise<void> {
    await this.context.semaphores.acquire(CAPTURE, [holder], {
      limit: MAX_SLOTS,
      until: this.context.clock.now() + HOLD,
    });
  }

  release(holder: string, anonymous?: boolean): Promise<void> {
    return this.context.semaphores.release(anonymous ? ANONYMOUS : CAPTURE, holder);
  }

  /** Each job asks after its own snapshot only now and then. Asking for them all here keeps a slot from lying idle. */
  private async finished(name: string, service: SavePageNow): Promise<string[]> {
    const { semaphores, jobs } = this.context;
    const holders = await Promise.all(
      [...(await semaphores.holders(name)).keys()].map((id) => jobs.get<SnapshotData>(id)),
    );
    const saveJobIds = holders.flatMap((job) => job?.data.saveJobId ?? []);
    const ended = saveJobIds.length > 0 ? await service.ended(saveJobIds).catch(orElse<string[]>([])) : [];
    return holders.flatMap((job) =>
      job && (isFinished(job) || ended.includes(job.data.saveJobId ?? '')) ? job.id : [],
    );
  }

  private async limit(service: SavePageNow): Promise<number> {
    const { config, clock } = this.context;
    if (config.wayback.capturesAtOnce) return config.wayback.capturesAtOnce;
    if (!this.account || this.account.until <= clock.now()) {
      const slots = (await service.slots().catch(orElse(undefined))) || USUAL_SLOTS;
      this.account = { slots: Math.min(MAX_SLOTS, slots), until: clock.now() + HOUR };
    }
    return this.account.slots;
  }
}

function orElse<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof RetryLater) return fallback;
    throw error;
  };
}

export interface Quota {
  /** The usual time between two submissions. */
  interval: number;
  leftToday: number;
  /** Set while no snapshot can be made. */
  paused?: { until: number; reason: string };
}

/** What is left of the quota of snapshots, for a command to tell its user. */
export async function snapshotQuota(context: ArchiveContext, anonymous: boolean): Promise<Quota> {
  const { name, interval, perDay = 0 } = waybackLimits(context.config)[anonymous ? 'anonymous' : 'capture'];
  const [state, now] = [await context.breakers.state(name), context.clock.now()];
  const leftToday = Math.max(0, perDay - usedToday(await context.rateLimiter.state(name), now));
  if (pausedUntil(state) > now) {
    const reason = state.stopped?.reason ?? state.reason ?? 'Snapshots are paused';
    return { interval, leftToday, paused: { until: pausedUntil(state), reason } };
  }
  const spent = { until: endOfDay(now), reason: `The daily quota of ${perDay} snapshots is used up` };
  return { interval, leftToday, paused: leftToday === 0 ? spent : undefined };
}
