import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openLocalStore } from '../../lib/app/local-backend.ts';
import { StoreDamagedError } from '../../lib/core/errors.ts';
import { MINUTE } from '../../lib/core/time.ts';
import { run } from '../../lib/jobs/runner.ts';
import { SqliteTable } from '../../lib/storage/local/sqlite-table.ts';
import { cli, project } from '../support/cli.ts';
import { NOWHERE, testContext } from '../support/context.ts';
import { tempFolder } from '../support/temp.ts';

const CURE = /citekeeper\.sqlite is damaged.*citekeeper import FOLDER/;

it.each(['status', 'retry', 'hosts', 'queue status', 'queue limbo', 'queue pipelines', 'media --list'])(
  '%s in the wrong folder says so, finds nothing and creates nothing',
  async (command) => {
    const cwd = tempFolder();
    const { status, stderr } = await cli(command.split(' '), { cwd });
    expect([status, stderr, readdirSync(cwd)]).toEqual([0, expect.stringContaining('no citekeeper.yaml here'), []]);
  },
);

it.each(['export out', 'pause', 'resume', 'purge a --force', 'queue dripfeed a 1', 'site --export log.json'])(
  '%s in the wrong folder is an error, and creates nothing',
  async (command) => {
    const cwd = tempFolder();
    const { status, stderr } = await cli(command.split(' '), { cwd });
    expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining('no citekeeper.yaml here'), []]);
  },
);

it('keeps a capture that is queued with no config', async () => {
  const cwd = tempFolder();
  expect((await cli(['capture', 'https://example.org/a'], { cwd })).status).toBe(0);
  expect((await cli(['queue', 'status', 'https://example.org/a'], { cwd })).stdout).toContain('example.org/a');
});

it("does not take the default store for the bot's when it exports or pauses with no config", async () => {
  const cwd = tempFolder();
  await cli(['hosts', 'a.example', '--set', 'blocks-us'], { cwd });
  const statuses = [];
  for (const args of [['hosts'], ['export', 'out'], ['pause']]) statuses.push((await cli(args, { cwd })).status);
  expect(statuses).toEqual([0, 2, 2]);
});

it('exports neither a missing store nor an empty one', async () => {
  const cwd = project();
  const refusal = { status: 2, stderr: expect.stringContaining('nothing to export') };
  expect([await cli(['export', 'out'], { cwd }), readdirSync(cwd)]).toMatchObject([refusal, ['citekeeper.yaml']]);
  expect((await cli(['status'], { cwd })).status).toBe(0);
  expect(await cli(['export', 'out'], { cwd })).toMatchObject(refusal);
});

async function stocked(rows: number, size: number) {
  const cwd = project({ wikis: [{ id: 'test', url: NOWHERE }] });
  const { table, blobs, close } = await openLocalStore(join(cwd, 'data'));
  await blobs.put('reports/a.md', 'A report\n');
  await Promise.all(
    Array.from({ length: rows }, (_, at) => table.put({ pk: 'a', sk: `${at}`, data: 'x'.repeat(size) })),
  );
  close();
  const file = join(cwd, 'data', 'citekeeper.sqlite');
  const blank = (from: number, length: number) => writeFileSync(file, readFileSync(file).fill(0, from, from + length));
  return { cwd, file, blank };
}

it.each([
  ['its header', 500, 0, 40_960],
  ['pages that no command reads', 500, 81_920, 40_960],
  ['part of a long value', 30_000, 41_000, 100],
])('says so and names the cure when the database has lost %s', async (_, size, from, length) => {
  const { cwd, file, blank } = await stocked(200, size);
  await cli(['export', 'backup'], { cwd });
  blank(from, length);
  expect(await cli(['doctor'], { cwd })).toMatchObject({ status: 1, stdout: expect.stringMatching(CURE) });
  for (const args of [['watch', '--once'], ['status'], ['export', 'backup']]) {
    expect(await cli(args, { cwd })).toMatchObject({ status: 1, stderr: expect.stringMatching(CURE) });
  }
  renameSync(file, `${file}.damaged`);
  expect((await cli(['import', 'backup'], { cwd })).stdout).toContain('Imported 200 records');
});

it('takes a database that is cut to nothing for damaged, not for new', async () => {
  const { cwd, file } = await stocked(200, 500);
  await cli(['export', 'backup'], { cwd });
  writeFileSync(file, '');
  expect(await cli(['doctor'], { cwd })).toMatchObject({ status: 1, stdout: expect.stringMatching(CURE) });
  for (const args of [['watch', '--once'], ['status'], ['export', 'backup']]) {
    expect(await cli(args, { cwd })).toMatchObject({ status: 1, stderr: expect.stringMatching(CURE) });
  }
  renameSync(file, `${file}.damaged`);
  expect((await cli(['import', 'backup'], { cwd })).stdout).toContain('Imported 200 records');
});

it('verifies a large database for doctor and watch', async () => {
  const { cwd, blank } = await stocked(100, 100_000);
  blank(4_096_000, 40_960);
  expect((await cli(['doctor'], { cwd })).stdout).toMatch(CURE);
  expect((await cli(['watch', '--once'], { cwd })).stderr).toMatch(CURE);
});

it('ends a run once any part of it has met damage, even if that part carries on', async () => {
  const { file, blank } = await stocked(200, 500);
  blank(81_920, 40_960);
  const table = new SqliteTable(file);
  const task = { name: 'read', run: async () => void (await table.query('a', { limit: 200 }).catch(() => {})) };
  await expect(run(testContext({}, { table }), [{ tasks: [task] }], { pools: ['edit'] })).rejects.toThrow(
    StoreDamagedError,
  );
  table.close();
});

it('ends a single run whose store keeps failing in any other way', async () => {
  const context = testContext();
  context.table.queryIndex = () => Promise.reject(new Error('disk I/O error'));
  await expect(run(context, [], { pools: ['edit'], untilIdleFor: MINUTE })).rejects.toThrow('keeps failing: disk I/O');
});
