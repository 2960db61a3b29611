import { afterEach, beforeEach, expect, it } from 'vitest';
import { DAY, HOUR } from '../../lib/core/time.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { SimulatedClock, START } from '../support/simulated-clock.ts';
import { BOT_NAME } from '../support/test-wiki.ts';
import { logKeeper, publishesDespiteTheBlacklist } from './wiki-log-scenario.ts';

let clock: SimulatedClock;
let wiki: Awaited<ReturnType<typeof startWiki>>;

beforeEach(async () => {
  clock = new SimulatedClock();
  wiki = await startWiki({ clock });
});
afterEach(() => wiki.close());

it('writes a log, an index and statistics that name no blacklisted host, outside the trial', async () => {
  await publishesDespiteTheBlacklist(wiki, clock);
});

it('makes a few edits a day, and leaves each day complete', async () => {
  const { record, work, title } = logKeeper(wiki, clock);
  clock.advance(12 * HOUR);
  const day = clock.now();
  for (let hour = 0; hour < 40; hour++) {
    clock.advance(day + hour * HOUR - clock.now());
    if (hour < 24) await record();
    await work();
  }
  const edits = await Promise.all([title(day), `User:${BOT_NAME}/Logs`, `User:${BOT_NAME}/Stats`].map(wiki.history));
  expect(edits.map(({ length }) => length)).toEqual([4, 1, 2]);
  expect((await wiki.text(title(day)))?.match(/\|\| skipped \|\|/g)).toHaveLength(24);
  expect(await wiki.text(title(day + DAY))).toBeUndefined();
});

it('cuts a busy day to a size that the wiki takes, and says so', async () => {
  const { record, work, title } = logKeeper(wiki, clock);
  for (let count = 0; count < 1500; count++) await record({ reason: 'ü'.repeat(300) });
  await work();
  const text = (await wiki.text(title(START))) ?? '';
  expect(Buffer.byteLength(text)).toBeLessThan(510_000);
  const unlisted = 1500 - text.match(/\|\| skipped \|\|/g)!.length;
  expect(text).toContain(`${unlisted} later events did not fit`);
});

it("names no file of the operator's", async () => {
  const { context, record, work, title } = logKeeper(wiki, clock);
  await record({ reason: `${context.config.dataDir}/files/a is missing` });
  await work();
  expect(await wiki.text(title(START))).toMatch(/<nowiki>\S+path\S+ is missing/);
});

it.each([{ logs: false }, { mode: 'archive' }, { mode: 'preview' }])('writes nothing with %o', async (settings) => {
  const { record, work, title } = logKeeper(wiki, clock, settings);
  await record();
  await work();
  expect(await wiki.text(title())).toBeUndefined();
});

it('obeys the shut-off page', async () => {
  await wiki.edit(`User:${BOT_NAME}/Shutoff`, 'Stop');
  const { context, record, work, title } = logKeeper(wiki, clock);
  await record();
  await work();
  expect(await wiki.text(title())).toBeUndefined();
  expect(context.reporter.warnings.join()).toContain('shut off');
});
