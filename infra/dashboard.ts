import { Duration } from 'aws-cdk-lib';
import {
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type GraphWidgetProps,
  type IMetric,
  LogQueryWidget,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import { type CountedOutcome, Gauge } from '../lib/app/aws/metric-names.ts';
import { POOLS } from '../lib/jobs/job.ts';
import { ownMetric } from './alarms.ts';
import type { LambdaHandler } from './handler.ts';
import type { Shared } from './shared.ts';
import type { Stage } from './stage.ts';

const HOUR = Duration.hours(1);

function graph(title: string, left: IMetric[], more: GraphWidgetProps = {}): GraphWidget {
  return new GraphWidget({ title, left, width: 8, leftYAxis: { min: 0, showUnits: false }, ...more });
}

export function addDashboard(scope: Construct, shared: Shared, stages: Stage[], handlers: LambdaHandler[]): Dashboard {
  const { name, config, alarms } = shared;
  const gauge = (metric: string, by: string, values: readonly string[]): IMetric[] =>
    values.map((label) => ownMetric(name, metric, 'Maximum', { [by]: label }).with({ label }));
  const hourly = (...outcomes: CountedOutcome[]): IMetric[] =>
    outcomes.map((label) => ownMetric(name, label, 'Sum').with({ label, period: HOUR }));
  const wikis = config.wikis.map(({ id }) => id);
  const worstLag = ownMetric(name, Gauge.worstFeedLag, 'Maximum').with({ label: 'worst, unless paused' });
  const rateLimit = { value: config.wayback.capturesPerMinute * 60, label: 'snapshot rate limit' };
  const inQueues = stages.flatMap(({ pool, queue, deadLetters }) => [
    queue.metricApproximateNumberOfMessagesVisible({ label: pool }),
    deadLetters.metricApproximateNumberOfMessagesVisible({ label: `${pool} dead letters` }),
  ]);
  const failures = handlers.flatMap(({ label, function: lambda }) => [
    lambda.metricErrors({ label: `${label} errors` }),
    lambda.metricThrottles({ label: `${label} throttles` }),
  ]);
  return new Dashboard(scope, 'Dashboard', {
    defaultInterval: Duration.days(1),
    widgets: [
      [
        new AlarmStatusWidget({ title: 'Alarms', alarms: alarms.all, width: 16, height: 6 }),
        graph('Services paused or resting ("citekeeper doctor" says why)', [ownMetric(name, Gauge.paused, 'Maximum')]),
      ],
      [
        graph('Seconds behind each wiki', [...gauge(Gauge.feedLag, 'wiki', wikis), worstLag]),
        graph('Jobs due and waiting (counted to 1,000 a partition)', gauge(Gauge.waiting, 'lane', POOLS)),
        graph('Seconds that the oldest has waited', gauge(Gauge.longestWait, 'lane', POOLS)),
      ],
      [
        graph('New links and verdicts an hour', hourly('added', 'alive', 'dead', 'unknown')),
        graph('Snapshots an hour', hourly('captured', 'reused', 'no-allowance'), { leftAnnotations: [rateLimit] }),
        graph('Edits saved, links edited and reverts an hour', hourly('saved', 'edited', 'reverted')),
      ],
      [
        graph('Jobs failed and links skipped an hour', hourly('failed', 'skipped')),
        graph('Function errors and throttles', failures),
        ...(stages.length > 0 ? [graph('Messages in the queues', inQueues)] : []),
      ],
      [
        new LogQueryWidget({
          title: 'Latest warnings and errors',
          logGroupNames: handlers.map(({ logs }) => logs.logGroupName),
          queryLines: [
            'fields @timestamp, level, alarm, job, message',
            'filter level in ["WARN", "ERROR"]',
            'sort @timestamp desc',
            'limit 50',
          ],
          width: 24,
        }),
      ],
    ],
  });
}
