import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isItemName } from '../../lib/limits/file-quota.ts';
import { findMedia, mediaIn } from '../../lib/media/links/find.ts';
import { itemName } from '../../lib/media/links/media-link.ts';
import { recognise } from '../../lib/media/links/recognise.ts';
import { cli } from '../support/cli.ts';
import { tempFolder } from '../support/temp.ts';

const ID = 'aB3_dE6-gH9';
const LIST = `PL${'aB3-'.repeat(8)}`;
const CHANNEL = `UC${'a1'.repeat(11)}`;
const found = (text: string) => findMedia(text).map(({ site, kind, id }) => `${site} ${kind} ${id}`);

it.each([
  `https://www.youtube.com/watch?feature=share&amp;v=${ID}&list=${LIST}`,
  `(youtu.be/${ID}).`,
  `''www.YouTube.com/shorts/${ID}''`,
  `[//m.youtube.com/live/${ID}?si=x a label]`,
  `http://www.youtube.com/watch#!v=${ID}`,
  `http://www.youtube.com/v/${ID}&hl=en`,
  `{{Link|youtube.com/watch?v{{=}}${ID}}}`,
  `{{Cite|url=youtube.com/watch?v=${ID}|via=YouTube}}`,
  `<iframe src="https://www.youtube-nocookie.com/embed/${ID}">`,
  `https://www.youtube.com/attribution_link?a=1&u=%2Fwatch%3Fv%3D${ID}`,
  `https://web.archive.org/web/2020/https://youtu.be/${ID}`,
  `https://consent.youtube.com/m?continue=https%3A%2F%2Fwww.youtube.com%2Fwatch%3Fv%3D${ID}&gl=FI`,
  `https://www.youtube.com/user/someone#p/u/3/${ID}`,
  `https://www.youtube.com/source/${ID}/shorts`,
  `https://www.youtube.com/watch?hl=fi;v=${ID}`,
  `see this...youtu.be/${ID}`,
  `https://www.youtube.com/watch?v=${ID.slice(0, 4)}\n${ID.slice(4)} and more`,
  `https://www.youtube.com/wat\r\nch?v=${ID}`,
  `https://www.youtube.\ncom/watch?v=${ID}`,
  `https://youtu.be/<br>${ID}`,
  `https://youtu.be/${ID}\nAnother line`,
  `<youtube width="200">\n${ID}\n</youtube>`,
  `<youtube>https://youtu.be/${ID}</youtube>`,
  `<youtube ytid="${ID}" />`,
  `<embedvideo service="youtube">${ID}</embedvideo>`,
  `{{#ev:youtube|${ID}|300|right}}`,
  `{{#ev:youtube|https://www.youtube.com/watch?v=${ID}}}`,
  `{{#evt:\nservice=youtube\n|id=${ID}}}`,
  `{{#widget:YouTube|id=${ID}}}`,
  `{{YouTube|${ID}|A title}}`,
  `{{Video|id1=${ID} <!-- ok -->|description1=[[A|b]] {{x|y}}|service1 = YouTube}}`,
])('finds the one video in %j', (text) => {
  expect(found(text)).toEqual([`youtube video ${ID}`]);
  expect([...mediaIn(text).values()][0]!.url).toBe(`https://www.youtube.com/watch?v=${ID}`);
});

it.each([
  [`the list ${LIST}.`, `youtube playlist ${LIST}`],
  [`youtube.com/playlist?list=${LIST.slice(0, 20)}\n${LIST.slice(20)}`, `youtube playlist ${LIST}`],
  [`youtube.com/embed/videoseries?list=${LIST}`, `youtube playlist ${LIST}`],
  [`{{#ev:youtubeplaylist|${LIST}}}`, `youtube playlist ${LIST}`],
  [`youtube.com/channel/${CHANNEL}/videos`, `youtube channel ${CHANNEL}`],
  [`{{YouTube|channel=${CHANNEL}}}`, `youtube channel ${CHANNEL}`],
  ['youtube.com/user/someone.', 'youtube user someone'],
  ['youtube.com/c/Caf%C3%A9', 'youtube custom Café'],
  ['youtube.com/someone\nand more', 'youtube custom someone'],
  ['youtube.com/@some.one', 'youtube handle @some.one'],
  ['youtube.com/@映画', 'youtube handle @映画'],
  ['fi.youtube.com/someone/search?query=pilot', 'youtube custom someone'],
  [`youtube.com/course?list=${LIST}`, `youtube playlist ${LIST}`],
  [`music.youtube.com/browse/MPREb_${ID}`, `youtube playlist MPREb_${ID}`],
  ['vimeo.com/ondemand/afilm', 'vimeo video ondemand/afilm'],
  ['vimeopro.com/studio/reel', 'vimeo video studio/reel'],
  ['player.vimeo.com/external/123456789.hd.mp4', 'vimeo video 123456789'],
  ['soundcloud.com/stations/track/band/a-song', 'soundcloud track band/a-song'],
  ['soundcloud.com/discover/sets/weekly:folk', 'soundcloud playlist discover/sets/weekly:folk'],
  ['vimeo.com/channels/picks/123456789', 'vimeo video 123456789'],
  ['vimeo.com/1234\n56789', 'vimeo video 123456789'],
  ['vimeo.com/123456789\n2010 was the year', 'vimeo video 123456789'],
  ['{{#ev:vimeo|123456789}}', 'vimeo video 123456789'],
  ['dai.ly/x3abcde', 'dailymotion video x3abcde'],
  ['dailymotion.fr/video/x3abcde_a-title_fun', 'dailymotion video x3abcde'],
  ['soundcloud.com/band/a-song?in=band/sets/x', 'soundcloud track band/a-song'],
  ['soundcloud.com/band/sets/album', 'soundcloud playlist band/sets/album'],
  ['soundcloud.com/band/\nWhat a band', 'soundcloud user band'],
])('reads %j', (text, expected) => {
  expect(found(text)).toEqual([expected]);
});

