import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { expect, it, onTestFinished } from 'vitest';
import { MINUTE } from '../../lib/core/time.ts';
import { Rows } from '../../lib/storage/schema.ts';
import { deploy, SharedClock } from '../infra/cloud/deploy.ts';
import { synthesize } from '../infra/cloud/synthesize.ts';
import { NOWHERE, testSettings } from '../support/context.ts';
import { stored, storedRows } from './format-1.ts';

it('upgrades a stack of commit 21e75d7, whose messages and workers are still about', async () => {
  const clock = new SharedClock(stored.now);
  // No step gets as far as a cited link, since the wiki does not answer.
  const assembly = synthesize(
    testSettings({ wikis: [{ id: 'test', url: `${NOWHERE}/api.php`, mode: 'edit', username: 'LinkBot@test' }] }),
  );
  const cloud = await deploy(assembly, clock);
  onTestFinished(cloud.close);
  const TableName = assembly.ofType('DynamoDB::Table')[0]!.id;
  function putAsReleased({ pk, sk, data, index, expiresAt }: any) {
    const Item = {
      ...{ pk: { S: pk }, sk: { S: sk }, v: { S: 'released' }, d: { S: JSON.stringify(data) } },
      ...(index && { ipk: { S: index.pk }, isk: { S: index.sk } }),
      ...(expiresAt && { expires: { N: String(Math.ceil(expiresAt / 1000)) } }),
    };
    return cloud.aws.dynamo.send(new PutItemCommand({ TableName, Item }));
  }
  const rows = storedRows();
  const late = rows.find(({ data }) => data.kind === 'link' && data.data.page === 'Waiting');
  const early = [{ ...Rows.format(), data: { version: 1 } }, ...rows.filter((row) => row !== late)];
  await Promise.all(early.map(putAsReleased));
  const Records = stored.messages.map(({ job }: any) => ({ messageId: job, body: JSON.stringify({ job }) }));
  const deliver = async () => (await cloud.lambda('validate').invoke({ Records })).batchItemFailures;
  async function pages() {
    const found: Record<string, string> = {};
    for await (const { pk, data } of cloud.table.scan() as AsyncIterable<any>)
      if (/^job#(page|link|edit):/.test(pk)) found[`${data.kind} ${data.data.page}`] = data.data.links?.[0].state.is;
    return found;
  }

  expect([Records.length, await deliver()]).toEqual([1, []]);
  await cloud.schedule.invoke({});
  expect(await deliver()).toEqual([]);
  const expected = {
    'page Archived': 'done',
    'page Reverted': 'done',
    'page Rescued': 'watched',
    'page Tagged': 'watched',
    'page Unanswered': 'waiting',
    'page Failing': 'waiting',
    'page Blocked': 'waiting',
    'page Submitted': 'waiting',
    'page Dispatched': 'waiting',
  };
  expect(await pages()).toEqual(expected);

  await putAsReleased(late);
  clock.advance(31 * MINUTE);
  await cloud.schedule.invoke({});
  expect(await pages()).toEqual({ ...expected, 'page Waiting': 'waiting' });
  expect((await cloud.table.get(Rows.format()))?.data).toEqual({ version: 2 });
  expect(cloud.denied()).toEqual([]);
}, 120_000);
