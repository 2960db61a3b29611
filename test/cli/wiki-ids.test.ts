import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { pipelineFeatures } from '../../lib/app/features.ts';
import { otherAddress } from '../../lib/app/wiki-addresses.ts';
import { chooseId, idOf } from '../../lib/cli/commands/init-id.ts';
import { wikiSchema } from '../../lib/config/wikis.ts';
import { runTask } from '../../lib/jobs/tasks.ts';
import { isSameWiki } from '../../lib/wiki/address.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { cli, project } from '../support/cli.ts';
import { NOWHERE, testContext } from '../support/context.ts';
import { tempFolder } from '../support/temp.ts';

async function wikiAt(scriptPath = '') {
  const wiki = await startWiki({ scriptPath });
  onTestFinished(wiki.close);
  return wiki.api;
}

it('gives each wiki of a host a valid id of its own', () => {
  const long = 'x'.repeat(50);
  const places = [
    '',
    ':8080',
    '/8080',
    '/w',
    '/wiki',
    '/a/b',
    '/a-b',
    '/A/b',
    '/ру',
    '/日本',
    `/${long}1`,
    `/${long}2`,
  ];
  const ids = places.map((place) => idOf(new URL(`https://www.farm.example${place}/api.php`).href));
  expect(new Set(ids.map((id) => wikiSchema.parse({ id, url: NOWHERE }).id)).size).toBe(places.length);
  expect(idOf('https://starwars.fandom.com/de/api.php')).toBe('starwars-fandom-de');
});

it('names the folder /w only beside a wiki at the root', async () => {
  vi.stubEnv('XDG_DATA_HOME', tempFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const choose = (atRoot: () => Promise<string>) => chooseId('https://a.example/w/api.php', 'missing.yaml', atRoot);
  expect(await choose(() => Promise.reject(new Error('None')))).toBe('a');
  expect(await choose(async () => 'https://a.example/api.php')).toBe('a-w');
});

it('init keeps the id of the file that it replaces, and avoids one that the store has for another wiki', async () => {
  const [api, other] = [await wikiAt(), await wikiAt()];
  const env = { XDG_DATA_HOME: tempFolder() };
  const init = async (cwd: string) => (await cli(['init', api, '--force', '--json'], { cwd, env })).json[0].id;
  expect(await init(project({ wikis: [{ id: 'mine', url: api }] }))).toBe('mine');
  const id = await init(tempFolder());
  await cli(['watch', '--once'], { cwd: project({ dataDir: undefined, wikis: [{ id, url: other }] }), env });
  expect(await init(tempFolder())).toMatch(new RegExp(`^${id}-\\w{6}$`));
});

it.each([
  ['http://www.a.example:80/w/api.php?x', true],
  ['https://name:secret@A.example/w/index.php?title=B', true],
  ['https://a.example/wiki/Main_Page', true],
  ['https://a.example', true],
  ['https://a.example/api.php', false],
  ['https://a.example/games/wiki/Main_Page', false],
  ['https://a.example:8443/w/api.php', false],
  ['https://b.a.example/w/api.php', false],
])('tells whether %s is a respelling', (address, isSame) => {
  expect(isSameWiki(address, 'https://a.example/w/api.php')).toBe(isSame);
});

it('refuses an id whose address has changed, until it is told that the wiki moved', async () => {
  const [first, second] = [await wikiAt('/w'), await wikiAt('/w')];
  const cwd = project({ wikis: [{ id: 'test', url: NOWHERE }] });
  const file = join(cwd, 'citekeeper.yaml');
  const written = readFileSync(file, 'utf8');
  const watchAt = (url: string) => {
    writeFileSync(file, written.replace(`id: test\n    url: ${NOWHERE}`, `id: test\n    url: ${url}`));
    return cli(['watch', '--once'], { cwd });
  };
  expect((await watchAt(NOWHERE)).status).toBe(1);
  expect((await watchAt(first)).status).toBe(0);
  expect((await watchAt(first.replace('w/api.php', 'wiki/Main_Page'))).status).toBe(0);

  const cure = expect.stringMatching(/another id.*citekeeper moved test/);
  expect(await watchAt(second)).toMatchObject({ status: 2, stderr: cure });
  expect(await cli(['undo', '--since', '1d'], { cwd })).toMatchObject({ status: 2, stderr: cure });
  expect(await cli(['doctor'], { cwd })).toMatchObject({ status: 1, stdout: cure });
  expect((await cli(['moved', 'test', '--json'], { cwd })).json).toEqual([{ id: 'test', from: first }]);
  expect([(await watchAt(second)).status, (await watchAt(first)).status]).toEqual([0, 2]);
});

it('records the address from the schedule too, once the wiki has been read, and without its login', async () => {
  const api = await wikiAt();
  const context = testContext({ wikis: [{ id: 'test', url: api.replace('//', '//name:secret@') }] });
  onTestFinished(() => context.http.close());
  const tasks = pipelineFeatures(context).flatMap((feature) => feature.tasks ?? []);
  const after = async (name: string) => {
    await runTask(context, tasks.find((task) => task.name === name)!, new AbortController().signal);
    return otherAddress(context.table, 'test', { url: NOWHERE });
  };
  const seen = [await after('address of test'), await after('poll test'), await after('address of test')];
  expect(seen).toEqual([undefined, undefined, api]);
});
