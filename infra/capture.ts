import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Duration, Size, Validations } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { SqsQueue } from 'aws-cdk-lib/aws-events-targets';
import { Architecture, Code } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { BROWSER_FOLDER, LAMBDA_TIMEOUT, lambdaLimits } from '../lib/capture/browser/lambda-limits.ts';
import { UsageError } from '../lib/core/errors.ts';
import { BROWSER_DRIVER, bundleFolder, scratchFolder } from './bundling.ts';
import { LambdaHandler } from './handler.ts';
import type { Shared } from './shared.ts';

const BROWSER_PACKAGE = '@sparticuz/chromium';

/** The pipeline that `capture.lambda` asks for. */
export function captureHandlers(scope: Construct, shared: Shared): LambdaHandler[] {
  const { config } = shared;
  if (!config.capture.lambda) return [];
  const timeout = Duration.millis(LAMBDA_TIMEOUT);
  const handler = new LambdaHandler(scope, 'Capture', shared, 'capture', {
    entry: 'capture',
    code: Code.fromAsset(packageWithBrowser()),
    description: 'Captures pages with a browser',
    timeout,
    concurrency: 1,
    // A failed run holds up the next for its whole timeout, so errors never come in a row.
    errorPeriods: 1,
    // The browser is built for x86 only, and this is the most memory that a new account may ask for.
    architecture: Architecture.X86_64,
    memorySize: 3008,
    ephemeralStorageSize: Size.mebibytes(lambdaLimits(config).diskMegabytes),
    access: {
      table: 'write',
      writeFiles: ['captures/'],
      secrets: config.capture.upload ? ['CITEKEEPER_UPLOAD_KEYS'] : [],
    },
  });

  // Runs last longer than a minute, and a new account cannot reserve concurrency. But Lambda takes
  // the messages of one FIFO group in turn, so that only one run is ever under way.
  const wakeUps = new Queue(handler, 'WakeUps', {
    fifo: true,
    contentBasedDeduplication: true,
    encryption: QueueEncryption.SQS_MANAGED,
    enforceSSL: true,
    visibilityTimeout: timeout,
    // A message that expired during its run would let the next one start.
    retentionPeriod: Duration.hours(1),
  });
  Validations.of(wakeUps).acknowledge({
    id: 'AwsSolutions-SQS3',
    reason: 'The messages only wake the function, and another comes each minute.',
  });
  new Rule(handler, 'EveryMinute', {
    schedule: Schedule.rate(Duration.minutes(1)),
    targets: [new SqsQueue(wakeUps, { messageGroupId: 'capture' })],
  });
  handler.function.addEventSource(new SqsEventSource(wakeUps, { batchSize: 10 }));
  return [handler];
}

/** The bundle, with the driver and the browser beside it. They are too large to ship in our own package. */
function packageWithBrowser(): string {
  const { resolve } = createRequire(import.meta.url);
  let browserModule: string;
  try {
    browserModule = resolve(BROWSER_PACKAGE);
  } catch {
    throw new UsageError(`capture.lambda needs a browser to deploy. Run "npm install ${BROWSER_PACKAGE}@147".`);
  }
  const folder = scratchFolder();
  const copy = (from: string, to: string): void =>
    cpSync(from, join(folder, to), { recursive: true, dereference: true });
  copy(bundleFolder('capture'), '.');
  copy(dirname(resolve(`${BROWSER_DRIVER}/package.json`)), join('node_modules', BROWSER_DRIVER));
  copy(join(dirname(browserModule), '../../bin'), BROWSER_FOLDER);
  return folder;
}
