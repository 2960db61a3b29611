import { run } from '../../lib/jobs/runner.ts';
import { wikisFeature } from '../../lib/wiki/changes/feed.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';
import { accessTo } from '../support/test-wiki.ts';

// One poll and the reading of its edits, on 5 kB pages. The stand-in's own work is in the time.
const PROSE = 'Some words of an article. '.repeat(200);

async function measure(edits: number) {
  const clock = new SimulatedClock();
  const site = await startWiki({ clock });
  const { wikis, env } = accessTo(site);
  const context = testContext({ wikis }, { env, clock });
  for (let n = 0; n < edits; n++, clock.advance(20)) await site.edit(`Page ${n % 5000}`, `${n} ${PROSE}`);
  let [seen, requests] = [0, 0];
  site.onRequest(() => requests++);
  const observer = { wants: (_: unknown, namespace: number) => namespace === 0, observe: async () => void seen++ };
  const began = process.cpuUsage();
  await run(context, [wikisFeature(context, { observers: [observer] })], { untilIdleFor: 0 });
  const { user, system } = process.cpuUsage(began);
  await Promise.all([site.close(), context.http.close()]);
  return { edits, seen, requests, 'edits a CPU second': Math.round(seen / ((user + system) / 1e6)) };
}

console.table([await measure(5000), await measure(50_000)]);
