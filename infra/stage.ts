import { Duration } from 'aws-cdk-lib';
import { type CfnFunction, RecursiveLoop } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import type { Pool } from '../lib/jobs/job.ts';
import { LambdaHandler, type LambdaHandlerProps } from './handler.ts';
import type { Shared } from './shared.ts';

export interface StageProps extends LambdaHandlerProps {
  /** Jobs that one invocation works at once. */
  batchSize: number;
  /**
   * How long to wait for a batch to fill. Jobs mostly wait on the network, so a fuller batch is a smaller bill. On a quiet
   * queue any window can last 20 s, which would bunch up work that dispatch has spaced out.
   */
  batchWindow?: Duration;
}

/** AWS advises this many function timeouts, so that a throttled batch can be tried again before it reappears. */
const VISIBLE_AFTER_TIMEOUTS = 6;

/** One pool on AWS: its queue, dead-letter queue, function and alarms. */
export class Stage extends Construct {
  readonly queue: Queue;
  readonly deadLetters: Queue;

  constructor(
    scope: Construct,
    private readonly shared: Shared,
    readonly pool: Pool,
    private readonly props: StageProps,
  ) {
    super(scope, pool);
    const common = { encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true };
    this.deadLetters = new Queue(this, 'DeadLetters', { ...common, retentionPeriod: Duration.days(14) });
    this.queue = new Queue(this, 'Queue', {
      ...common,
      visibilityTimeout: Duration.seconds(
        VISIBLE_AFTER_TIMEOUTS * props.timeout.toSeconds() + (props.batchWindow?.toSeconds() ?? 0),
      ),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: 5 },
    });
    shared.queues.set(pool, this.queue);
    shared.alarms.add({
      entry: 'dead-letters',
      of: pool,
      meaning: `Messages of the ${pool} stage keep failing.`,
      metric: this.deadLetters.metricApproximateNumberOfMessagesVisible(),
    });
  }

  /** Call once every stage has its queue. */
  addConsumer(): LambdaHandler {
    const { batchSize, batchWindow, ...props } = this.props;
    const handler = new LambdaHandler(this, 'Consumer', this.shared, this.pool, props);
    // Jobs count their own hops. Lambda's count runs on from one job to the next that it starts or wakes, and
    // at 16 it would drop healthy messages.
    (handler.function.node.defaultChild as CfnFunction).recursiveLoop = RecursiveLoop.ALLOW;
    handler.function.addEventSource(
      new SqsEventSource(this.queue, {
        batchSize,
        maxBatchingWindow: batchWindow,
        maxConcurrency: props.concurrency,
        reportBatchItemFailures: true,
      }),
    );
    return handler;
  }
}
