import { setMaxListeners } from 'node:events';
import { archivesFeature } from '../../lib/archives/feature.ts';
import { PLAYBACK } from '../../lib/archives/limits.ts';
import { requestSnapshot } from '../../lib/archives/snapshots/snapshot.ts';
import type { Context } from '../../lib/context.ts';
import { DAY, MINUTE, SECOND } from '../../lib/core/time.ts';
import { Dispatcher } from '../../lib/jobs/dispatcher.ts';
import { combine, type Feature } from '../../lib/jobs/feature.ts';
import { defineWorker, type JobKind, Priority } from '../../lib/jobs/job.ts';
import { run } from '../../lib/jobs/runner.ts';
import { StepRunner } from '../../lib/jobs/step-runner.ts';
import { SqliteTable } from '../../lib/storage/local/sqlite-table.ts';
import type { Queue } from '../../lib/storage/queue.ts';
import type { Table } from '../../lib/storage/table.ts';
import { ARTICLE, KEYS, printOf } from '../archives/pages.ts';
import { startWayback, type WaybackOptions } from '../stand-ins/wayback.ts';
import { seededRandom, testContext } from '../support/context.ts';
import { SimulatedClock, START } from '../support/simulated-clock.ts';

/** A backlog worked by several workers against the stand-in archive, on a simulated clock. */

export type HomeName = 'local' | 'aws';

const WORKERS = 3;
const linkNumber = (n: number) => `https://news${n % 500}.example/2027/harbour-bridge-${n}`;

async function deploy(home: HomeName, settings: object, options: Partial<WaybackOptions>) {
  const clock = new SimulatedClock();
  const random = seededRandom(7);
  const fetchPage = async () => ({ status: 200, body: ARTICLE });
  const wayback = await startWayback({ clock, keys: KEYS, fetchPage, ...options });
  const table: Table = new SqliteTable(':memory:');
  const writes = { made: 0, refused: 0 };
  const put = table.put.bind(table);
  table.put = async (row, expected) => {
    const written = await put(row, expected);
    writes[written ? 'made' : 'refused']++;
    return written;
  };
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  const inHand = new Set<Promise<void>>();
  let lambdas: StepRunner[] = [];
  // SQS rounds a delay up to whole seconds, and a delivery takes a moment more.
  const queue: Queue = {
    async send(messages) {
      for (const { job, delay } of messages) {
        const lambda = lambdas[Math.floor(random() * WORKERS)]!;
        const work = clock
          .sleep(Math.ceil(Math.max(0, delay) / SECOND) * SECOND + 20 + random() * 200, over.signal)
          .then(() => (over.signal.aborted ? undefined : lambda.work('archive', job)))
          .finally(() => inHand.delete(work));
        inHand.add(work);
      }
    },
  };
  const shared = { clock, table, env: { CITEKEEPER_WAYBACK_KEYS: KEYS } };
  const contexts = Array.from({ length: WORKERS }, () =>
    testContext(
      { wayback: { url: wayback.url, ...settings } },
      { ...shared, sharedQueues: home === 'aws' ? { archive: queue } : undefined },
    ),
  );
  const context = contexts[0]!;

  async function work(span: number, featuresOf: (context: Context) => Feature[]) {
    void clock.sleep(span).then(() => over.abort());
    if (home === 'local') {
      await Promise.all(contexts.map((each) => run(each, featuresOf(each), { stop: over.signal, lookEvery: MINUTE })));
    } else {
      lambdas = contexts.map((each) => new StepRunner(each, combine(featuresOf(each)).workers));
      const dispatcher = new Dispatcher(context, { ...combine(featuresOf(context)), horizon: MINUTE });
      for (let minute = 1; !over.signal.aborted; minute++) {
        await dispatcher.recoverExpired('archive');
        await dispatcher.dispatch('archive', queue, 1000);
        // The schedule fires up to a second late.
        await clock.sleep(START + minute * MINUTE + random() * SECOND - clock.now(), over.signal);
      }
      await Promise.all(inHand);
    }
    await Promise.all([wayback.close(), ...contexts.map(({ http }) => http.close())]);
    return { violations: wayback.violations, warnings: contexts.flatMap(({ reporter }) => reporter.warnings) };
  }
  return { wayback, context, writes, work };
}

export interface CaptureLoad {
  perMinute: number;
  /** The shortest and the longest capture, in seconds. */
  takes: [number, number];
  /** For a whole site: background priority, and captures are not read. */
  site?: boolean;
}

export async function simulateCaptures(home: HomeName, { perMinute, takes, site }: CaptureLoad, span: number) {
  const random = seededRandom(3);
  const [least, most] = takes;
  const captureTakes = () => (least + random() * (most - least)) * SECOND;
  const limits = { capturesPerMinute: perMinute, capturesAtOnce: 3 };
  const { wayback, context, writes, work } = await deploy(
    home,
    { capturesPerMinute: perMinute },
    { captureTakes, limits },
  );
  const allowed = Math.min(perMinute, (limits.capturesAtOnce * 60) / ((least + most) / 2));
  const request = {
    priority: site ? Priority.background : Priority.normal,
    group: '',
    newerThan: START,
    verify: !site,
  };
  for (let n = 0; n < (allowed * span) / MINUTE + 50; n++) await requestSnapshot(context, linkNumber(n), request);
  writes.made = 0;
  const trouble = await work(span, (each) => [archivesFeature(each)]);
  const made = wayback.submissions.filter(({ at }) => at < START + span).length;
  const reached = made / (span / MINUTE);
  return {
    ...trouble,
    allowed,
    reached,
    writes: (writes.made + writes.refused) / made,
    requests: wayback.requests.length / made,
  };
}

const lookUp: JobKind<{ url: string }, 'look'> = {
  name: 'look-up',
  first: 'look',
  steps: { look: { pool: 'archive', queue: () => PLAYBACK } },
};

/** New links, each with a recent capture that qualifies, under the default allowances. */
export async function simulateLookups(home: HomeName, span: number, latency: number) {
  const { wayback, context, writes, work } = await deploy(home, {}, { latency });
  for (let n = 0; n < (300 * span) / MINUTE; n++) {
    wayback.add(linkNumber(n), START - 5 * DAY, ARTICLE);
    await context.jobs.enqueue(lookUp, String(n), { url: linkNumber(n) });
  }
  writes.made = 0;
  const query = { date: START - 2 * DAY, fingerprint: printOf(ARTICLE), useIndex: false };
  let settled = 0;
  const worker = (each: Context) =>
    defineWorker(lookUp, {
      async look({ data }) {
        const { found } = await each.archives.findForLiving(data.url, query);
        if (found === 'snapshot' && each.clock.now() < START + span) settled++;
        return { end: 'done' };
      },
    });
  const trouble = await work(span, (each) => [archivesFeature(each), { workers: [worker(each)] }]);
  const times = wayback.requests.map(({ at }) => at);
  const peak = Math.max(...times.map((at, n) => n + 1 - times.findIndex((earlier) => earlier > at - MINUTE)));
  return { ...trouble, reached: settled / (span / MINUTE), peak, writes: (writes.made + writes.refused) / settled };
}
