import { request } from 'undici';
import { openLocalStore } from '../../lib/app/local-backend.ts';
import { DAY } from '../../lib/core/time.ts';
import { updateLogs } from '../../lib/reports/roll-up.ts';
import { startViewer } from '../../lib/viewer/server.ts';
import { testContext } from '../support/context.ts';
import { tempFolder } from '../support/temp.ts';
import { stockItem, stockLink, stockLists, TOUR, WIKIS } from '../viewer/stock.ts';

/** Times every page over HTTP. The store has LINKS links (a million unless set), each with a job, a record and an outcome. */
const links = Number(process.env.LINKS ?? 1_000_000);
const NOT_ROLLED_UP = 1000;
const RUNS = 9;

const dataDir = tempFolder();
const store = await openLocalStore(dataDir);
const context = testContext({ dataDir, wikis: WIKIS }, { table: store.table, blobs: store.blobs });
context.reporter.event = () => {};

let rollUpCpu = 0;
for (let number = 0; number < links; number++) {
  context.clock.advance(Math.floor((30 * DAY) / links));
  await stockLink(context, number);
  if (number >= links - 600) await stockLists(context, number, `Old harbour ${number}`);
  if ((links - NOT_ROLLED_UP - number) % 20_000 === 0) {
    const before = process.cpuUsage();
    await updateLogs(context);
    const { user, system } = process.cpuUsage(before);
    rollUpCpu += user + system;
  }
}
await stockItem(context, 'Atlas');

const viewer = await startViewer(context, 0);
const rows = [];
for (const path of [...TOUR, '/feed/test.atom']) {
  const [times, before] = [[] as number[], process.cpuUsage()];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    const { statusCode, body } = await request(new URL(path, viewer.url));
    await body.arrayBuffer();
    if (statusCode >= 400) throw new Error(`${path} answered ${statusCode}`);
    times.push(Math.round(performance.now() - start));
  }
  const { user, system } = process.cpuUsage(before);
  const cpu = Math.round((user + system) / RUNS / 1000);
  rows.push({
    page: path.slice(0, 40),
    'first ms': times[0],
    'median ms': times.sort((a, b) => a - b)[RUNS >> 1],
    'CPU ms': cpu,
  });
}
console.log(
  `${links.toLocaleString('en')} links. The roll-up took ${Math.round(rollUpCpu / links)} µs of CPU an outcome.`,
);
console.table(rows);
await viewer.close();
store.close();
