import { Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { Construct } from 'constructs';
import { PART_VARIABLE } from '../lib/app/aws/deployment.ts';
import { STAGES, type StageName } from '../lib/config/aws.ts';
import { LambdaHandler, type LambdaHandlerProps } from './handler.ts';
import { type Shared, UPLOAD_SECRET, WAYBACK_SECRET, WIKI_SECRETS } from './shared.ts';
import { Stage, type StageProps } from './stage.ts';

const SHAPES: Record<StageName, Pick<StageProps, 'description' | 'access' | 'batchSize' | 'batchWindow'>> = {
  validate: {
    description: 'Finds new references, and checks their links',
    // A scheduled site keeps its list of pages and its report there.
    access: { table: 'write', secrets: [WIKI_SECRETS, WAYBACK_SECRET], writeFiles: ['reports/'] },
    batchSize: 25,
    batchWindow: Duration.seconds(10),
  },
  archive: {
    description: 'Finds or makes snapshots',
    access: { table: 'write', secrets: [WIKI_SECRETS, WAYBACK_SECRET] },
    batchSize: 10,
  },
  edit: {
    description: 'Edits pages',
    access: { table: 'write', secrets: [WIKI_SECRETS], readFiles: ['logs/'] },
    batchSize: 10,
  },
};

function runs(part: StageName | 'schedule' | 'doctor'): Pick<LambdaHandlerProps, 'entry' | 'environment'> {
  return { entry: 'pipeline', environment: { [PART_VARIABLE]: part } };
}

/** The stages that `aws.elsewhere` leaves to AWS. */
export function pipelineStages(scope: Construct, shared: Shared): Stage[] {
  const { elsewhere, concurrency } = shared.config.aws;
  return STAGES.filter((name) => !elsewhere.includes(name)).map(
    (name) =>
      new Stage(scope, shared, name, {
        ...SHAPES[name],
        ...runs(name),
        // Shorter than a job's lease, so that no job is taken from a function that is still running.
        timeout: Duration.minutes(6),
        concurrency: concurrency[name],
      }),
  );
}

export function scheduledHandler(scope: Construct, shared: Shared): LambdaHandler {
  const handler = new LambdaHandler(scope, 'Schedule', shared, 'schedule', {
    ...runs('schedule'),
    description: 'Polls the wikis, hands the queues the jobs that come due, and reports metrics',
    // Shorter than its period, so that runs seldom overlap.
    timeout: Duration.seconds(58),
    concurrency: 1,
    access: {
      table: 'write',
      migrates: true,
      secrets: [WIKI_SECRETS, WAYBACK_SECRET],
      writeFiles: ['logs/', 'stats/', 'reports/'],
    },
  });
  // The next run does whatever a failed one left, so retries would only pile up.
  const once = { retryAttempts: 0, maxEventAge: Duration.minutes(1) };
  handler.function.configureAsyncInvoke(once);
  new Rule(handler, 'EveryMinute', {
    schedule: Schedule.rate(Duration.minutes(1)),
    targets: [new LambdaFunction(handler.function, once)],
  });
  return handler;
}

export function doctorHandler(scope: Construct, shared: Shared): LambdaHandler {
  const uploadSecrets = shared.config.capture.upload ? [UPLOAD_SECRET] : [];
  return new LambdaHandler(scope, 'Doctor', shared, 'doctor', {
    ...runs('doctor'),
    description: 'Answers "citekeeper doctor --stack" from an AWS address',
    timeout: Duration.minutes(3),
    concurrency: 0,
    access: { table: 'write', secrets: [WIKI_SECRETS, WAYBACK_SECRET, ...uploadSecrets] },
  });
}
