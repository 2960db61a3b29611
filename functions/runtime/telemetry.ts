import { AsyncLocalStorage } from 'node:async_hooks';
import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import type { Reading } from '../../lib/app/aws/gauges.ts';
import { ALARM_METRIC, NAMESPACE } from '../../lib/app/aws/metric-names.ts';
import type { Reporter } from '../../lib/core/reporter.ts';

/** Powertools takes the service's name, which is the stack's, from the environment. */
export const logger: Logger = new Logger();
const metrics = new Metrics({ namespace: NAMESPACE });

/** The job in flight, so that every line logged on its behalf carries its id. */
export const currentJob = new AsyncLocalStorage<string>();

export function emit({ metric, unit, value, by }: Reading): void {
  const single = metrics.singleMetric();
  if (by) single.addDimension(...by);
  single.addMetric(metric, unit, value);
}

export const reporter: Reporter = {
  info: (message, fields) => logger.info(message, { job: currentJob.getStore(), ...fields }),
  warn: (message, fields) => logger.warn(message, { job: currentJob.getStore(), ...fields }),
  alarm(alarm, message) {
    logger.error(message, { job: currentJob.getStore(), alarm });
    emit({ metric: ALARM_METRIC, unit: 'Count', value: 1, by: ['name', alarm] });
  },
  event: ({ reason, name, job, url, wiki, page }) => logger.info(reason, { outcome: name, job, url, wiki, page }),
};
