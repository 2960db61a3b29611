import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { SendMessageCommand } from '@aws-sdk/client-sqs';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { snapshotKind } from '../../lib/archives/snapshots/snapshot.ts';
import { pageKind } from '../../lib/citations/page-job.ts';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { jobRow } from '../../lib/jobs/index-keys.ts';
import { Priority } from '../../lib/jobs/job.ts';
import { Rows } from '../../lib/storage/schema.ts';
import { cli, project } from '../support/cli.ts';
import { NOWHERE, testContext, testSettings } from '../support/context.ts';
import { serve } from '../support/serve.ts';
import { type Cloud, deploy, SharedClock } from './cloud/deploy.ts';
import { STACK, synthesize } from './cloud/synthesize.ts';

// A day ago, so that the command line, on the real clock, sees all of this as past.
const clock = new SharedClock(Date.now() - DAY);
let hangs = false;
const wiki = await serve((_, response) => hangs || response.writeHead(503).end());
const settings = testSettings({ wikis: [{ id: 'w', url: `${wiki.url}/api.php` }], aws: { elsewhere: 'edit' } });
let cloud: Cloud;
let context: ReturnType<typeof testContext<SharedClock>>;

beforeAll(async () => {
  cloud = await deploy(synthesize(settings), clock);
  context = testContext(settings, { clock, table: cloud.table, blobs: cloud.blobs });
});
afterEach(() => expect(cloud.denied()).toEqual([]));
afterAll(() => Promise.all([cloud.close(), wiki.close()]));

/** A page whose next step is this one. */
const page = (pageId: number, step: 'check' | 'preview') =>
  context.jobs.enqueue(pageKind, `w.${pageId}`, { wiki: 'w', pageId, page: 'P', links: [] }, { step });
const snapshot = (name: string, options = {}) =>
  context.jobs.enqueue(
    snapshotKind,
    name,
    { url: `${NOWHERE}/${name}`, verify: true, newerThan: 0 },
    { step: 'decline', ...options },
  );
const stateOf = async ({ id }: { id: string }) => (await context.jobs.get(id))?.state;
const sent = () => cloud.gateway.dueAt.size;
const latest = (name: string, dimensions = {}) =>
  cloud
    .metrics()
    .findLast(
      (metric) =>
        metric.name === name && Object.entries(dimensions).every(([key, value]) => metric.dimensions[key] === value),
    )?.value;
const onStack = (args: string[], { caller = 'administrator', input = '' } = {}) =>
  cli([...args, '--stack', STACK], { env: cloud.envOf(caller), input });

it('hands out a job once when scheduled runs overlap, and leaves a stage that is worked elsewhere alone', async () => {
  const [ours, theirs] = [await snapshot('a', { priority: Priority.background }), await page(2, 'preview')];
  clock.advance(MINUTE);
  await Promise.all([cloud.schedule.invoke({}), cloud.schedule.invoke({})]);
  expect([await stateOf(ours), await stateOf(theirs), sent()]).toEqual(['queued', 'waiting', 1]);
  expect([latest('Waiting', { lane: 'edit' }), latest('LongestWait', { lane: 'edit' })]).toEqual([1, 60]);
});

it('fails only the poison messages of a batch', async () => {
  const id = 'snapshot:a';
  const bodies = ['not JSON', JSON.stringify({ job: id }), '{"job":"unheard-of:1"}', '{"job":"link:gone"}'];
  await context.jobs.enqueue(
    { ...pageKind, name: 'unheard-of' },
    '1',
    { wiki: 'w', pageId: 9, page: 'P', links: [] },
    { block: 'none' },
  );
  const Records = bodies.map((body, at) => ({ messageId: `m${at}`, body }));
  const { batchItemFailures } = await cloud.lambda('archive').invoke({ Records });
  expect(batchItemFailures.map(({ itemIdentifier }: any) => itemIdentifier).sort()).toEqual(['m0', 'm2']);
  expect((await context.jobs.get(id))?.stepCount).toBeGreaterThan(0);
  expect(cloud.logs()).toContainEqual(expect.objectContaining({ level: 'ERROR', job: 'unheard-of:1' }));
});

it('counts once the events of a worker outside AWS', async () => {
  const job = (await context.jobs.get('page:w.2'))!;
  await context.jobs.recordEvents(job, [
    { name: 'saved', reason: 'One' },
    { name: 'saved', reason: 'Two' },
  ]);
  clock.advance(6 * MINUTE);
  await Promise.all([cloud.schedule.invoke({}), cloud.schedule.invoke({})]);
  await cloud.schedule.invoke({});
  expect(cloud.metrics().filter(({ name }) => name === 'saved')).toMatchObject([{ value: 2 }]);
});

