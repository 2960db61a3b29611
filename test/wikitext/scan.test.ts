import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { profileSchema } from '../../lib/config/profile.ts';
import { PROFILES } from '../../lib/wikitext/profiles/profile.ts';
import { cli } from '../support/cli.ts';
import { tempFolder } from '../support/temp.ts';
import { A, fixAll, ref, rescue, U } from './support.ts';

it('lists the links of files and of standard input, with no config', async () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'a.wiki'), ref(`{{cite web|url=${U}|archive-url=${A}}}`));
  const { json } = await cli(['scan', 'a.wiki', '-', '--json'], { cwd, input: `[${U} T]` });
  expect(json).toEqual([
    { file: 'a.wiki', url: U, reference: true, archived: true },
    { file: 'a.wiki', url: A, reference: true, archived: true },
    { file: '-', url: U, reference: false, archived: false },
  ]);
});

it('names a file that is missing', async () => {
  expect(await cli(['scan', 'gone.wiki'])).toMatchObject({ status: 2, stderr: 'gone.wiki does not exist.\n' });
});

it('lets an operator override any part of a profile', () => {
  for (const { name, ...parts } of Object.values(PROFILES))
    expect(profileSchema.parse({ base: name, ...parts })).toMatchObject(parts);
  const setting = profileSchema.parse({
    base: 'en',
    citations: { cs1: { archiveUrl: 'copy', status: 'deadurl', dead: 'yes' } },
  });
  expect(fixAll(ref(`{{cite web|url=${U}}}`), rescue, setting).text).toContain(
    `|copy=${A}|archive-date=2015-03-04|deadurl=yes}}`,
  );
});

it.each([
  [{ deadTags: {} }, 'Did you mean "deadTag"?'],
  [{ citations: { cs1: { archiveURL: 'x' } } }, 'Did you mean "archiveUrl"?'],
  [{ deadTag: { write: { date: '$mnth' } } }, 'unknown placeholder'],
  ['english', 'must be one of auto, en'],
])('explains the mistake in %j', (setting, message) => {
  expect(profileSchema.safeParse(setting).error?.issues[0]?.message).toContain(message);
});
