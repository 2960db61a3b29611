import { STAGES } from '../../config/aws.ts';
import type { Context } from '../../context.ts';
import type { LoggedEvent } from '../../core/events.ts';
import { HOUR, SECOND } from '../../core/time.ts';
import { COUNT_CAP } from '../../jobs/backlog.ts';
import type { QueueConfig } from '../../jobs/feature.ts';
import { POOLS, type Pool } from '../../jobs/job.ts';
import { dueIn, partitionsOf } from '../../jobs/ready-queue.ts';
import { pausedUntil } from '../../limits/circuit-breaker.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import { feedStatus } from '../../wiki/changes/poll.ts';
import { readService } from '../../wiki/limits.ts';
import { resumable } from '../pause.ts';
import { COUNTED_OUTCOMES, Gauge } from './metric-names.ts';

export interface Reading {
  metric: string;
  unit: 'Seconds' | 'Count';
  value: number;
  by?: [dimension: string, value: string];
}

/** A wiki that has never answered is as far behind as it has been watched. */
async function watchedSince({ table, clock }: Context, wiki: string): Promise<number> {
  const first = (since: number | undefined): { data: number } | undefined =>
    since ? undefined : { data: clock.now() };
  return (await updateRow(table, Rows.watchedSince(wiki), first))?.data ?? clock.now();
}

export async function feedReadings(context: Context): Promise<Reading[]> {
  const { config, breakers, clock } = context;
  let worst = 0;
  const byWiki = await Promise.all(
    config.wikis.map(async ({ id }): Promise<Reading> => {
      const position = (await feedStatus(context, id))?.position ?? (await watchedSince(context, id));
      const value = Math.max(0, Math.round((clock.now() - position) / SECOND));
      if (!(await breakers.state(readService(id))).stopped) worst = Math.max(worst, value);
      return { metric: Gauge.feedLag, unit: 'Seconds', value, by: ['wiki', id] };
    }),
  );
  return [...byWiki, { metric: Gauge.worstFeedLag, unit: 'Seconds', value: worst }];
}

export async function pauseReadings({ config, breakers, clock }: Context): Promise<Reading[]> {
  const states = await Promise.all(resumable(config).map((name) => breakers.state(name)));
  const value = states.filter((state) => pausedUntil(state) > clock.now()).length;
  return [{ metric: Gauge.paused, unit: 'Count', value }];
}

async function poolReadings({ table, clock }: Context, pool: Pool, queues: string[]): Promise<Reading[]> {
  const now = clock.now();
  let waiting = 0;
  let oldest = now;
  for (const queue of queues) {
    for (const { partition, dueAt } of await partitionsOf(table, queue)) {
      if (dueAt > now) continue;
      oldest = Math.min(oldest, dueAt);
      waiting += (await dueIn(table, queue, partition, { to: now, limit: COUNT_CAP })).length;
    }
  }
  // A pool that the deployment does not use should cost nothing.
  if (waiting === 0 && !STAGES.some((stage) => stage === pool)) return [];
  return [
    { metric: Gauge.waiting, unit: 'Count', value: waiting, by: ['lane', pool] },
    { metric: Gauge.longestWait, unit: 'Seconds', value: Math.round((now - oldest) / SECOND), by: ['lane', pool] },
  ];
}

/** Read from the table, so they also cover the pools that workers outside AWS take. */
export async function backlogReadings(context: Context, queues: QueueConfig[]): Promise<Reading[]> {
  const queuesOf = (pool: Pool): string[] => [pool, ...queues.filter((it) => it.pool === pool).map(({ name }) => name)];
  return (await Promise.all(POOLS.map((pool) => poolReadings(context, pool, queuesOf(pool))))).flat();
}

/** Counted as they are logged, which takes in the work of machines outside AWS. */
export function eventReadings(events: LoggedEvent[], now: number): Reading[] {
  // Older ones, as after an import, would show as a burst of work done now.
  const names = events.flatMap(({ name, at }) => (at > now - HOUR ? name : []));
  return COUNTED_OUTCOMES.map(
    (metric): Reading => ({ metric, unit: 'Count', value: names.filter((name) => name === metric).length }),
  ).filter(({ value }) => value > 0);
}
