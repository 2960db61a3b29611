import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipelineFeatures } from '../../lib/app/features.ts';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { combine } from '../../lib/jobs/feature.ts';
import { run } from '../../lib/jobs/runner.ts';
import { SqliteTable } from '../../lib/storage/local/sqlite-table.ts';
import { serveSite, site } from '../stand-ins/web.ts';
import { article } from '../stand-ins/web-pages.ts';
import { tempFolder } from '../support/temp.ts';
import { BOT_NAME } from '../support/test-wiki.ts';
import { cite, startWorld, type World } from './world.ts';

/** Backlogs on a simulated clock, for the tests at a small size and for the benchmark at a large one. */

const wayback = { capturesPerMinute: 6e6, indexPerMinute: 6e6, playbackPerMinute: 6e6 };
const BODY = article(1, 'Harbour report');

/** Living links with a snapshot each. */
async function addLinks(world: World, links: number, perPage: number) {
  for (let page = 0; page * perPage < links; page++) {
    const paths = Array.from({ length: perPage }, (_, at) => `/story/${page * perPage + at}`);
    for (const path of paths) {
      world.pages[path] = [200, BODY];
      world.wayback.add(world.web.url + path, world.clock.now() - HOUR, BODY);
    }
    await world.wiki.edit(`Page ${page}`, paths.map((path) => cite(world.web.url + path)).join('\n'));
  }
}

const sizeOf = (folder: string) =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

/** Links on one host, five to a page, and then one on another host. */
export async function behindOneHost(links: number) {
  const folder = tempFolder();
  const table = new SqliteTable(join(folder, 'table.sqlite'));
  const settings = { network: { hostGap: '1s' }, wayback };
  const world = await startWorld({ wait: 0 }, settings, { limits: false }, { table });
  const other = await serveSite(site({ '/story': [200, BODY] }), '127.0.0.2');
  await world.watch();
  await addLinks(world, links, 5);
  await world.wiki.edit('Elsewhere', cite(`${other.url}/story`));
  const written = { rows: 0, bytes: 0 };
  const { put } = table;
  table.put = (row, expected) => {
    written.rows++;
    written.bytes += JSON.stringify(row).length;
    // A write to a file waits for its commit, which the clock would take for idleness.
    return world.clock.hold(put.call(table, row, expected)) as any;
  };
  const start = world.clock.now();
  await world.watch({}, DAY);
  const checks = world.outcomes('alive');
  const result = {
    edited: world.outcomes('edited').length - 1,
    rowsPerCheck: written.rows / checks.length,
    bytesPerCheck: written.bytes / checks.length,
    secondsPerCheck: (checks.at(-1)!.at - start) / 1000 / links,
    otherHostWaitedSeconds: (checks.find(({ url }) => url!.startsWith(other.url))!.at - start) / 1000,
    bytesOnDisk: sizeOf(folder),
  };
  await table.removeExpired(world.clock.now() + 800 * DAY);
  table.close();
  await Promise.all([world.close(), other.close()]);
  return { ...result, bytesOnDiskOnceExpired: sizeOf(folder) };
}

/** More ready pages than the wiki's pace allows in this many days. Gives the edits made on each day. */
export async function editsByDay(days: number, pace: number) {
  const editGap = DAY / pace;
  const world = await startWorld({ wait: 0, editGap: `${editGap / MINUTE}m` }, { wayback }, { limits: false });
  await world.watch();
  await addLinks(world, (days + 2) * pace, 1);
  const start = world.clock.now();
  await world.watch({}, 0);
  const context = world.open();
  const until = () => world.clock.now() >= start + days * DAY - MINUTE;
  await run(context, [{ ...combine(pipelineFeatures(context)), tasks: [] }], { until, lookEvery: HOUR });
  const edits = Array.from({ length: days }, () => 0);
  for (const { user, time } of world.wiki.store.revisions)
    if (user === BOT_NAME) edits[Math.floor((time - start) / DAY)]!++;
  await Promise.all([world.close(), context.http.close()]);
  return { edits, checks: world.web.requests.filter((path) => /^\/story\/\d+$/.test(path)).length };
}
