import { CfnOutput, Duration, Validations } from 'aws-cdk-lib';
import { HttpApi, HttpMethod, HttpStage } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { CfnFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { SERVED_FOLDERS } from '../lib/viewer/served-folders.ts';
import { LambdaHandler } from './handler.ts';
import type { Shared } from './shared.ts';

/** Lambda lets an account reserve only what leaves this many executions unreserved. */
const UNRESERVED = 100;

/** Unless `viewer.public` is set, nothing faces the web: `citekeeper serve --stack` is the private viewer. */
export function viewerHandlers(scope: Construct, shared: Shared): LambdaHandler[] {
  const { viewer, aws } = shared.config;
  if (!viewer.public) return [];
  const throttle = { rateLimit: viewer.requestsPerSecond, burstLimit: 2 * viewer.requestsPerSecond };
  const canReserve = aws.accountConcurrency >= UNRESERVED + throttle.burstLimit;
  const handler = new LambdaHandler(scope, 'Viewer', shared, 'viewer', {
    entry: 'viewer',
    description: "Shows the bot's work to anyone",
    timeout: Duration.seconds(10),
    memorySize: 1024,
    // Without a reservation only the throttle holds it, on the assumption of half a second a page.
    concurrency: canReserve ? throttle.burstLimit : Math.ceil(throttle.rateLimit / 2),
    access: { table: 'read', readFiles: [...SERVED_FOLDERS] },
  });
  if (canReserve)
    (handler.function.node.defaultChild as CfnFunction).reservedConcurrentExecutions = throttle.burstLimit;

  const api = new HttpApi(handler, 'Api', { apiName: `${shared.name}-viewer`, createDefaultStage: false });
  const integration = new HttpLambdaIntegration('Viewer', handler.function);
  for (const path of ['/', '/{path+}'])
    api.addRoutes({ path, methods: [HttpMethod.GET, HttpMethod.HEAD], integration });
  new HttpStage(api, 'Stage', { httpApi: api, autoDeploy: true, throttle });
  Validations.of(api).acknowledge(
    { id: 'AwsSolutions-APIG4', reason: 'The operator made the viewer public, and it can only read.' },
    { id: 'AwsSolutions-APIG1', reason: "Visitors' addresses are not ours to keep." },
  );
  new CfnOutput(scope, 'ViewerUrl', { value: api.apiEndpoint, description: 'Put this in viewer.url' });
  return [handler];
}