it('pairs each service with its id, and parts addresses that touch', () => {
  expect(
    found(`{{V|service1=vimeo|id1=123|service2=dailymotion|id2=x3abcde|service3=archiveorg|id3=${ID}}}`),
  ).toHaveLength(2);
  expect(found(`https://youtu.be/${ID}https://vimeo.com/123,dai.ly/x3abcde`)).toHaveLength(3);
});

it.each([
  `https://notyoutube.com/watch?v=${ID}`,
  `https://youtube.com.example.org/watch?v=${ID}`,
  `https://youtube.com@example.org/watch?v=${ID}`,
  `https://example.org/youtube.com/watch?v=${ID}`,
  `https://example.org/?list=${LIST}`,
  `https://www.youtube.com/results?search_query=${ID}`,
  'https://www.youtube.com/playlist?list=WL',
  'https://www.youtube.com/\nSomething else',
  'https://support.youtube.com/anything',
  'youtube.com/intl/about vimeo.com/ondemand/browse soundcloud.com/discover/sets vimeopro.com/studio',
  'https://vimeo.com/search?q=1 https://soundcloud.com/search/sounds https://www.dailymotion.com/us',
  'PLAYSTATION PLEASE_DO_NOT_EDIT_THIS_SECTION_OK, YouTube/Vimeo, help@vimeo.com',
  '{{Cite|publisher=YouTube|id=12345678901}} {{YouTube}} The <youtube> tag information',
  `<!-- https://youtu.be/${ID} ${LIST} -->`,
])('finds nothing in %j', (text) => {
  expect(found(text)).toEqual([]);
});

it("keeps an unlisted video's key, under the same name", () => {
  const links = mediaIn('vimeo.com/123456789 and vimeo.com/123456789/abcdef0123');
  expect([...links].map(([name, { url }]) => [name, url])).toEqual([
    ['vimeo-123456789', 'https://vimeo.com/123456789/abcdef0123'],
  ]);
});

it('builds, from any text, only safe names and addresses that read back the same', () => {
  const hosts = ['youtube.com/', 'youtu.be/', 'vimeo.com/', 'player.vimeo.com/', 'dailymotion.com/', 'soundcloud.com/'];
  const words = [
    ID,
    LIST,
    '123',
    'x3abcde',
    'video/',
    'user/',
    'c/',
    '@',
    '..',
    '%2F',
    '%',
    '/',
    '\n',
    '{{',
    '}}',
    '|',
    '?v=',
  ];
  const piece = fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'binary', maxLength: 3 }));
  fc.assert(
    fc.property(fc.constantFrom(...hosts), fc.array(piece, { maxLength: 6 }), (host, pieces) => {
      for (const link of findMedia(host + pieces.join(''))) {
        expect(isItemName(itemName(link))).toBe(true);
        expect(new URL(link.url).href).toBe(link.url);
        expect(itemName(recognise(link.url)!)).toBe(itemName(link));
      }
    }),
    { numRuns: 2000 },
  );
});

it('gives scan a row for each link, embed and bare id', async () => {
  const file = join(tempFolder(), 'page.wiki');
  const archived = `https://web.archive.org/web/2020/https://youtu.be/${ID}`;
  const player = 'https://w.soundcloud.com/player/?url=https://soundcloud.com/band/a-song';
  writeFileSync(
    file,
    `<ref>[https://youtu.be/${ID} A] {{#ev:vimeo|123}}</ref><ref name=a/> ${LIST} ${archived} dai.ly/x3abcde ${player}`,
  );
  const { json } = await cli(['scan', file, '--json']);
  expect(json.map(({ url, reference, media }) => [url, reference, media])).toEqual([
    [`https://youtu.be/${ID}`, true, { site: 'youtube', kind: 'video', id: ID }],
    ['https://vimeo.com/123', true, { site: 'vimeo', kind: 'video', id: '123' }],
    [`https://www.youtube.com/playlist?list=${LIST}`, false, { site: 'youtube', kind: 'playlist', id: LIST }],
    [archived, false, undefined],
    ['https://www.dailymotion.com/video/x3abcde', false, { site: 'dailymotion', kind: 'video', id: 'x3abcde' }],
    [player, false, { site: 'soundcloud', kind: 'track', id: 'band/a-song' }],
  ]);
});
