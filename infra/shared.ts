import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Stack, Validations } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { type Deployment, PROXY_SECRET, secretsPath } from '../lib/app/aws/deployment.ts';
import type { Config } from '../lib/config/schema.ts';
import { UsageError } from '../lib/core/errors.ts';
import type { Pool } from '../lib/jobs/job.ts';
import { TABLE_SCHEMA } from '../lib/storage/aws/table-schema.ts';
import { Alarms } from './alarms.ts';
import { scratchFolder } from './bundling.ts';
import type { LoadedSettings } from './settings.ts';
import { Storage } from './storage.ts';

export const WIKI_SECRETS = 'CITEKEEPER_WIKI_*';
export const WAYBACK_SECRET = 'CITEKEEPER_WAYBACK_KEYS';
export const UPLOAD_SECRET = 'CITEKEEPER_UPLOAD_KEYS';

/** What a role may do, beyond reading the settings. */
export interface Access {
  /** `write` also lets it send the messages that wake jobs. */
  table: 'read' | 'write';
  /** It may scan the table, to bring an earlier release's data up to date. */
  migrates?: true;
  /** Names of secrets, which may end in `*`. The proxy's login comes with them, unless this is left out. */
  secrets?: string[];
  /** Folders of the bucket, such as `logs/`. */
  readFiles?: string[];
  writeFiles?: string[];
}

/** What every part of a deployment builds on. */
export class Shared {
  readonly config: Config;
  readonly storage: Storage;
  readonly alarms: Alarms;
  /** Filled before any function is made, since each function may send to each queue. */
  readonly queues = new Map<Pool, IQueue>();
  private readonly settingsFile: Asset;
  private readonly concurrency = new Map<string, number>();

  constructor(
    private readonly scope: Construct,
    readonly name: string,
    settings: LoadedSettings,
  ) {
    this.config = settings.config;
    this.storage = new Storage(scope, 'Storage');
    this.alarms = new Alarms(scope, 'Alarms', name, this.config.aws.alarmEmail);
    const path = join(scratchFolder(), 'settings.json');
    writeFileSync(path, settings.json);
    this.settingsFile = new Asset(scope, 'Settings', { path });
  }

  get deployment(): Deployment {
    return {
      name: this.name,
      table: this.storage.table.tableName,
      bucket: this.storage.bucket.bucketName,
      settings: { bucket: this.settingsFile.s3BucketName, key: this.settingsFile.s3ObjectKey },
      queues: Object.fromEntries([...this.queues].map(([pool, queue]) => [pool, queue.queueUrl])),
    };
  }

  /** Counts executions that can run at once against the account's limit, past which Lambda throttles all of them. */
  claimConcurrency(user: string, executions: number): void {
    this.concurrency.set(user, executions);
    const sum = [...this.concurrency.values()].reduce((total, count) => total + count);
    const limit = this.config.aws.accountConcurrency;
    if (sum <= limit) return;
    const shares = [...this.concurrency].map(([name, count]) => `${name} ${count}`).join(', ');
    throw new UsageError(
      `The functions could run ${sum} at once (${shares}), and aws.accountConcurrency is ${limit}. Lower aws.concurrency, or give your account's real limit.`,
    );
  }

  parameterArn(path: string): string {
    return Stack.of(this.scope).formatArn({ service: 'ssm', resource: `parameter${path}` });
  }

  /** The statements for a policy that lives in `holder`. */
  statements(
    holder: Construct,
    { table: use, migrates, secrets, readFiles = [], writeFiles = [] }: Access,
  ): PolicyStatement[] {
    const { table, bucket } = this.storage;
    const writes = use === 'write';
    const inBucket = (folders: string[]): string[] => folders.map((folder) => bucket.arnForObjects(`${folder}*`));
    const readable = [...readFiles, ...writeFiles];
    const secretNames = secrets ? [...secrets, ...(this.config.network.proxy ? [PROXY_SECRET] : [])] : [];
    const grants: [actions: string[], resources: string[]][] = [
      [
        ['s3:GetObject'],
        [this.settingsFile.bucket.arnForObjects(this.settingsFile.s3ObjectKey), ...inBucket(readable)],
      ],
      [['dynamodb:GetItem', ...(writes ? ['dynamodb:PutItem', 'dynamodb:DeleteItem'] : [])], [table.tableArn]],
      [['dynamodb:Scan'], migrates ? [table.tableArn] : []],
      [['dynamodb:Query'], [table.tableArn, `${table.tableArn}/index/${TABLE_SCHEMA.index.name}`]],
      [['sqs:SendMessage'], writes ? [...this.queues.values()].map(({ queueArn }) => queueArn) : []],
      [['ssm:GetParameter'], secretNames.map((secret) => this.parameterArn(secretsPath(this.name) + secret))],
      // Without this, S3 answers 403 and not 404 for a missing file.
      [['s3:ListBucket'], readable.length > 0 ? [bucket.bucketArn] : []],
      [['s3:PutObject', 's3:DeleteObject', 's3:AbortMultipartUpload'], inBucket(writeFiles)],
    ];
    Validations.of(holder).acknowledge({
      id: 'AwsSolutions-IAM5',
      reason: 'Wildcards only end a path: a folder of our bucket, or the secrets of this deployment.',
    });
    return grants
      .filter(([, resources]) => resources.length > 0)
      .map(([actions, resources]) => new PolicyStatement({ actions, resources }));
  }
}
