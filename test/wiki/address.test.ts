import fc from 'fast-check';
import { expect, it } from 'vitest';
import { apiCandidates, isWikimedia } from '../../lib/wiki/address.ts';
import { packIds, unpackIds } from '../../lib/wiki/changes/poll.ts';

it.each([
  ['https://en.wikipedia.org/wiki/AC/DC', 'https://en.wikipedia.org/w/api.php'],
  ['http://de.m.wikipedia.org', 'https://de.wikipedia.org/w/api.php'],
  ['https://starwars.fandom.com/wiki/Yoda', 'https://starwars.fandom.com/api.php'],
  ['https://starwars.fandom.com/pt-br/wiki/Yoda', 'https://starwars.fandom.com/pt-br/api.php'],
  ['https://wiki.example/mw/index.php?title=A', 'https://wiki.example/mw/api.php'],
  ['https://wiki.example/index.php/A/B', 'https://wiki.example/api.php'],
  ['https://name:secret@wiki.example:8443/w/api.php?action=help', 'https://wiki.example:8443/w/api.php'],
  ['https://wiki.example/wiki/A', 'https://wiki.example/w/api.php'],
  ['https://farm.example/games/wiki/A', 'https://farm.example/games/w/api.php'],
])('looks first for the API of %s at %s', (address, api) => {
  expect(apiCandidates(address)[0]).toBe(api);
});

it("knows Wikimedia's hosts from look-alikes", () => {
  const hosts = ['fr.wiktionary.org', 'commons.wikimedia.org', 'notwikipedia.org', 'wikipedia.org.example'];
  expect(hosts.map((host) => isWikimedia(`https://${host}/`))).toEqual([true, true, false, false]);
});

it('packs any set of ids without loss', () => {
  const ids = fc.array(fc.oneof(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 2 ** 40 })));
  fc.assert(fc.property(ids, (given) => void expect(unpackIds(packIds(given))).toEqual(new Set(given))));
});
