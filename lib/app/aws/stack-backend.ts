import { STACK_NAME } from '../../config/aws.ts';
import { environmentSecrets, type Secrets } from '../../config/secrets.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { systemClock } from '../../core/time.ts';
import { isUsable, migrate } from '../../migrations/migrate.ts';
import { FORMAT_VERSION } from '../../storage/format.ts';
import type { Store } from '../local-backend.ts';
import { type AwsBackend, readAwsBackend } from './aws-backend.ts';
import { type AwsClients, createClients } from './clients.ts';
import { deploymentParameter, type PublishedDeployment, publishedSchema } from './deployment.ts';
import { readParameter, SsmSecrets } from './ssm-secrets.ts';

/** Clients for `--stack NAME`, once it is clear that they have a region and credentials. */
export async function clientsFor(name: string): Promise<AwsClients> {
  if (!STACK_NAME.test(name)) throw new UsageError(`"${name}" cannot name a stack. The default name is Citekeeper.`);
  const clients = createClients();
  try {
    await clients.ssm.config.region();
    await clients.ssm.config.credentials();
  } catch (error) {
    throw new UsageError(`--stack needs AWS access (${messageOf(error)}). Set AWS_REGION, and AWS_PROFILE or keys.`);
  }
  return clients;
}

async function findStack({ ssm }: AwsClients, name: string): Promise<PublishedDeployment> {
  const text = await readParameter(ssm, deploymentParameter(name)).catch((error: unknown) => {
    throw new Error(`The stack ${name} could not be looked up: ${messageOf(error)}`);
  });
  if (text === undefined) {
    const region = await ssm.config.region();
    throw new UsageError(`There is no Citekeeper stack named ${name} in ${region}. Check the name and AWS_REGION.`);
  }
  const parsed = publishedSchema.safeParse(JSON.parse(text));
  if (parsed.success) return parsed.data;
  throw new UsageError(`Another release of Citekeeper deployed the stack ${name}. Use the same release for both.`);
}

/** For commands that need the stack's queues or functions themselves. */
export async function withStack<Result>(
  name: string,
  work: (deployment: PublishedDeployment, clients: AwsClients) => Promise<Result>,
): Promise<Result> {
  const clients = await clientsFor(name);
  try {
    return await work(await findStack(clients, name), clients);
  } finally {
    clients.close();
  }
}

/** The backend of `--stack NAME`. A secret in this process's environment wins over the stack's. */
export async function openStack(name: string, reporter: Reporter): Promise<AwsBackend & Store> {
  const clients = await clientsFor(name);
  const local = environmentSecrets(process.env);
  const stored = new SsmSecrets(clients.ssm, name);
  const secrets: Secrets = { get: async (secret) => (await local.get(secret)) ?? stored.get(secret) };
  try {
    const deployment = await findStack(clients, name);
    const backend = await readAwsBackend(clients, deployment, secrets);
    if (!isUsable(backend.format)) {
      // Upgrading the data would stop functions that cannot read the new format.
      if (deployment.format !== FORMAT_VERSION)
        throw new UsageError(`An earlier release of Citekeeper runs in the stack ${name}. Run "cdk deploy" first.`);
      reporter.info(`The data of the stack ${name} is being upgraded to this release's format.`);
      await migrate({ ...backend, reporter, clock: systemClock, random: Math.random }, { hasStragglers: true });
    }
    return { ...backend, close: clients.close };
  } catch (error) {
    clients.close();
    throw error;
  }
}
