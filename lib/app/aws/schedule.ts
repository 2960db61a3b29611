import type { Context } from '../../context.ts';
import { messageOf } from '../../core/errors.ts';
import { MINUTE } from '../../core/time.ts';
import { countActive } from '../../jobs/backlog.ts';
import { Dispatcher } from '../../jobs/dispatcher.ts';
import { combine, type Feature } from '../../jobs/feature.ts';
import { POOLS, type Pool } from '../../jobs/job.ts';
import { runTask, type Task, TICK } from '../../jobs/tasks.ts';
import { pipelineFeatures } from '../features.ts';
import { backlogReadings, eventReadings, feedReadings, pauseReadings, type Reading } from './gauges.ts';

/** What one run can mark and send well within its minute. */
const PER_RUN = 1000;
/** A stage that has stalled gets no more than this, so the rest keeps its order of priority in the table. */
const IN_FLIGHT = 3000;

async function dispatchPool(context: Context, dispatcher: Dispatcher, pool: Pool): Promise<void> {
  // Pools without a queue belong to workers elsewhere. Taking back a lost worker's jobs shows them as waiting.
  await dispatcher.recoverExpired(pool);
  const queue = context.sharedQueues?.[pool];
  if (!queue) return;
  const room = IN_FLIGHT - (await countActive(context.table, pool, IN_FLIGHT));
  await dispatcher.dispatch(pool, queue, Math.min(PER_RUN, room));
}

/** Most files are stored by workers, whose alarms do not reach CloudWatch. Twice an hour keeps this one raised. */
function storeTask(context: Context): Task {
  const quota = context.fileQuota;
  return { name: 'store', every: 30 * MINUTE, run: async () => quota.alarmIfNearlyFull(await quota.used()) };
}

/** The features, with metrics from the events that they log. */
export function scheduledFeatures(context: Context, emit: (reading: Reading) => void): Feature[] {
  return pipelineFeatures(context, {
    onLogged(events) {
      for (const reading of eventReadings(events, context.clock.now())) emit(reading);
    },
  });
}

/** One scheduled run. Its parts go side by side, so a slow or failing one holds back no other. */
export async function tick(
  context: Context,
  features: Feature[],
  stop: AbortSignal,
  emit: (reading: Reading) => void,
): Promise<void> {
  const { queues, workers, tasks } = combine(features);
  const dispatcher = new Dispatcher(context, { queues, workers, horizon: TICK });
  const publish = async (readings: Promise<Reading[]>): Promise<void> => {
    for (const reading of await readings) emit(reading);
  };
  const dispatches = POOLS.map((pool) => dispatchPool(context, dispatcher, pool));
  const results = await Promise.allSettled([
    ...dispatches,
    Promise.allSettled(dispatches).then(() => publish(backlogReadings(context, queues))),
    publish(feedReadings(context)),
    publish(pauseReadings(context)),
    ...[...tasks, storeTask(context)].map((task) => runTask(context, task, stop)),
  ]);
  const failures = results.flatMap((result) => (result.status === 'rejected' ? [messageOf(result.reason)] : []));
  if (failures.length > 0) throw new Error([...new Set(failures)].join('; '));
}
