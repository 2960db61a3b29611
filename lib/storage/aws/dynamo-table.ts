import { deflateRawSync, inflateRawSync } from 'node:zlib';
import {
  type AttributeValue,
  DeleteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  ScanCommand,
} from '@aws-sdk/client-dynamodb';
import { LAST } from '../rows.ts';
import type { Expected, IndexEntry, Key, NewRow, Range, Row, Table } from '../table.ts';
import { newVersion, serialize } from '../table.ts';
import { TABLE_SCHEMA } from './table-schema.ts';

type Item = Record<string, AttributeValue>;

const keyOf = ({ pk, sk }: Key): Item => ({ pk: { S: pk }, sk: { S: sk } });
const text = (item: Item, name: string): string => item[name]?.S ?? '';

/** A write is billed by the kilobyte, keys included. Smaller rows stay readable in the console. */
const DEFLATE_FROM = 700;

const packed = (json: string): AttributeValue =>
  json.length < DEFLATE_FROM ? { S: json } : { B: deflateRawSync(json) };

function toRow<Data>(item: Item): Row<Data> {
  const row: Row<Data> = {
    pk: text(item, 'pk'),
    sk: text(item, 'sk'),
    version: text(item, 'v'),
    data: JSON.parse(item.d?.B ? inflateRawSync(item.d.B).toString() : text(item, 'd')),
  };
  if (item.ipk) row.index = { pk: text(item, 'ipk'), sk: text(item, 'isk') };
  if (item.expires) row.expiresAt = Number(item.expires.N) * 1000;
  return row;
}

async function conditionHeld(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof Error && error.name === 'ConditionalCheckFailedException') return false;
    throw error;
  }
}

export class DynamoTable implements Table {
  private isClosed = false;

  constructor(
    private readonly dynamo: DynamoDBClient,
    private readonly name: string,
  ) {}

  /** Refuses every later request, even the next page of a scan. A destroyed SDK client would simply reconnect. */
  close(): void {
    this.isClosed = true;
  }

  private get client(): DynamoDBClient {
    if (this.isClosed) throw new Error(`The connection to the table ${this.name} is closed`);
    return this.dynamo;
  }

  async get<Data>(key: Key): Promise<Row<Data> | undefined> {
    const reply = await this.client.send(
      new GetItemCommand({ TableName: this.name, Key: keyOf(key), ConsistentRead: true }),
    );
    return reply.Item && toRow(reply.Item);
  }

  async put<Data>(row: NewRow<Data>, expected?: Expected): Promise<Row<Data> | undefined> {
    const version = newVersion();
    const Item: Item = {
      ...keyOf(row),
      v: { S: version },
      d: packed(serialize(row)),
      ...(row.index && { ipk: { S: row.index.pk }, isk: { S: row.index.sk } }),
      ...(row.expiresAt !== undefined && { expires: { N: String(Math.ceil(row.expiresAt / 1000)) } }),
    };
    // `v = :ours` lets the SDK repeat a write whose reply was lost, without its looking like a conflict.
    const condition = expected !== undefined && {
      ConditionExpression: `${expected === null ? 'attribute_not_exists(pk)' : 'v = :expected'} OR v = :ours`,
      ExpressionAttributeValues: {
        ':ours': { S: version },
        ...(expected !== null && { ':expected': { S: expected } }),
      },
    };
    const command = new PutItemCommand({ TableName: this.name, Item, ...condition });
    return (await conditionHeld(this.client.send(command))) ? { ...row, version } : undefined;
  }

  async delete(key: Key, expectedVersion?: string): Promise<boolean> {
    const condition = expectedVersion !== undefined && {
      ConditionExpression: 'v = :expected',
      ExpressionAttributeValues: { ':expected': { S: expectedVersion } },
    };
    return conditionHeld(
      this.client.send(new DeleteItemCommand({ TableName: this.name, Key: keyOf(key), ...condition })),
    );
  }

  async query<Data>(pk: string, range: Range): Promise<Row<Data>[]> {
    return (await this.select(pk, range, false)).map(toRow<Data>);
  }

  async queryIndex(pk: string, range: Range): Promise<IndexEntry[]> {
    return (await this.select(pk, range, true)).map((item) => ({
      index: { pk, sk: text(item, 'isk') },
      row: { pk: text(item, 'pk'), sk: text(item, 'sk') },
    }));
  }

  async *scan(after?: Key): AsyncIterable<Row<unknown>> {
    let ExclusiveStartKey = after && keyOf(after);
    do {
      const page = await this.client.send(
        new ScanCommand({ TableName: this.name, ConsistentRead: true, ExclusiveStartKey }),
      );
      yield* (page.Items ?? []).map(toRow);
      ExclusiveStartKey = page.LastEvaluatedKey;
    } while (ExclusiveStartKey);
  }

  private async select(pk: string, { from, to = LAST, descending, limit }: Range, inIndex: boolean): Promise<Item[]> {
    // DynamoDB refuses empty and crossed bounds, where SQL finds nothing.
    if (!to || limit < 1 || (from && Buffer.compare(Buffer.from(from), Buffer.from(to)) > 0)) return [];
    const keys = inIndex ? TABLE_SCHEMA.index : TABLE_SCHEMA;
    const items: Item[] = [];
    let ExclusiveStartKey: Item | undefined;
    do {
      const page = await this.client.send(
        new QueryCommand({
          TableName: this.name,
          ...(inIndex ? { IndexName: TABLE_SCHEMA.index.name } : { ConsistentRead: true }),
          KeyConditionExpression: `${keys.partitionKey} = :pk AND ${keys.sortKey} ${from ? 'BETWEEN :from AND' : '<='} :to`,
          ExpressionAttributeValues: { ':pk': { S: pk }, ':to': { S: to }, ...(from && { ':from': { S: from } }) },
          ScanIndexForward: !descending,
          Limit: limit - items.length,
          ExclusiveStartKey,
        }),
      );
      items.push(...(page.Items ?? []));
      ExclusiveStartKey = page.LastEvaluatedKey;
    } while (ExclusiveStartKey && items.length < limit);
    return items;
  }
}
