import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { z } from 'zod';
import type { Finding } from '../../jobs/feature.ts';
import { withStack } from './stack-backend.ts';

const findings = z.array(
  z.object({ subject: z.string(), level: z.enum(['ok', 'warning', 'failure']), message: z.string() }),
);
const crash = z.object({ errorMessage: z.string() }).catch({ errorMessage: 'It gave no reason' });

/** Runs the probes inside Lambda, because a wiki or an archive may refuse AWS addresses and not this machine's. */
export function examineStack(name: string): Promise<Finding[]> {
  return withStack(name, async ({ doctor }) => {
    const lambda = new LambdaClient();
    const reply = await lambda.send(new InvokeCommand({ FunctionName: doctor })).finally(() => lambda.destroy());
    const payload: unknown = JSON.parse(reply.Payload?.transformToString() ?? 'null');
    if (!reply.FunctionError) return findings.parse(payload);
    return [{ subject: 'stack', level: 'failure', message: crash.parse(payload).errorMessage }];
  });
}
