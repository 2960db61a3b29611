import { expect, it, onTestFinished } from 'vitest';
import { secretsPath } from '../../lib/app/aws/deployment.ts';
import { HOUR, isoDay, MINUTE, systemClock } from '../../lib/core/time.ts';
import { startScenario } from '../citations/scenario.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { cli } from '../support/cli.ts';
import { NOWHERE, recordEvent, testContext, testSettings } from '../support/context.ts';
import { serve } from '../support/serve.ts';
import { BOT_NAME } from '../support/test-wiki.ts';
import { deploy, SharedClock } from './cloud/deploy.ts';
import { STACK, synthesize } from './cloud/synthesize.ts';

/** The main scenario on a stack whose wiki has every option on. */
async function deployWithOptions(settings: object) {
  // The stack's clock runs ahead quickly, so it starts behind the command line's real one.
  const clock = new SharedClock(Date.now() - HOUR);
  const wiki = await startWiki({ clock });
  const scenario = await startScenario(wiki, systemClock);
  const wikis = scenario.settings.wikis.map((it: object) => ({ ...it, media: true, logs: true, requests: true }));
  const all = testSettings({ ...scenario.settings, wikis, ...settings });
  const cloud = await deploy(synthesize(all), clock, { ...scenario.env, CITEKEEPER_UPLOAD_KEYS: 'upload:keys' });
  onTestFinished(async () => void (await Promise.all([cloud.close(), scenario.close(), wiki.close()])));
  return { clock, wiki, scenario, cloud, context: testContext(all, { clock, table: cloud.table }) };
}

it("finds media, writes the logs and probes uploads within the functions' rights", async () => {
  const { clock, wiki, cloud, context } = await deployWithOptions({ capture: { upload: true } });
  await wiki.edit('Film', 'See [https://www.youtube.com/watch?v=aaaaaaaaaaa the film].');
  const outcome = { name: 'skipped', reason: 'A reason for the log', wiki: context.config.wikis[0]!.id, page: 'Film' };
  await recordEvent(context, { job: 'test:1', kind: 'test', step: 'test', ...outcome });
  const logPage = `User:${BOT_NAME}/Logs/${isoDay(clock.now())}`;
  clock.advance(6 * MINUTE);
  await cloud.runMinutes(4);
  expect(await wiki.text(logPage)).toContain(outcome.reason);
  expect(cloud.metrics()).toContainEqual(
    expect.objectContaining({ name: 'Waiting', dimensions: { service: STACK, lane: 'media' }, value: 1 }),
  );
  expect(JSON.stringify(await cloud.lambda('doctor').invoke({}))).toContain('Uploads to archive.org');
  expect(cloud.logs().filter(({ level }) => level === 'WARN' || level === 'ERROR')).toEqual([]);
  expect(cloud.denied()).toEqual([]);
});

it('leaves the archive and edit stages to a worker, which needs only the managed policy', async () => {
  const { wiki, scenario, cloud } = await deployWithOptions({ aws: { elsewhere: ['archive', 'edit'] } });
  await scenario.play();
  await cloud.runMinutes(12);
  expect(scenario.wayback.requests).toEqual([]);

  const { status, stderr } = await cli(['worker', '--once', '--stack', STACK], { env: cloud.envOf('worker') });
  expect([status, stderr]).toEqual([0, expect.stringContaining('4 saved')]);
  await scenario.check();
  expect(await wiki.text(`User:${BOT_NAME}/Logs`)).toMatch(/\d{4}-\d\d-\d\d/);
  expect(cloud.denied()).toEqual([]);
});

it('reaches wikis and archives through the proxy, with a login that shows nowhere and can be changed', async () => {
  const login = 'bot:p@ss:w/rd%';
  const logins = new Set<string>();
  const proxy = await serve(() => {});
  proxy.server.on('connect', ({ headers }, socket) => {
    logins.add(atob(headers['proxy-authorization']?.replace('Basic ', '') ?? ''));
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const settings = { network: { proxy: proxy.url }, wikis: [{ id: 'w', url: NOWHERE }], viewer: { public: true } };
  const assembly = synthesize(testSettings(settings));
  const clock = new SharedClock();
  const cloud = await deploy(assembly, clock, { CITEKEEPER_PROXY_LOGIN: login });
  onTestFinished(async () => void (await Promise.all([cloud.close(), proxy.close()])));

  const findings = await cloud.lambda('doctor').invoke({});
  await cloud.schedule.invoke({});
  const visit = {
    version: '2.0',
    rawPath: '/',
    headers: {},
    requestContext: { domainName: 'a.example', http: { method: 'GET' } },
  };
  expect((await cloud.lambda('viewer').invoke(visit)).statusCode).toBe(200);
  expect(JSON.stringify(assembly.ofType('IAM::Policy').find(({ id }) => id.includes('Viewer')))).not.toContain('ssm:');
  expect([[...logins], cloud.denied()]).toEqual([[login], []]);
  expect(JSON.stringify([findings, cloud.logs(), assembly.template])).not.toMatch(/p(@|%40)ss/);

  cloud.gateway.parameters.set(`${secretsPath(STACK)}CITEKEEPER_PROXY_LOGIN`, 'bot:new');
  clock.advance(5 * MINUTE);
  await cloud.schedule.invoke({});
  expect([...logins]).toEqual([login, 'bot:new']);
});