it('shows a wiki that never answers as behind, and raises its alarm', async () => {
  clock.advance(HOUR);
  await cloud.schedule.invoke({});
  expect(latest('WorstFeedLag')).toBeGreaterThan(3600);
  expect(latest('Alarm', { name: 'feed-failing' })).toBe(1);
});

it('raises store-full for what a worker outside AWS has stored', async () => {
  expect(latest('Alarm', { name: 'store-full' })).toBeUndefined();
  await context.fileQuota.reserve('film', 0.8 * context.config.storage.maxSize);
  clock.advance(HOUR);
  await cloud.schedule.invoke({});
  expect(latest('Alarm', { name: 'store-full' })).toBe(1);
});

it('dispatches while a poll hangs, and gives up before its deadline', async () => {
  hangs = true;
  clock.advance(2 * HOUR);
  const job = await snapshot('c');
  const slowRun = cloud.schedule.invoke({});
  await vi.waitFor(async () => expect(await stateOf(job)).toBe('queued'), { timeout: 15_000 });
  hangs = false;
  wiki.server.closeAllConnections();
  await slowRun;

  hangs = true;
  clock.advance(2 * HOUR);
  await expect(cloud.schedule.invoke({}, 2300)).rejects.toThrow('before the deadline');
  hangs = false;
  await cloud.schedule.invoke({});
});

it('stores a secret without showing it, and runs doctor inside Lambda', async () => {
  const name = 'CITEKEEPER_WIKI_W_PASSWORD';
  const set = await onStack(['secret', 'set', name], { input: '\ufeffhunter2\r\n' });
  expect([set.status, set.stdout + set.stderr]).toEqual([0, expect.not.stringMatching(/hunter2|Warning/)]);
  expect(cloud.gateway.parameters.get(`/citekeeper/${STACK}/secrets/${name}`)).toBe('hunter2');
  const doctor = await onStack(['doctor']);
  expect(doctor.status).toBe(1);
  expect(doctor.stdout).toMatch(/^ok +store: .*^FAILED +Wayback Machine: /ms);
  expect(cloud.lambda('doctor').usage.invocations).toBe(1);
});

it("pauses a wiki with a worker's rights, which silences its lag", async () => {
  expect((await onStack(['pause', '--wiki', 'w'], { caller: 'worker' })).status).toBe(0);
  await cloud.schedule.invoke({});
  expect([latest('WorstFeedLag'), latest('FeedLag') > 3600]).toEqual([0, true]);
  expect(latest('Paused')).toBe(2);
});

it('retries failed jobs and clears dead letters', async () => {
  const failed = await snapshot('d');
  await cloud.table.put(jobRow({ ...(await context.jobs.get(failed.id))!, state: 'failed', finishedAt: clock.now() }));
  for (const MessageBody of ['junk', '{"job":"snapshot:c"}']) {
    await cloud.aws.sqs.send(new SendMessageCommand({ QueueUrl: cloud.queueUrl('archivedeadletters'), MessageBody }));
  }
  const before = sent();
  const { json } = await onStack(['retry', '--json']);
  expect(json).toMatchObject([
    { retried: failed.id },
    { deadLetter: { body: 'junk', resent: false } },
    { deadLetter: { resent: true } },
  ]);
  expect([await stateOf(failed), sent() - before]).toEqual(['queued', 2]);
});

it('moves its state to one machine', async () => {
  await cloud.blobs.put('media/clip/a b.mp4', 'video');
  const Bucket = new URL(cloud.blobs.locate('media')).hostname;
  await cloud.aws.s3.send(new PutObjectCommand({ Bucket, Key: 'made-in-the-console/', Body: Buffer.alloc(0) }));
  const cwd = project(settings);
  expect((await onStack(['export', join(cwd, 'state')])).status).toBe(0);
  expect((await cli(['import', 'state'], { cwd })).status).toBe(0);
  expect(readFileSync(join(cwd, 'data/files/media/clip/a b.mp4'), 'utf8')).toBe('video');
  expect((await cli(['resume'], { cwd })).stdout).toContain('wiki-edit:w (The operator paused it');
});

it('refuses data in a newer format', async () => {
  await cloud.table.put({ ...Rows.format(), data: { version: 99 } });
  await cloud.schedule.stop();
  await expect(cloud.schedule.invoke({})).rejects.toThrow('is in format 99');
});
