import { json } from 'node:stream/consumers';
import { type Config, parseConfig } from '../../config/schema.ts';
import type { Secrets } from '../../config/secrets.ts';
import type { Backend } from '../../jobs/context.ts';
import { readFormat } from '../../migrations/migrate.ts';
import { DynamoTable } from '../../storage/aws/dynamo-table.ts';
import { S3Blobs } from '../../storage/aws/s3-blobs.ts';
import { SqsQueue } from '../../storage/aws/sqs-queue.ts';
import type { StoredFormat } from '../../storage/format.ts';
import { refuseChangedAddresses } from '../wiki-addresses.ts';
import type { AwsClients } from './clients.ts';
import { type Deployment, PROXY_SECRET } from './deployment.ts';

export type AwsBackend = Omit<Backend, 'clock' | 'random' | 'reporter'> & { table: DynamoTable; format: StoredFormat };

async function readConfig({ s3 }: AwsClients, { name, settings }: Deployment): Promise<Config> {
  // To a role that may not list the bucket, S3 reports a missing file as forbidden.
  const file = await new S3Blobs(s3, settings.bucket).get(settings.key).catch((error: unknown) => {
    if (!(error instanceof Error && error.name === 'AccessDenied')) throw error;
  });
  if (!file) {
    throw new Error(
      `The settings of the stack ${name} are gone from ${settings.bucket}, or you may not read them. If they are gone, run "cdk deploy".`,
    );
  }
  return parseConfig(await json(file), `The configuration of the stack ${name}`);
}

export async function proxyLogin({ network }: Config, secrets: Secrets): Promise<string | undefined> {
  return network.proxy && secrets.get(PROXY_SECRET);
}

async function withProxyLogin(config: Config, secrets: Secrets): Promise<Config> {
  const login = await proxyLogin(config, secrets);
  if (!login || !config.network.proxy) return config;
  const [user = '', ...password] = login.split(':');
  const proxy = new URL(config.network.proxy);
  proxy.username = encodeURIComponent(user);
  proxy.password = encodeURIComponent(password.join(':'));
  return { ...config, network: { ...config.network, proxy: proxy.href } };
}

/** A deployed stack's config and store, as its functions and the command line both see them. */
export async function readAwsBackend(
  clients: AwsClients,
  deployment: Deployment,
  secrets: Secrets,
): Promise<AwsBackend> {
  const table = new DynamoTable(clients.dynamo, deployment.table);
  const [config, format] = await Promise.all([
    readConfig(clients, deployment),
    readFormat(table, `The data of the stack ${deployment.name}`),
  ]);
  const queues = Object.entries(deployment.queues).map(([pool, url]) => [pool, new SqsQueue(clients.sqs, url)]);
  return {
    config: await withProxyLogin(config, secrets),
    format,
    secrets,
    table,
    blobs: new S3Blobs(clients.s3, deployment.bucket),
    sharedQueues: Object.fromEntries(queues),
  };
}

/** For the functions, none of which may work one wiki's jobs on another. */
export async function openAwsBackend(
  clients: AwsClients,
  deployment: Deployment,
  secrets: Secrets,
): Promise<AwsBackend> {
  const backend = await readAwsBackend(clients, deployment, secrets);
  await refuseChangedAddresses(backend);
  return backend;
}
