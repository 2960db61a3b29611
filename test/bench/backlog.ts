import pMap from 'p-map';
import { pipelineFeatures } from '../../lib/app/features.ts';
import { pageJobId } from '../../lib/citations/page-job.ts';
import { changeLinks } from '../../lib/citations/page-links.ts';
import { DAY, MINUTE } from '../../lib/core/time.ts';
import { Dispatcher } from '../../lib/jobs/dispatcher.ts';
import { combine } from '../../lib/jobs/feature.ts';
import { jobRow } from '../../lib/jobs/index-keys.ts';
import { overviewOf } from '../../lib/reports/overview.ts';
import { SqliteTable } from '../../lib/storage/local/sqlite-table.ts';
import type { Table } from '../../lib/storage/table.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { startAwsEmulators } from '../support/aws-emulators.ts';
import { testContext } from '../support/context.ts';
import { tempFolder } from '../support/temp.ts';
import { accessTo } from '../support/test-wiki.ts';

// What a poll, a dispatch and `status` cost as the backlog grows. A fifth of the jobs are due.
// Filling dynalite is slow, so it gets 100,000 jobs unless DYNAMO_JOBS says otherwise.

const ROUNDS = 5;
const DISPATCHED = 20;

function counting(table: Table) {
  const spent = { requests: 0, rows: 0 };
  const counted = new Proxy(table, {
    get:
      (target, name: 'get') =>
      async (...args: [any]) => {
        const result = await target[name](...args);
        spent.requests++;
        spent.rows += Array.isArray(result) ? result.length : 1;
        return result;
      },
  });
  return { counted, spent };
}

async function measure(store: string, table: Table, sizes: number[]) {
  const { counted, spent } = counting(table);
  const { clock } = testContext();
  const wiki = await startWiki({ clock });
  const { wikis, env } = accessTo(wiki);
  const context = testContext({ wikis }, { clock, env, table: counted });
  const { workers, queues, tasks } = combine(pipelineFeatures(context));
  const page = { wiki: 'test', pageId: 0, page: 'Page' };
  const url = 'https://example.org/news/2027/a-story';
  await changeLinks(context, page, [url], () => ({ url, state: { is: 'waiting', until: 0 }, origin: 'edit' }));
  const model = (await context.jobs.get(pageJobId(page)))!;
  const queue = { send: async () => {} };
  const dispatcher = new Dispatcher(context, { queues, workers, horizon: MINUTE });
  const work = {
    poll: () => tasks.find(({ name }) => name === 'poll test')!.run(new AbortController().signal),
    dispatch: () => dispatcher.dispatch('validate', queue, DISPATCHED),
    status: () => overviewOf(context, clock.now()),
  };
  const rows = [];
  let filled = 0;
  for (const jobs of sizes) {
    const serials = (function* () {
      while (filled < jobs) yield ++filled;
    })();
    const add = async (n: number) => {
      const dueAt = clock.now() + (n % 5 === 0 ? -MINUTE : DAY) - n / 100;
      await table.put(jobRow({ ...model, id: `page:test.${n}`, dueAt, order: String(n) }));
    };
    await pMap(serials, add, { concurrency: 16 });
    for (const [name, run] of Object.entries(work)) {
      const times = [];
      for (let round = 0; round < ROUNDS; round++) {
        await wiki.edit('Prose', `Wording ${filled} ${name} ${round}`);
        Object.assign(spent, { requests: 0, rows: 0 });
        const start = performance.now();
        await run();
        times.push(performance.now() - start);
      }
      rows.push({ store, jobs, work: name, ms: Number(times.sort((a, b) => a - b)[2]!.toFixed(1)), ...spent });
    }
  }
  await Promise.all([wiki.close(), context.http.close()]);
  return rows;
}

const aws = await startAwsEmulators();
console.table([
  ...(await measure('SQLite', new SqliteTable(`${tempFolder()}/table.sqlite`), [1000, 10_000, 1_000_000])),
  ...(await measure('dynalite', await aws.newTable(), [1000, 10_000, Number(process.env.DYNAMO_JOBS ?? 100_000)])),
]);
await aws.close();
