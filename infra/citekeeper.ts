import { CfnOutput, Stack, Token } from 'aws-cdk-lib';
import type { Dashboard } from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { ManagedPolicy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { StringParameter } from 'aws-cdk-lib/aws-ssm';
import { Construct } from 'constructs';
import { deploymentParameter, type PublishedDeployment } from '../lib/app/aws/deployment.ts';
import { STACK_NAME } from '../lib/config/aws.ts';
import { UsageError } from '../lib/core/errors.ts';
import { FORMAT_VERSION } from '../lib/storage/format.ts';
import { captureHandlers } from './capture.ts';
import { addDashboard } from './dashboard.ts';
import { doctorHandler, pipelineStages, scheduledHandler } from './pipeline.ts';
import { loadSettings, type SettingsSource } from './settings.ts';
import { Shared } from './shared.ts';
import { viewerHandlers } from './viewer.ts';

export interface CitekeeperProps extends SettingsSource {
  /** What `--stack` calls this deployment. The default is the name of the enclosing stack. */
  readonly name?: string;
}

/** A whole deployment: schedule, stages, storage, dashboard and alarms. */
export class Citekeeper extends Construct {
  readonly table: ITable;
  readonly bucket: IBucket;
  readonly alarmTopic: ITopic;
  readonly dashboard: Dashboard;
  /** Attach this to the user or role that `citekeeper worker --stack` runs as. */
  readonly workerPolicy: ManagedPolicy;

  constructor(scope: Construct, id: string, props: CitekeeperProps = {}) {
    super(scope, id);
    const stack = Stack.of(this);
    const name = props.name ?? stack.stackName;
    if (Token.isUnresolved(name) || !STACK_NAME.test(name)) {
      throw new UsageError('Give the Citekeeper construct a name of up to 64 letters, digits and hyphens.');
    }
    const shared = new Shared(this, name, loadSettings(props));
    const stages = pipelineStages(this, shared);
    const handlers = [
      scheduledHandler(this, shared),
      ...stages.map((stage) => stage.addConsumer()),
      ...captureHandlers(this, shared),
      ...viewerHandlers(this, shared),
    ];
    const published: PublishedDeployment = {
      ...shared.deployment,
      deadLetters: Object.fromEntries(stages.map(({ pool, deadLetters }) => [pool, deadLetters.queueUrl])),
      doctor: doctorHandler(this, shared).function.functionName,
      format: FORMAT_VERSION,
    };
    new StringParameter(this, 'Deployment', {
      parameterName: deploymentParameter(name),
      description: 'How "citekeeper --stack" finds this deployment',
      stringValue: stack.toJsonString(published),
    });

    this.table = shared.storage.table;
    this.bucket = shared.storage.bucket;
    this.alarmTopic = shared.alarms.topic;
    this.dashboard = addDashboard(this, shared, stages, handlers);
    this.workerPolicy = workerPolicy(this, shared);

    const dashboards = `https://console.aws.amazon.com/cloudwatch/home?region=${stack.region}#dashboards`;
    new CfnOutput(this, 'DashboardUrl', { value: `${dashboards}:name=${this.dashboard.dashboardName}` });
    new CfnOutput(this, 'WorkerPolicyArn', { value: this.workerPolicy.managedPolicyArn });
    new CfnOutput(this, 'TableName', { value: this.table.tableName });
    new CfnOutput(this, 'BucketName', { value: this.bucket.bucketName });
  }
}

function workerPolicy(scope: Construct, shared: Shared): ManagedPolicy {
  const policy = new ManagedPolicy(scope, 'WorkerPolicy', {
    description: `For "citekeeper worker --stack ${shared.name}"`,
  });
  policy.addStatements(
    new PolicyStatement({
      actions: ['ssm:GetParameter'],
      resources: [shared.parameterArn(deploymentParameter(shared.name))],
    }),
    ...shared.statements(policy, {
      table: 'write',
      secrets: ['CITEKEEPER_*'],
      // The edit stage writes the on-wiki logs from them, and `serve` shows them.
      readFiles: ['logs/'],
      writeFiles: ['media/', 'captures/', 'reports/'],
    }),
  );
  return policy;
}
