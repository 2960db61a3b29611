import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { CreateTableCommand, DynamoDBClient, waitUntilTableExists } from '@aws-sdk/client-dynamodb';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { CreateQueueCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import dynalite from 'dynalite';
import { buildApp } from 'fauxqs';
import { DynamoTable } from '../../lib/storage/aws/dynamo-table.ts';
import { S3Blobs } from '../../lib/storage/aws/s3-blobs.ts';
import { jobOfMessage, SqsQueue } from '../../lib/storage/aws/sqs-queue.ts';
import { TABLE_SCHEMA } from '../../lib/storage/aws/table-schema.ts';

const keySchema = ({ partitionKey, sortKey }: { partitionKey: string; sortKey: string }) => [
  { AttributeName: partitionKey, KeyType: 'HASH' as const },
  { AttributeName: sortKey, KeyType: 'RANGE' as const },
];

/** DynamoDB (dynalite), and SQS and S3 (fauxqs), on loopback. */
export async function startAwsEmulators() {
  const dynamoServer = dynalite({ createTableMs: 0 }).listen(0, '127.0.0.1');
  await once(dynamoServer, 'listening');
  const dynamoUrl = `http://127.0.0.1:${(dynamoServer.address() as AddressInfo).port}`;
  const fauxqs = buildApp({ logger: false });
  const fauxqsUrl = await fauxqs.listen({ host: '127.0.0.1', port: 0 });
  const common = { region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } };
  const dynamo = new DynamoDBClient({ ...common, endpoint: dynamoUrl });
  const sqs = new SQSClient({ ...common, endpoint: fauxqsUrl });
  const s3 = new S3Client({ ...common, endpoint: fauxqsUrl, forcePathStyle: true });
  let names = 0;
  return {
    dynamoUrl,
    fauxqsUrl,
    dynamo,
    sqs,
    s3,
    async newTable(TableName = `table${names++}`) {
      const { index } = TABLE_SCHEMA;
      const attributes = [...keySchema(TABLE_SCHEMA), ...keySchema(index)];
      await dynamo.send(
        new CreateTableCommand({
          TableName,
          BillingMode: 'PAY_PER_REQUEST',
          AttributeDefinitions: attributes.map(({ AttributeName }) => ({ AttributeName, AttributeType: 'S' })),
          KeySchema: keySchema(TABLE_SCHEMA),
          GlobalSecondaryIndexes: [
            { IndexName: index.name, KeySchema: keySchema(index), Projection: { ProjectionType: 'KEYS_ONLY' } },
          ],
        }),
      );
      await waitUntilTableExists({ client: dynamo, maxWaitTime: 30, minDelay: 0.05, maxDelay: 0.2 }, { TableName });
      return new DynamoTable(dynamo, TableName);
    },
    async newQueue(QueueName = `queue${names++}`) {
      const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName }));
      async function receive() {
        const request = { QueueUrl, MaxNumberOfMessages: 10, WaitTimeSeconds: 5, VisibilityTimeout: 600 };
        const { Messages = [] } = await sqs.send(new ReceiveMessageCommand(request));
        return Messages.map(({ Body }) => jobOfMessage(Body!));
      }
      return Object.assign(new SqsQueue(sqs, QueueUrl!), { receive });
    },
    async newBlobs(Bucket = `bucket${names++}`) {
      await s3.send(new CreateBucketCommand({ Bucket }));
      return new S3Blobs(s3, Bucket);
    },
    async close() {
      for (const client of [dynamo, sqs, s3]) client.destroy();
      dynamoServer.closeAllConnections();
      fauxqs.server.closeAllConnections();
      await Promise.all([fauxqs.close(), new Promise((resolve) => dynamoServer.close(resolve))]);
    },
  };
}
