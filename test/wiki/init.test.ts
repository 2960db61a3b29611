import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { configText } from '../../lib/cli/commands/init-file.ts';
import { loadConfig } from '../../lib/config/file.ts';
import { parseConfig } from '../../lib/config/schema.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { cli } from '../support/cli.ts';
import { NOWHERE } from '../support/context.ts';
import { tempFolder } from '../support/temp.ts';

it('writes a working configuration from the address of a page', async () => {
  const site = await startWiki({ scriptPath: '/w' });
  onTestFinished(site.close);
  await site.edit('Game', 'See http://game.example/');
  const cwd = tempFolder();
  const page = site.api.replace('w/api.php', 'wiki/Game');
  const { status, stderr } = await cli(['init', page, '--media', '--contact', '#ops: a@example.org'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/Test Wiki.*links: all.*doctor/s)]);
  expect(loadConfig(join(cwd, 'citekeeper.yaml'))).toMatchObject({
    contact: '#ops: a@example.org',
    wikis: [{ id: `wiki-${new URL(site.api).port}`, url: site.api, mode: 'preview', maxEdits: 50, media: true }],
  });
});

it('replaces a file only when asked, and says when it has no contact', async () => {
  const cwd = tempFolder();
  const file = join(cwd, 'citekeeper.yaml');
  writeFileSync(file, 'mine: [');
  expect(await cli(['init'], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(readFileSync(file, 'utf8')).toBe('mine: [');
  const forced = await cli(['init', '--force'], { cwd, env: { CITEKEEPER_CONTACT: '' } });
  expect(forced).toMatchObject({ status: 0, stderr: expect.stringContaining('No contact') });
  expect(loadConfig(file)).toMatchObject({ contact: undefined, wikis: [] });
});

it('writes nothing, and says one line, when the wiki cannot be reached', async () => {
  const cwd = tempFolder();
  expect(await cli(['init', NOWHERE], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^.*cannot be reached.*\n$/),
  });
  expect(readdirSync(cwd)).toEqual([]);
});

it("shows the true defaults, and keeps the wiki's own words in comments", () => {
  const site: any = { name: 'A\ndataDir: /elsewhere', language: 'en', generator: 'MediaWiki', namespaces: [] };
  const text = configText('a@example.org', { id: 'test', api: NOWHERE, site }, false);
  const uncommented = text.replace(/^( *)# (?=(links|dead|network):| {2})/gm, '$1');
  const least = { contact: 'a@example.org', wikis: [{ id: 'test', url: NOWHERE, maxEdits: 50 }] };
  expect(Object.keys(parse(uncommented))).toEqual(['contact', 'wikis', 'dead', 'network']);
  expect(parseConfig(parse(uncommented))).toEqual(parseConfig(least));
});
