import pMap from 'p-map';
import type { Context } from '../context.ts';
import { SECOND } from '../core/time.ts';
import { Dispatcher } from '../jobs/dispatcher.ts';
import { combine } from '../jobs/feature.ts';
import { isFinished } from '../jobs/job.ts';
import { ownerIsGone } from '../jobs/owner.ts';
import { StepRunner } from '../jobs/step-runner.ts';
import { pagesOf } from './crawl.ts';
import { capturePipeline, type PipelineOptions } from './feature.ts';
import { readItemJob } from './item.ts';
import { itemJobId } from './kinds.ts';
import { ownPipeline } from './pipelines.ts';

/** Someone is watching the terminal, so the waits between tries are short. */
const RETRY_AFTER = 2 * SECOND;

/**
 * Waits for an item and the pages that its depth adds, and works each that no one else has claimed. It takes no
 * other item, and so sends no heartbeat: the queue must not count on it.
 */
export async function seeThrough(
  base: Context,
  root: string,
  stop: AbortSignal,
  options: PipelineOptions = {},
): Promise<void> {
  const { table, jobs, clock, config } = base;
  const capture = { ...config.capture, retryAfter: Math.min(RETRY_AFTER, config.capture.retryAfter) };
  const context = { ...base, config: { ...config, capture } };
  const name = ownPipeline(config, options.name);
  const pipeline = combine([capturePipeline(context, { ...options, unlisted: true })]);
  const steps = new StepRunner(context, pipeline.workers);
  const dispatcher = new Dispatcher(context, { queues: [], horizon: 0 });

  const claim = (id: string): Promise<unknown> =>
    jobs.store.change(itemJobId(id), (job) =>
      job?.state === 'waiting' && job.dueAt <= clock.now() ? jobs.store.queued(job, clock.now(), 0) : undefined,
    );
  const finish = async (id: string): Promise<void> => {
    for (let job = await readItemJob(table, id); job && !isFinished(job); job = await readItemJob(table, id)) {
      if (stop.aborted) return;
      const isOurs = pipeline.workers.length > 0 && (job.data.pipeline ?? name) === name;
      if (isOurs && (await claim(id))) await steps.work('capture', job.id);
      else if (job.lease && job.lease.until <= clock.now()) await dispatcher.recoverExpired('capture');
      else if (job.lease && ownerIsGone(job.lease.owner)) await dispatcher.recoverFrom('capture', ownerIsGone);
      else await clock.sleep(SECOND, stop);
    }
  };

  try {
    const seen = new Set<string>();
    for (let ids = [root]; ids.length > 0; ids = (await pagesOf(table, root)).filter((id) => !seen.has(id))) {
      for (const id of ids) seen.add(id);
      await pMap(ids, finish, { concurrency: capture.concurrency });
    }
  } finally {
    await pipeline.close();
  }
}
