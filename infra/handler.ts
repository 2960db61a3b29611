import { type Duration, RemovalPolicy, type Size, Stack, Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { DEPLOYMENT_VARIABLE } from '../lib/app/aws/deployment.ts';
import { bundleFolder } from './bundling.ts';
import type { Access, Shared } from './shared.ts';

export interface LambdaHandlerProps {
  /** A file in `functions/`, without its extension. */
  entry: string;
  description: string;
  timeout: Duration;
  access: Access;
  /** Executions that may run at once, counted against the account's limit. 0 for a function that only an operator calls. */
  concurrency: number;
  /** Takes the place of the entry's bare bundle. */
  code?: Code;
  /** Periods of five minutes in a row that must have errors before the alarm fires. */
  errorPeriods?: number;
  memorySize?: number;
  architecture?: Architecture;
  ephemeralStorageSize?: Size;
  environment?: Record<string, string>;
}

/** A function with its own role, its expiring logs and, if it runs unattended, its alarm. */
export class LambdaHandler extends Construct {
  readonly function: LambdaFunction;
  readonly logs: LogGroup;

  constructor(
    scope: Construct,
    id: string,
    shared: Shared,
    readonly label: string,
    { entry, access, concurrency, environment, code, errorPeriods = 3, ...props }: LambdaHandlerProps,
  ) {
    super(scope, id);
    this.logs = new LogGroup(this, 'Logs', {
      retention: shared.config.aws.logDays,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    this.logs.grantWrite(role);
    for (const statement of shared.statements(role, access)) role.addToPolicy(statement);
    this.function = new LambdaFunction(this, 'Function', {
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: 512,
      code: code ?? Code.fromAsset(bundleFolder(entry)),
      handler: 'index.handler',
      role,
      logGroup: this.logs,
      environment: {
        [DEPLOYMENT_VARIABLE]: Stack.of(this).toJsonString({
          ...shared.deployment,
          ...(!access.secrets && { noSecrets: true }),
        }),
        POWERTOOLS_SERVICE_NAME: shared.name,
        ...environment,
      },
      ...props,
    });
    Validations.of(this.function).acknowledge({
      id: 'AwsSolutions-L1',
      reason: 'The runtime is pinned to the Node.js release that the tests run on.',
    });
    if (concurrency === 0) return;
    shared.claimConcurrency(label, concurrency);
    shared.alarms.add({
      entry: 'function-errors',
      of: label,
      meaning: `The ${label} function keeps failing.`,
      metric: this.function.metricErrors(),
      periods: errorPeriods,
    });
  }
}
