import { Duration, Validations } from 'aws-cdk-lib';
import { Alarm, ComparisonOperator, type IAlarm, Metric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import { ALARM_METRIC, Gauge, NAMESPACE, STACK_DIMENSION } from '../lib/app/aws/metric-names.ts';
import type { AlarmName } from '../lib/core/reporter.ts';

const RAISED: Record<AlarmName, string> = {
  'feed-gap': 'Changes left a wiki’s recent changes before they were read.',
  'feed-failing': 'A wiki’s recent changes cannot be read.',
  'account-blocked': 'A wiki or the archive has blocked the bot, or refuses its login.',
  'keys-refused': 'The archive refuses our keys.',
  'revert-jump': 'People are reverting our edits, so editing that wiki has stopped.',
  'dead-jump': 'Our own network, and not the cited sites, is failing.',
  'job-failed': 'A job has used up its tries.',
  'store-full': 'Stored files are at 80% of storage.maxSize or more.',
  'media-stuck': 'Media downloads are not getting done.',
};

export interface AlarmRule {
  /** The heading in docs/runbook.md. */
  entry: string;
  /** Tells apart alarms that share an entry. */
  of?: string;
  meaning: string;
  metric: Metric;
  /** It fires at or above this, for this many of the metric's periods in a row. Both default to 1. */
  threshold?: number;
  periods?: number;
  breachesOnSilence?: boolean;
}

/** One of our own metrics. */
export function ownMetric(
  stack: string,
  metricName: string,
  statistic: string,
  by: Record<string, string> = {},
): Metric {
  return new Metric({
    namespace: NAMESPACE,
    metricName,
    statistic,
    dimensionsMap: { [STACK_DIMENSION]: stack, ...by },
  });
}

/** The topic that all alarms go to, and the alarms that belong to no one stage. */
export class Alarms extends Construct {
  readonly topic: Topic;
  readonly all: IAlarm[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly deployment: string,
    email?: string,
  ) {
    super(scope, id);
    this.topic = new Topic(this, 'Topic', { enforceSSL: true });
    // A topic with a policy of its own loses the default one, which is what lets CloudWatch publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': this.topic.stack.account } },
      }),
    );
    if (email) this.topic.addSubscription(new EmailSubscription(email));
    Validations.of(this.topic).acknowledge({
      id: 'AwsSolutions-SNS2',
      reason: 'Alarms hold nothing secret, and CloudWatch cannot publish under the free AWS-managed key.',
    });

    this.add({
      entry: 'feed-behind',
      meaning: 'A wiki’s feed is half an hour behind, or the schedule has stopped reporting.',
      metric: ownMetric(deployment, Gauge.worstFeedLag, 'Minimum'),
      threshold: Duration.minutes(30).toSeconds(),
      periods: 6,
      breachesOnSilence: true,
    });
    for (const [name, meaning] of Object.entries(RAISED)) {
      // A long period keeps a failure that is reported now and then from sending an e-mail each time.
      const metric = ownMetric(deployment, ALARM_METRIC, 'Sum', { name }).with({ period: Duration.hours(1) });
      this.add({ entry: name, meaning, metric });
    }
  }

  add({ entry, of, meaning, metric, threshold = 1, periods = 1, breachesOnSilence }: AlarmRule): void {
    const name = of ? `${entry}-${of}` : entry;
    const alarmName = `${this.deployment}-${name}`;
    const alarm = new Alarm(this, name, {
      alarmName,
      alarmDescription: `${meaning} See docs/runbook.md#${entry} in the citekeeper package.`,
      metric,
      threshold,
      evaluationPeriods: periods,
      comparisonOperator: ComparisonOperator.GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
      treatMissingData: breachesOnSilence ? TreatMissingData.BREACHING : TreatMissingData.NOT_BREACHING,
    });
    alarm.addAlarmAction(new SnsAction(this.topic));
    // By name, so that the dashboard does not have to wait for the alarms to be created.
    this.all.push(Alarm.fromAlarmName(this, `${name}-by-name`, alarmName));
  }
}
