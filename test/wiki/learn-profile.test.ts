import { expect, it } from 'vitest';
import { learnProfile } from '../../lib/wiki/profile/learn.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { learnsFrom } from './learn-profile-wikis.ts';

learnsFrom(startWiki);

it('takes the shipped profile on a large Wikipedia, with the wiki’s redirects and the operator’s overrides', async () => {
  const asked: string[] = [];
  const { profile } = await learnProfile(
    { profile: { base: 'auto', archivedLabel: 'Kopie' } },
    async ({ action = '', meta }) => {
      asked.push(action);
      const page = { title: 'Vorlage:Internetquelle', pageid: 1, redirects: [{ title: 'Vorlage:Weblink' }] };
      return { query: meta ? { general: { lang: 'de', servername: 'de.wikipedia.org' } } : { pages: [page] } };
    },
  );
  expect(profile).toMatchObject({ name: 'de', archivesLiving: false, archivedLabel: 'Kopie' });
  expect(profile.citations.internetquelle?.templates).toEqual(['Internetquelle', 'Weblink']);
  expect(new Set(asked)).toEqual(new Set(['query']));
});

it('fails when the wiki does, so that no poor profile is kept', async () => {
  const site = { query: { general: { lang: 'en' } } };
  const learning = learnProfile({ profile: 'auto' }, async ({ meta }) =>
    meta ? site : Promise.reject(new Error('down')),
  );
  await expect(learning).rejects.toThrow('down');
});

it('reads no article of a wiki that cannot render', async () => {
  const asked: string[] = [];
  const learning = learnProfile({ profile: 'auto' }, async ({ action, meta }) => {
    asked.push(meta ?? action!);
    return meta ? { query: { general: { lang: 'el' } } } : Promise.reject(new Error('no parser'));
  });
  await expect(learning).rejects.toThrow('no parser');
  expect(asked).toEqual(['siteinfo', 'parse']);
});
