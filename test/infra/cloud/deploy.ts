import { readFileSync } from 'node:fs';
import { CreateTableCommand, waitUntilTableExists } from '@aws-sdk/client-dynamodb';
import { CreateQueueCommand } from '@aws-sdk/client-sqs';
import { secretsPath } from '../../../lib/app/aws/deployment.ts';
import { MINUTE } from '../../../lib/core/time.ts';
import { DynamoTable } from '../../../lib/storage/aws/dynamo-table.ts';
import { startAwsEmulators } from '../../support/aws-emulators.ts';
import { START } from '../../support/simulated-clock.ts';
import { EventSource } from './event-source.ts';
import { startGateway } from './gateway.ts';
import { REGION, resolver } from './intrinsics.ts';
import { LocalLambda } from './lambda.ts';
import { type Assembly, STACK } from './synthesize.ts';

/** A clock that the test, the fakes and the functions' threads share. */
export class SharedClock {
  readonly time = new Float64Array(new SharedArrayBuffer(8));

  constructor(start = START) {
    this.time[0] = start;
  }

  now = () => this.time[0]!;
  advance = (span: number) => {
    this.time[0] = this.now() + Math.max(0, span);
  };
  sleep = async (span: number) => this.advance(span);
}

export type Cloud = Awaited<ReturnType<typeof deploy>>;

/** Creates an assembly's resources on the emulators, and runs its functions as its rule and event sources would. */
export async function deploy(assembly: Assembly, clock: SharedClock, secrets: Record<string, string> = {}) {
  const aws = await startAwsEmulators();
  const queueUrls = new Map<string, string>();
  const gateway = await startGateway({ ...aws, queueUrls, now: clock.now });
  const resolve = resolver(assembly.template, gateway.url);
  const all = (type: string): any[] => assembly.ofType(type).map(resolve);
  const idOf = (arn: string) => arn.split(':').at(-1)!;

  const [{ id: TableName, AttributeDefinitions, KeySchema, GlobalSecondaryIndexes, BillingMode }] =
    all('DynamoDB::Table');
  await aws.dynamo.send(
    new CreateTableCommand({ TableName, AttributeDefinitions, KeySchema, GlobalSecondaryIndexes, BillingMode }),
  );
  await waitUntilTableExists({ client: aws.dynamo, maxWaitTime: 30, minDelay: 0.05, maxDelay: 0.2 }, { TableName });
  const blobs = await aws.newBlobs(all('S3::Bucket')[0].id.toLowerCase());
  for (const { id } of all('SQS::Queue')) {
    queueUrls.set(id, (await aws.sqs.send(new CreateQueueCommand({ QueueName: id }))).QueueUrl!);
  }
  const assetBucket = await aws.newBlobs(all('Lambda::Function')[0].Code.S3Bucket);
  for (const [key, path] of assembly.assets) if (key.endsWith('.json')) await assetBucket.put(key, readFileSync(path));
  for (const { Name, Value } of all('SSM::Parameter')) gateway.parameters.set(Name, Value);
  for (const [name, value] of Object.entries(secrets)) gateway.parameters.set(secretsPath(STACK) + name, value);
  for (const { id } of all('IAM::Role')) gateway.policies.set(id, []);
  for (const { Roles, PolicyDocument } of all('IAM::Policy'))
    gateway.policies.get(Roles[0])!.push(...PolicyDocument.Statement);
  gateway.policies.set('worker', all('IAM::ManagedPolicy')[0].PolicyDocument.Statement);

  /** The environment of a process that acts as `caller`: a role, 'worker', or anyone else for an administrator. */
  const envOf = (caller: string) => ({
    AWS_ACCESS_KEY_ID: caller,
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_REGION: REGION,
    AWS_ENDPOINT_URL: gateway.url,
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  const lambdas = new Map<string, LocalLambda>();
  for (const properties of all('Lambda::Function')) {
    const env = {
      ...properties.Environment.Variables,
      ...envOf(idOf(properties.Role)),
      AWS_LAMBDA_FUNCTION_NAME: properties.id,
    };
    const lambda = new LocalLambda(properties, assembly.assets.get(properties.Code.S3Key)!, env, clock.time);
    lambdas.set(properties.id, lambda);
    gateway.invocable.set(properties.id, () => lambda.invoke({}));
  }
  const sources = all('Lambda::EventSourceMapping').flatMap((mapping) => {
    const queue = all('SQS::Queue').find(({ id }) => id === idOf(mapping.EventSourceArn));
    // A FIFO queue only wakes the capture function, which its test invokes itself.
    if (queue.FifoQueue) return [];
    const urls = {
      url: queueUrls.get(queue.id),
      deadLetterUrl: queueUrls.get(idOf(queue.RedrivePolicy.deadLetterTargetArn)),
    };
    return new EventSource(aws.sqs, mapping, { ...queue, ...urls }, lambdas.get(mapping.FunctionName)!, gateway.dueAt);
  });
  const rule = all('Events::Rule').find(({ Targets }) => lambdas.has(idOf(Targets[0].Arn)));
  if (rule.ScheduleExpression !== 'rate(1 minute)') throw new Error(`Unexpected schedule ${rule.ScheduleExpression}`);
  const schedule = lambdas.get(idOf(rule.Targets[0].Arn))!;

  async function deliverUntil(end: number) {
    for (;;) {
      const times = await Promise.all(sources.map((source) => source.nextAt()));
      const first = Math.min(...times);
      if (first > Math.max(end, clock.now())) return;
      clock.advance(first - clock.now());
      await sources[times.indexOf(first)]!.deliver(clock.now());
    }
  }

  const named = <T>(items: Iterable<[string, T]>, part: string) =>
    [...items].find(([id]) => id.toLowerCase().includes(part))![1];
  const logs = () => [...lambdas.values()].flatMap(({ lines }) => lines).map((line) => JSON.parse(line));
  return {
    ...{ aws, gateway, resolve, envOf, lambdas, sources, schedule, blobs, logs },
    table: new DynamoTable(aws.dynamo, TableName),
    lambda: (name: string) => named(lambdas, name),
    queueUrl: (name: string) => named(queueUrls, name),
    denied: () => gateway.calls.filter(({ allowed }) => !allowed),
    /** Every metric value that the functions have written to their logs. */
    metrics: () =>
      logs().flatMap((line) =>
        (line._aws?.CloudWatchMetrics ?? []).flatMap(({ Namespace, Dimensions, Metrics }: any) =>
          Metrics.map(({ Name }: any) => ({
            namespace: Namespace,
            name: Name,
            dimensions: Object.fromEntries(Dimensions[0].map((key: string) => [key, line[key]])),
            value: line[Name],
          })),
        ),
      ),
    async runMinutes(minutes: number) {
      for (let minute = 0; minute < minutes; minute++) {
        const end = clock.now() + MINUTE;
        await schedule.invoke({ source: 'aws.events' });
        await deliverUntil(end);
        clock.advance(end - clock.now());
      }
    },
    async close() {
      await Promise.all([...lambdas.values()].map((lambda) => lambda.stop()));
      await gateway.close();
      await aws.close();
    },
  };
}
