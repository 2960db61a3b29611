import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { systemClock } from '../../lib/core/time.ts';
import { saveEdit } from '../../lib/wiki/client/editing.ts';
import { categoryMembers } from '../../lib/wiki/client/lists.ts';
import { cli } from '../support/cli.ts';
import { type RealWiki, startMediaWiki } from '../support/mediawiki.ts';
import { tempFolder } from '../support/temp.ts';
import { BOT, BOT_NAME } from '../support/test-wiki.ts';
import { connect, watcher } from '../wiki/support.ts';

// What the stand-in does by its switches, on a real wiki that speaks German. Each test's settings stay for the next.
let site: RealWiki;
const open = (settings = {}, home = {}) => connect(site, settings, { clock: systemClock, ...home });

async function addLink(settings = {}) {
  const { wiki } = open(settings);
  const [page] = await wiki.pagesByTitle(['Seite']);
  expect(page?.canEdit).toBe(true);
  return saveEdit(wiki, { page: page!, text: `${page!.text} https://new.example/`, summary: 'Link' });
}

beforeAll(async () => {
  site = await startMediaWiki({ language: 'de', templates: 'none', settings: '$wgSoftwareTags = [];' });
  await site.edit('Seite', 'Text<ref>Quelle</ref> [[Kategorie:Dinge]]');
});
afterAll(() => site.close());

it('is set up by init', async () => {
  const cwd = tempFolder();
  expect(await cli(['init', site.api.replace('api.php', '')], { cwd })).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, 'citekeeper.yaml'), 'utf8')).toMatch(/language: de.*# links: references/s);
  expect(await site.render('A<ref>B</ref>')).toContain('class="references"');
});

it('takes the local name of the category namespace', async () => {
  expect((await categoryMembers(open().wiki, 'Kategorie:Dinge')).pages).toMatchObject([{ title: 'Seite' }]);
});

it('knows a revert with no tags to go by', async () => {
  const feed = watcher(open().context);
  await feed.poll();
  for (const text of ['http://old.example/', 'Unsinn', 'http://old.example/']) await site.edit('Ziel', text);
  expect((await feed.poll()).map(({ isRevert }) => isRevert)).toEqual([false, false, true]);
});

it('names a missing grant', async () => {
  await site.maintain('createBotPassword', '--appid', 'weak', '--grants', 'basic', BOT_NAME, BOT.password);
  await expect(addLink({ username: `${BOT_NAME}@weak` })).rejects.toThrow(/grant "Edit existing pages"/);
});

it('pauses at a captcha', async () => {
  site.configure(`wfLoadExtension( 'ConfirmEdit' ); $wgRevokePermissions['bot']['skipcaptcha'] = true;`);
  await expect(addLink()).rejects.toThrow(/captcha/);
});

it('reads a private wiki with its account, and says so without one', async () => {
  site.configure(`$wgGroupPermissions['*']['read'] = false;`);
  expect(await open().wiki.site()).toMatchObject({ language: 'de' });
  await expect(open({ mode: 'preview' }, { env: {} }).wiki.login()).rejects.toThrow(/is private/);
});

it('logs in again when its session is gone, and waits while the wiki is read-only', async () => {
  const { wiki } = open();
  await wiki.login();
  await site.maintain('invalidateUserSessions', '--user', BOT_NAME);
  const [page] = await wiki.pagesByTitle(['Seite']);
  expect(page?.canEdit).toBe(true);
  site.configure(`$wgReadOnly = 'Wartung';`);
  await expect(saveEdit(wiki, { page: page!, text: 'Neu', summary: 'Neu' })).rejects.toThrow(/read-only: "Wartung"/);
});
