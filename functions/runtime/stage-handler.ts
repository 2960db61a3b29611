import { BatchProcessor, EventType, processPartialResponse } from '@aws-lambda-powertools/batch';
import type { Context as LambdaContext, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import type { Context } from '../../lib/context.ts';
import { messageOf } from '../../lib/core/errors.ts';
import { SECOND } from '../../lib/core/time.ts';
import { combine, type Feature } from '../../lib/jobs/feature.ts';
import type { Pool } from '../../lib/jobs/job.ts';
import { StepRunner } from '../../lib/jobs/step-runner.ts';
import { jobOfMessage } from '../../lib/storage/aws/sqs-queue.ts';
import { lambdaHandler } from './invocation.ts';
import { currentJob, logger } from './telemetry.ts';

/** Time for the slowest step that may just have begun: a wiki can take 200 s to save a page. */
const WIND_DOWN = 270 * SECOND;

/** Works all of a batch's jobs at once, and hands back to SQS only the messages that failed. */
export function stageHandler(
  pool: Pool,
  features: (context: Context) => Feature[],
): (event: SQSEvent, lambda: LambdaContext) => Promise<SQSBatchResponse> {
  const build = (context: Context): StepRunner => new StepRunner(context, combine(features(context)).workers);
  // The upgrade puts every job back in its queue, so messages from before it are not needed.
  const whileUpgrading = (): SQSBatchResponse => ({ batchItemFailures: [] });
  return lambdaHandler({ build, windDown: WIND_DOWN, whileUpgrading }, (steps, event: SQSEvent, deadline) => {
    const work = async ({ body, messageId }: SQSRecord): Promise<void> => {
      let job: string | undefined;
      try {
        const id = jobOfMessage(body);
        job = id;
        await deadline.bound(currentJob.run(id, () => steps.work(pool, id, deadline.stop)));
      } catch (error) {
        logger.error(job ? messageOf(error) : 'The message names no job', { job, messageId });
        throw error;
      }
    };
    return processPartialResponse(event, work, new BatchProcessor(EventType.SQS), { throwOnFullBatchFailure: false });
  });
}
