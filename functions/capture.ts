import { fileURLToPath } from 'node:url';
import {
  BROWSER_FOLDER,
  LAMBDA_BROWSER,
  LAMBDA_WIND_DOWN,
  lambdaLimits,
} from '../lib/capture/browser/lambda-limits.ts';
import type { Launch } from '../lib/capture/browser/types.ts';
import { capturePipeline } from '../lib/capture/feature.ts';
import { LAMBDA_PIPELINE } from '../lib/capture/pipelines.ts';
import { SECOND } from '../lib/core/time.ts';
import { run } from '../lib/jobs/runner.ts';
import { lambdaHandler } from './runtime/invocation.ts';

async function launch(): Promise<Launch> {
  const { default: chromium } = await import('@sparticuz/chromium');
  const executable = await chromium.executablePath(fileURLToPath(new URL(BROWSER_FOLDER, import.meta.url)));
  // The package sets these to the libraries and fonts that it unpacks.
  const { LD_LIBRARY_PATH = '', FONTCONFIG_PATH = '' } = process.env;
  return { ...LAMBDA_BROWSER, executable, env: { LD_LIBRARY_PATH, FONTCONFIG_PATH } };
}

// It takes items as any other pipeline does, so that their order and their pins hold. The event only wakes it.
export const handler = lambdaHandler(
  { build: (context) => context, windDown: LAMBDA_WIND_DOWN, whileUpgrading: () => ({ failedTasks: 0 }) },
  (context, _event, deadline) => {
    const { concurrency, maxTime, maxSize } = lambdaLimits(context.config);
    const pipeline = capturePipeline(context, {
      name: LAMBDA_PIPELINE,
      provider: 'AWS Lambda',
      region: process.env.AWS_REGION,
      concurrency,
      capturer: { launch, maxTime, maxSize },
    });
    return deadline.bound(run(context, [pipeline], { untilIdleFor: 0, lookEvery: 5 * SECOND, stop: deadline.stop }));
  },
);
