import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { beforeAll, describe, expect, it } from 'vitest';
import { parseConfig } from '../../lib/config/schema.ts';
import { resolver } from './cloud/intrinsics.ts';
import { type Assembly, synthesize } from './cloud/synthesize.ts';

const contact = 'operator@example.org';
const wikis = (count: number) =>
  Array.from({ length: count }, (_, at) => ({ id: `wiki${at}`, url: `https://wiki${at}.example.org/w/api.php` }));

describe('the template', () => {
  let assembly: Assembly;
  const all = (type: string): any[] => assembly.ofType(type);

  beforeAll(() => {
    const settings = {
      contact,
      dataDir: '/home/someone/data',
      wikis: wikis(100),
      network: { proxy: 'http://proxy.example.org:3128' },
      aws: { alarmEmail: contact },
    };
    assembly = synthesize(settings, (app) => Validations.of(app).addPlugins(new AwsSolutionsChecks(app)));
  });

  it("passes cdk-nag and CDK's validator", () => {
    const report = JSON.parse(readFileSync(join(assembly.folder, 'validation-report.json'), 'utf8'));
    expect(report.pluginReports.flatMap((plugin: any) => plugin.violations)).toEqual([]);
  });

  it('fits a new account: nothing reserved, no VPC, no image, 10 executions at most', () => {
    for (const lambda of all('Lambda::Function')) {
      expect(lambda.Runtime).toBe('nodejs24.x');
      expect([lambda.ReservedConcurrentExecutions, lambda.VpcConfig, lambda.Code.ImageUri].filter(Boolean)).toEqual([]);
      expect(lambda.MemorySize).toBeLessThanOrEqual(3008);
    }
    const limits = all('Lambda::EventSourceMapping').map((mapping) => mapping.ScalingConfig.MaximumConcurrency);
    expect(limits).toEqual([2, 2, 2]);
    expect(all('Events::Rule')).toHaveLength(1);
  });

  it('gives each queue partial failures, a dead-letter queue and a visibility that outlasts its function', () => {
    for (const mapping of all('Lambda::EventSourceMapping')) {
      const { Resources } = assembly.template;
      const queue = Resources[mapping.EventSourceArn['Fn::GetAtt'][0]].Properties;
      const deadLetters = Resources[queue.RedrivePolicy.deadLetterTargetArn['Fn::GetAtt'][0]].Properties;
      expect(mapping.FunctionResponseTypes).toEqual(['ReportBatchItemFailures']);
      expect(queue.VisibilityTimeout).toBeGreaterThanOrEqual(
        6 * Resources[mapping.FunctionName.Ref].Properties.Timeout,
      );
      expect(Resources[mapping.FunctionName.Ref].Properties.RecursiveLoop).toBe('Allow');
      expect(deadLetters.MessageRetentionPeriod).toBe(14 * 24 * 3600);
    }
  });

  it('gathers no batch where dispatch spaces the work out', () => {
    const gathering = all('Lambda::EventSourceMapping').filter((mapping) => mapping.MaximumBatchingWindowInSeconds);
    expect(gathering.map(({ id }) => id)).toEqual([expect.stringContaining('validate')]);
  });

  it('keeps the table and the bucket, expires no file, and expires every log', () => {
    const [[table], [bucket]] = [all('DynamoDB::Table'), all('S3::Bucket')] as any;
    for (const { resource } of [table, bucket]) {
      expect(resource).toMatchObject({ DeletionPolicy: 'RetainExceptOnCreate', UpdateReplacePolicy: 'Retain' });
    }
    expect(table.PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled).toBe(true);
    expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(JSON.stringify(bucket.LifecycleConfiguration)).not.toMatch(/Expir/);
    expect(all('Logs::LogGroup').map((logs) => logs.RetentionInDays)).toEqual(all('Lambda::Function').map(() => 30));
  });

  it('gives the table, its index, the bucket and the queues the ids that commit 21e75d7 deployed', () => {
    const [[table], buckets, queues] = ['DynamoDB::Table', 'S3::Bucket', 'SQS::Queue'].map(all) as any;
    expect([table, ...buckets, ...queues].map(({ id }) => id)).toEqual([
      'BotStorageTable081C0F50',
      'BotStorageBucketB9E36DF6',
      'BotvalidateDeadLetters90181084',
      'BotvalidateQueue31DD0FAC',
      'BotarchiveDeadLetters621FA307',
      'BotarchiveQueue81A69337',
      'BoteditDeadLetters0646A65F',
      'BoteditQueue79CBC4CA',
    ]);
    expect(table.GlobalSecondaryIndexes).toMatchObject([{ IndexName: 'places' }]);
  });

  it('grants no wildcard action or resource, and a scan only to the function that migrates', () => {
    const policies = [...all('IAM::Policy'), ...all('IAM::ManagedPolicy')];
    const scanning = policies.filter((policy) => JSON.stringify(policy).includes('Scan'));
    expect(scanning).toMatchObject([{ PolicyName: expect.stringContaining('Schedule') }]);
    for (const { PolicyDocument } of policies) {
      for (const { Action, Resource } of PolicyDocument.Statement) {
        expect(String(Action)).not.toMatch(/\*/);
        expect([Resource].flat()).not.toContain('*');
      }
    }
    expect(all('IAM::Role').flatMap((role) => role.ManagedPolicyArns ?? [])).toEqual([]);
  });

  it("deploys settings larger than Lambda's environment, without this machine's folder", () => {
    const resolve = resolver(assembly.template, 'https://sqs.us-east-1.amazonaws.com');
    const { settings } = JSON.parse(resolve(all('SSM::Parameter')[0].Value));
    const deployed = readFileSync(assembly.assets.get(settings.key)!, 'utf8');
    expect(deployed.length).toBeGreaterThan(4096);
    expect(deployed).not.toContain('someone');
    expect(parseConfig(JSON.parse(deployed)).wikis).toHaveLength(100);
    for (const { Environment } of all('Lambda::Function'))
      expect(JSON.stringify(resolve(Environment)).length).toBeLessThan(2048);
  });

  it('sends every alarm to the e-mail address, with its entry in the runbook', () => {
    const runbook = readFileSync(new URL('../../docs/runbook.md', import.meta.url), 'utf8');
    const [subscription] = all('SNS::Subscription');
    expect(subscription.Endpoint).toBe(contact);
    expect(JSON.stringify(all('SNS::TopicPolicy'))).toContain('cloudwatch.amazonaws.com');
    for (const alarm of all('CloudWatch::Alarm')) {
      expect(alarm.AlarmActions).toEqual([subscription.TopicArn]);
      expect(runbook).toContain(`\n## ${/runbook\.md#([\w-]+)/.exec(alarm.AlarmDescription)![1]}\n`);
    }
  });
});

it('makes no queue or function for a stage that is worked elsewhere', () => {
  const { ofType } = synthesize({ contact, aws: { elsewhere: ['archive', 'edit'] } });
  expect(ofType('SQS::Queue').map(({ id }) => /validate|archive|edit/.exec(id)![0])).toEqual(['validate', 'validate']);
  expect(ofType('Lambda::EventSourceMapping')).toHaveLength(1);
});

it.each([
  [{ contact, aws: { elswhere: 'edit' } }, 'Did you mean "elsewhere"?'],
  [{ contact, aws: { concurrency: { edit: 1 } } }, 'aws.concurrency.edit must be at least 2'],
  [{ contact, aws: { concurrency: { validate: 6 } } }, 'could run 11 at once'],
  [{}, 'contact is missing'],
  [{ contact, network: { proxy: 'http://bot:hunter2@proxy.example.org' } }, /^(?!.*hunter2).*CITEKEEPER_PROXY_LOGIN/],
])('refuses %j', (settings, message) => {
  expect(() => synthesize(settings)).toThrow(message);
});
