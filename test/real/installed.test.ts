import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { DAY, systemClock } from '../../lib/core/time.ts';
import { startScenario } from '../citations/scenario.ts';
import { cite } from '../citations/world.ts';
import { cli, project } from '../support/cli.ts';
import { type RealWiki, startMediaWiki } from '../support/mediawiki.ts';
import { CITATION_MODULE, ENGLISH, luaCitation, SCRIBUNTO } from '../support/mediawiki-templates.ts';
import { tempFolder } from '../support/temp.ts';

const exec = promisify(execFile);

/** The packed package outside the checkout, with only the dependencies that it declares. */
async function unpack() {
  const folder = tempFolder();
  await exec('npm', ['pack', '--pack-destination', folder]);
  await exec('sh', ['-c', 'tar xzf citekeeper-*.tgz'], { cwd: folder });
  const manifest = JSON.parse(readFileSync(join(folder, 'package/package.json'), 'utf8'));
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link);
  }
  return [process.execPath, join(folder, 'package', manifest.bin.citekeeper)];
}

// Their TemplateData still lists a parameter that the module has dropped.
const LUA_TEMPLATES = {
  'Module:Citation': CITATION_MODULE,
  'Template:Cite magazine': luaCitation({ takes: 'url-status', lists: ['deadurl'] }),
  'Template:Cite report': luaCitation({ lists: ['deadurl'] }),
};

let wiki: RealWiki;
let scenario: Awaited<ReturnType<typeof startScenario>>;
let watch: (env?: object) => ReturnType<typeof cli>;

// To try a real installation, or another Node, name its command: INSTALLED_COMMAND='/path/to/node /path/to/citekeeper'.
beforeAll(async () => {
  const starting = startMediaWiki({ templates: { ...ENGLISH, ...LUA_TEMPLATES }, settings: SCRIBUNTO });
  const [command, started] = await Promise.all([process.env.INSTALLED_COMMAND?.split(' ') ?? unpack(), starting]);
  wiki = started;
  scenario = await startScenario(wiki, systemClock);
  const cwd = project(scenario.settings);
  watch = (env) => cli(['watch', '--once'], { cwd, env: { ...scenario.env, ...env }, command });
});
afterAll(() => Promise.all([scenario.close(), wiki.close()]));

it('the installed package does every case on a real MediaWiki, and a second run changes nothing', async () => {
  await scenario.play();
  for (const expected of ['saved', 'nothing to do']) {
    const { status, stderr } = await watch();
    expect([status, stderr]).toEqual([0, expect.stringContaining(expected)]);
    await scenario.check();
  }
  expect(await wiki.render((await wiki.text('Dead'))!)).not.toContain('mw-ext-cite-error');
});

it('the installed package adds no error where Lua templates reject a parameter that they list', async () => {
  const { publish, lost, botEdits } = scenario;
  const captured = Date.parse('2020-05-17T10:20:30Z');
  const archive = String.raw` \|archive-url=\S+ \|archive-date=[\d-]+`;
  const cases = [
    ['magazine', lost('/lua-dead', captured), `${archive} \\|url-status=dead`],
    ['magazine', publish('/lua-live'), `${archive} \\|url-status=live`],
    ['report', lost('/lua-no-status', captured), archive],
    // With no status, an archive would make it look dead.
    ['report', publish('/lua-left-alone'), ''],
    // Only rendering this very citation shows the error.
    ['magazine', lost('/lua-refused', captured), ''],
  ];
  const lines = cases.map(([type, url]) => `<ref>{{cite ${type} |url=${url} |title=Harbour report}}</ref>`);
  await wiki.edit('Lua', lines.join('\n'));
  const { status, stderr } = await watch();
  expect([status, stderr]).toEqual([0, expect.stringContaining('the wiki would show an error')]);
  const text = (await wiki.text('Lua'))!;
  expect(text.split('\n')).toEqual(
    cases.map(([, , added]) => expect.stringMatching(`=Harbour report${added}}}</ref>$`)),
  );
  expect(await botEdits('Lua')).toHaveLength(1);
  expect(await wiki.render(text)).not.toContain('error');
});

it('the installed package takes back a status and a tag when their links return, a month later', async () => {
  const { publish, lost } = scenario;
  const paths = ['/back-rescued', '/back-tagged'] as const;
  const urls = [lost(paths[0], Date.parse('2020-05-17T10:20:30Z')), lost(paths[1])];
  await wiki.edit('Back', urls.map((url) => cite(url)).join('\n'));
  await watch();
  expect(await wiki.text('Back')).toMatch(/url-status=dead.*\n.*Dead link/);
  for (const path of paths) publish(path);
  for (const days of [31, 32]) {
    const later = `const now = Date.now; Date.now = () => now() + ${days * DAY};`;
    await watch({ NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(later)}` });
  }
  expect(await wiki.text('Back')).toMatch(/^.*url-status=live.*\n(?!.*Dead link)/);
});
