import { expect, it, onTestFinished } from 'vitest';
import { HOUR, systemClock } from '../../lib/core/time.ts';
import { cite, startOutside } from '../citations/world.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { cli, project } from '../support/cli.ts';

it.each([
  ['edit', 'en'],
  ['archive', 'auto'],
])('doctor and page name the cure for a wiki with no action=parse, in %s mode under %s', async (mode, profile) => {
  const wiki = await startWiki({ clock: systemClock });
  const outside = await startOutside(wiki, systemClock, { limits: false, captureTime: 0, duration: 0 });
  onTestFinished(async () => void (await Promise.all([outside.close(), wiki.close()])));
  const { settings, env } = outside.access({ mode, profile });
  const options = { cwd: project(settings), env };
  await wiki.edit('A', cite(outside.lost('/a', Date.now() - HOUR)));
  wiki.quirks.cannotRender = 'disabled';

  const doctor = await cli(['doctor'], options);
  expect(doctor).toMatchObject({ status: 1, stdout: expect.stringMatching(/FAILED .*action=parse.*\$wgAPIModules/) });
  const page = await cli(['page', '--reviewed', 'A'], options);
  expect([page.status, page.stderr.match(/\$wgAPIModules/g)?.length]).toEqual([1, 1]);
  expect(page.stderr).toContain('No edit could be drafted for 1 page');

  wiki.quirks.cannotRender = undefined;
  const again = await cli(['page', '--reviewed', 'A'], options);
  expect(again).toMatchObject({ status: 0, stdout: expect.stringContaining('url-status=dead') });
  expect(await outside.botEdits('A')).toHaveLength(mode === 'edit' ? 1 : 0);
});
