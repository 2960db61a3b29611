import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { DAY, systemClock } from '../../lib/core/time.ts';
import { startScenario } from '../citations/scenario.ts';
import { cite } from '../citations/world.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { cli, project } from '../support/cli.ts';
import { NOWHERE } from '../support/context.ts';

async function start() {
  const wiki = await startWiki();
  const scenario = await startScenario(wiki, systemClock);
  onTestFinished(async () => void (await Promise.all([scenario.close(), wiki.close()])));
  return scenario;
}

it('watch --once loses nothing to a wrong password, does every case, and then has nothing to do', async () => {
  const { settings, env, play, check, urls } = await start();
  const cwd = project(settings);
  await play();
  const refused = await cli(['watch', '--once'], { cwd, env: { ...env, CITEKEEPER_WIKI_TEST_PASSWORD: 'wrong' } });
  expect([refused.status, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/^.*refused the login.*BotPasswords\.\n$/),
  ]);

  const first = await cli(['watch', '--once'], { cwd, env });
  expect([first.status, first.stdout]).toEqual([0, expect.stringContaining('# Live (saved as revision')]);
  await check();
  expect((await cli(['watch', '--once'], { cwd, env })).stderr).toContain('nothing to do');
  await check();
  expect((await cli(['status', urls.removed], { cwd })).stdout).toMatch(/added.*\n.*skipped.*removed from the page/);
  expect((await cli(['status', '--json'], { cwd })).json).toMatchObject([{ wikis: [{ id: 'test' }], failed: 0 }]);
});

it('watch WIKI_URL shows provisional diffs, and neither stores nor sends anything', async () => {
  const { settings, play, wiki, wayback, botEdits } = await start();
  const cwd = project({ wayback: settings.wayback });
  await play();
  const { status, stdout, stderr } = await cli(['watch', wiki.api], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/\/live: would capture/);
  expect(stdout).toMatch(/\/gone: dead, check 1 of 3/);
  expect(stderr).toMatch(/Passed over 1: It is an external link/);
  expect([readdirSync(cwd), wayback.submissions, await botEdits('Live')]).toEqual([['citekeeper.yaml'], [], []]);
  const noArchive = await cli(['watch', wiki.api], { cwd: project() });
  expect(noArchive.stdout).toMatch(/\/live: would capture/);
  expect(noArchive.stdout).not.toContain('dead link');
  expect(noArchive.stderr).toContain('The archive gave no answer for 6 links');
  const unreachable = await cli(['watch', NOWHERE], { cwd });
  expect([unreachable.status, unreachable.stderr.split('\n').length]).toEqual([1, 2]);
});

it('page saves living links now, and dead ones only once they are reviewed', async () => {
  const { settings, env, wiki, publish, lost } = await start();
  const cwd = project({ ...settings, dead: {}, wikis: [{ ...settings.wikis[0], wait: '48h' }] });
  await wiki.edit('A', `${cite(publish('/a'))}${cite(lost('/b', Date.now() - DAY))}[[Category:Ports]]`);
  const first = await cli(['page', 'A', 'Missing'], { cwd, env });
  expect([first.status, first.stdout]).toEqual([
    1,
    expect.stringMatching(/\/b: dead, check 1 of 3, to be confirmed on 20/),
  ]);
  expect((await wiki.text('A'))!.match(/url-status=\w+/g)).toEqual(['url-status=live']);
  expect((await cli(['page', '--category', 'Ports', '--reviewed'], { cwd, env })).status).toBe(0);
  expect((await wiki.text('A'))!.match(/url-status=\w+/g)).toEqual(['url-status=live', 'url-status=dead']);
  expect((await cli(['undo', '--since', '1h'], { cwd, env })).status).toBe(0);
  expect(await wiki.text('A')).not.toContain('archive');
});

it('fix repairs a file with existing snapshots, and keeps every other byte', async () => {
  const { settings, env, lost, publish, wayback } = await start();
  const cwd = project({ wayback: settings.wayback });
  const before = `\ufeffOne.${cite(lost('/a', Date.parse('2020-01-01')))}\r\nTwo.${cite(publish('/b'))}\r\n`;
  writeFileSync(join(cwd, 'a.wiki'), before);
  const printed = await cli(['fix', 'a.wiki'], { cwd, env });
  expect(printed.stdout.replace(/ \|archive-url=.*?url-status=dead/, '')).toBe(before);
  expect(printed.stdout).not.toBe(before);
  await cli(['fix', 'a.wiki', '--write'], { cwd, env });
  expect([readFileSync(join(cwd, 'a.wiki'), 'utf8'), wayback.submissions]).toEqual([printed.stdout, []]);
});
