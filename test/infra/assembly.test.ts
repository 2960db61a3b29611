import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { COUNTED_OUTCOMES, NAMESPACE } from '../../lib/app/aws/metric-names.ts';
import { pausable } from '../../lib/app/pause.ts';
import { HOUR, MINUTE } from '../../lib/core/time.ts';
import { startScenario } from '../citations/scenario.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext, testSettings } from '../support/context.ts';
import { type Cloud, deploy, SharedClock } from './cloud/deploy.ts';
import { type Assembly, STACK, synthesize } from './cloud/synthesize.ts';

const clock = new SharedClock();
const wiki = await startWiki({ clock });
const scenario = await startScenario(wiki, clock);
let assembly: Assembly;
let cloud: Cloud;

beforeAll(async () => {
  assembly = synthesize(testSettings(scenario.settings));
  cloud = await deploy(assembly, clock, scenario.env);
  await scenario.play();
  // Events are counted up to ten minutes after they happen.
  await cloud.runMinutes(17);
});
afterAll(() => Promise.all([cloud?.close(), scenario.close(), wiki.close()]));

const total = (name: string) =>
  cloud.metrics().reduce((sum, metric) => sum + (metric.name === name ? metric.value : 0), 0);

it("takes links from people's edits to the bot's, and counts them", async () => {
  await scenario.check();
  expect([total('saved'), total('edited'), total('captured')]).toEqual([4, 6, 4]);
  expect(cloud.logs().filter(({ level }) => level === 'WARN' || level === 'ERROR')).toEqual([]);
});

it('changes nothing more once every function has been restarted', async () => {
  for (const lambda of cloud.lambdas.values()) await lambda.stop();
  clock.advance(HOUR);
  await cloud.runMinutes(2);
  await scenario.check();
});

it('passes doctor from inside Lambda, even while paused', async () => {
  const { breakers, throttle, config } = testContext(scenario.settings, { clock, table: cloud.table });
  for (const name of pausable(config)) await breakers.stop(name, 'A test');
  const findings = await cloud.lambda('doctor').invoke({});
  for (const name of pausable(config)) await throttle.resume(name);
  expect(findings).toContainEqual(
    expect.objectContaining({ level: 'warning', message: expect.stringContaining('A test') }),
  );
  expect(findings.length).toBeGreaterThan(4);
  expect(findings.filter(({ level }: any) => level === 'failure')).toEqual([]);
});

it("makes only calls that each function's policy allows", () => {
  expect(cloud.denied()).toEqual([]);
  const callers = new Set(cloud.gateway.calls.map(({ caller }) => caller));
  expect([...callers].sort()).toEqual(
    assembly
      .ofType('IAM::Role')
      .map(({ id }) => id)
      .sort(),
  );
});

it("logs JSON that carries the job's id and no secret", () => {
  const outcomes = cloud.logs().filter(({ outcome }) => outcome);
  expect(outcomes.length).toBeGreaterThan(10);
  for (const { job } of outcomes) expect(job).toMatch(/^\w+:/);
  const visible = JSON.stringify([cloud.logs(), assembly.template]);
  for (const secret of Object.values<string>(scenario.env)) expect(visible).not.toContain(secret);
});

function shownMetrics(): { namespace: string; name: string; dimensions: Record<string, string> }[] {
  const [{ DashboardBody }] = assembly.ofType('CloudWatch::Dashboard') as any;
  const rows: any[][] = JSON.parse(cloud.resolve(DashboardBody)).widgets.flatMap(
    ({ properties }: any) => properties.metrics ?? [],
  );
  return [
    ...rows.map(([namespace, name, ...rest]) => ({
      namespace,
      name,
      dimensions: Object.fromEntries(
        rest.flatMap((key, at) => (at % 2 || typeof key !== 'string' ? [] : [[key, rest[at + 1]]])),
      ),
    })),
    ...assembly.ofType('CloudWatch::Alarm').map(({ Namespace, MetricName, Dimensions }) => ({
      namespace: Namespace,
      name: MetricName,
      dimensions: Object.fromEntries(Dimensions.map(({ Name, Value }: any) => [Name, Value])),
    })),
  ];
}

it('shows, and alarms on, only metrics that the code emits', async () => {
  // Outcomes that the scenario does not bring about must at least be ones that some job gives.
  const lib = fileURLToPath(new URL('../../lib', import.meta.url));
  const files = readdirSync(lib, { recursive: true, encoding: 'utf8' }).filter((file) => /^(?!app).*\.ts$/.test(file));
  const source = files.map((file) => readFileSync(join(lib, file), 'utf8')).join('');
  const rare = COUNTED_OUTCOMES.filter((name) => total(name) === 0);
  for (const name of rare) expect(source, name).toMatch(new RegExp(`(name: |type Verdict = .*|reason, )'${name}'`));
  const { jobs } = testContext({}, { clock, table: cloud.table });
  await jobs.recordEvents(
    { id: 'test:1', createdAt: 0, stepCount: 0, data: {} } as any,
    rare.map((name) => ({ name, reason: '' })),
  );
  wiki.switches.outage = 503;
  for (const _ of [1, 2]) {
    clock.advance(20 * MINUTE);
    await cloud.runMinutes(1);
  }

  // A pool or an alarm that had nothing to report has no value yet, so those two dimensions are compared by key.
  const shape = ({ namespace, name, dimensions }: any) =>
    [namespace, name, ...Object.keys(dimensions).sort(), dimensions.service, dimensions.wiki].join(' ');
  const emitted = new Set(cloud.metrics().map(shape));
  const ours = shownMetrics().filter(({ namespace }) => !/^AWS\/(SQS|Lambda)$/.test(namespace));
  expect(new Set(ours.map(shape))).toEqual(emitted);
  expect(cloud.metrics()).toContainEqual({
    namespace: NAMESPACE,
    name: 'Alarm',
    dimensions: { service: STACK, name: 'feed-failing' },
    value: 1,
  });
});
