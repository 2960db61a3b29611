import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { pipelineFeatures } from '../../lib/app/features.ts';
import { openLocalStore } from '../../lib/app/local-backend.ts';
import { serve } from '../../lib/cli/commands/serve.ts';
import { print, say } from '../../lib/cli/output.ts';
import { showEdit, showEvent } from '../../lib/cli/show-work.ts';
import { DAY, HOUR, MINUTE, readableTime } from '../../lib/core/time.ts';
import { run } from '../../lib/jobs/runner.ts';
import { updateLogs } from '../../lib/reports/roll-up.ts';
import { cite, startOutside } from '../citations/world.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext, testSettings } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';
import { backgroundEditors } from './background.ts';

const DAYS = 32;
const STORY_PAGES = ['Old harbour', 'Island railway', 'Winter festival'];

say('Citekeeper demo. The wikis, the cited site and the Wayback Machine are stand-ins on this machine,');
say('and the clock runs fast. Nothing leaves the machine.');

const end = Date.now();
const clock = new SimulatedClock(end - DAYS * DAY - HOUR);
const [wiki, sandbox] = await Promise.all([startWiki({ clock }), startWiki({ clock })]);
const outside = await startOutside(wiki, clock);
const { publish, lost } = outside;
const { settings, env } = outside.access({ id: 'test', editGap: '10s', maxEdits: 200 });
settings.wikis.push({ id: 'sandbox', url: sandbox.api });

// The folder stays until the next demo, so that its data can be served afterwards.
const dataDir = resolve('node_modules/.cache/citekeeper-demo');
rmSync(dataDir, { recursive: true, force: true });
const store = await openLocalStore(dataDir);
const configFile = join(dataDir, 'citekeeper.yaml');
writeFileSync(configFile, stringify(testSettings({ ...settings, dataDir })));
// The fast clock cannot see a write that waits for its commit, and must not run on meanwhile.
const { table, blobs } = store;
const [put, remove] = [table.put.bind(table), table.delete.bind(table)];
table.put = (row, expected) => clock.hold(put(row, expected));
table.delete = (key, version) => clock.hold(remove(key, version));
const context = testContext({ ...settings, dataDir }, { clock, env, table, blobs });

const inStory = ({ page }: { page?: string }) => STORY_PAGES.includes(page ?? '');
context.reporter.event = (outcome) => void (inStory(outcome) && showEvent(outcome, false));
const features = pipelineFeatures(context, { onEdit: (edit) => inStory(edit) && showEdit(edit, false) });
const work = (patience: number) => run(context, features, { untilIdleFor: patience, lookEvery: HOUR });

async function addLinks() {
  const harbour = [
    `{{Use dmy dates}}\nThe harbour opened in 1871.${cite(publish('/news/harbour-report'))}`,
    `It was dredged twice.<ref>[${publish('/history/dredging')} Harbour report]</ref>`,
    `\n== External links ==\n* [${publish('/visit')} Visit the harbour]`,
  ];
  const closure = lost('/2019/railway-closes', Date.parse('2019-06-02T08:00:00Z'));
  const railway = [
    `The line closed in 1964.${cite(closure, ' |access-date=2019-07-01')}`,
    `One engine survives.${cite(lost('/2021/last-engine'))}`,
  ];
  await wiki.edit('Old harbour', harbour.join('\n'));
  await wiki.edit('Island railway', railway.join('\n'));
  await wiki.edit('Winter festival', `It is held in January.${cite(publish('/cheap-tickets'))}`);
}

/** By how many days ago it happens. */
const STORY: Record<number, [news: string, act?: () => Promise<unknown>]> = {
  10: ['editors add links, and each waits 48 hours', addLinks],
  9: ['someone removes the spam from "Winter festival"', () => wiki.edit('Winter festival', 'It is held in January.')],
  8: ['the links come due'],
  5: ['dead links get their second check'],
  2: ['and their third'],
};

say('First, three weeks of other pages, so that the viewer has something to show.');
const write = backgroundEditors(outside);
for (let ago = DAYS; ago >= 0; ago--) {
  // Each day starts a little later than the one before, so that what came due on the minute is due.
  clock.advance(Math.max(0, end - HOUR - ago * (DAY + MINUTE) - clock.now()));
  const [news, act] = STORY[ago] ?? [];
  if (news) process.stderr.write(`\n== ${readableTime(clock.now())}: ${news}\n`);
  await act?.();
  await write(wiki, ago % 7 < 2 ? 2 : 5);
  if (ago % 4 === 2) await write(sandbox, 2);
  await work(30 * MINUTE);
}
clock.advance(Math.max(0, Date.now() - clock.now()));
await work(0);
await updateLogs(context);
await Promise.all([outside.close(), wiki.close(), sandbox.close(), context.http.close()]);
store.close();

say('');
say('To see all this in the viewer, and to ask why the bot did what it did, search there for "Island railway".');
if (process.stdout.isTTY) {
  await serve([], { config: configFile, port: 0 });
} else {
  print(`npm run citekeeper -- serve --config ${configFile}`);
  print(`http://127.0.0.1:${context.config.viewer.port}/`);
}
