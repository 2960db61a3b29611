import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { profileSchema } from '../../lib/config/profile.ts';
import { undoChanges } from '../../lib/wikitext/edit/undo.ts';
import { scanLinks } from '../../lib/wikitext/links.ts';
import { formatDate, formatUsedIn, parseDay } from '../../lib/wikitext/parse/dates.ts';
import { ENGLISH_ABROAD, guessProfile } from '../../lib/wikitext/profiles/guess.ts';
import { asOverrides, PROFILES, type ProfileName, resolveProfile } from '../../lib/wikitext/profiles/profile.ts';
import { A, fixAll, moveTo, preserve, ref, rescue, STAMP, tag, U, type Wish } from './support.ts';

const fixed = (name: ProfileName, body: string, wish: Wish) =>
  fixAll(ref(body), wish, name).text.replace(/<\/?ref>/g, '');
const LINK = `[${U} T]`;

describe.each<[ProfileName, string, string, string, string]>([
  [
    'ar',
    'استشهاد ويب|مسار',
    `مسار أرشيف=${A}|تاريخ أرشيف=2015-03-04`,
    `{{webarchive |url=${A} |date=2015-03-04}}`,
    `${LINK}{{وصلة مكسورة |تاريخ=يناير 2027 |bot=Citekeeper}}`,
  ],
  [
    'it',
    'Cita web|url',
    `urlarchivio=${A}|dataarchivio=4 marzo 2015|urlmorto=sì`,
    `{{webarchive |url=${A} |data=4 marzo 2015}}`,
    `{{Collegamento interrotto |1=${LINK} |date=gennaio 2027 |bot=Citekeeper}}`,
  ],
  [
    'ja',
    'Cite web2|url',
    `archiveurl=${A}|archivedate=2015-03-04|url-status=dead`,
    `{{webarchive |url=${A} |date=2015-03-04}}`,
    `${LINK}{{リンク切れ |date=2027年1月 |bot=Citekeeper}}`,
  ],
  [
    'nl',
    'Citeer web|url',
    `archiefurl=${A}|archiefdatum=4 maart 2015|dodeurl=ja`,
    `([${A} gearchiveerd])`,
    `${LINK}{{dode link |datum=januari 2027 |bot=Citekeeper}}`,
  ],
  [
    'pl',
    'Cytuj|url',
    `archiwum=${A}|zarchiwizowano=2015-03-04`,
    `([${A} ${PROFILES.pl.archivedLabel}])`,
    `${LINK}{{Martwy link}}`,
  ],
  [
    'pt',
    'Citar web|url',
    `arquivourl=${A}|arquivodata=4 de março de 2015|urlmorta=sim`,
    `{{Wayback |url=${U} |date=${STAMP}}}`,
    `${LINK}{{Ligação inativa |data=janeiro de 2027}}`,
  ],
  [
    'ru',
    'Книга|ссылка',
    `архив=${A}|архив дата=2015-03-04`,
    `{{Wayback |url=${U} |date=${STAMP}}}`,
    `${LINK}{{Недоступная ссылка |date=январь 2027 |bot=Citekeeper}}`,
  ],
  [
    'sv',
    'Webbref|url',
    `arkivurl=${A}|arkivdatum=2015-03-04`,
    `{{Wayback |url=${U} |date=${STAMP}}}`,
    `${LINK}{{död länk |datum=2027-01 |bot=Citekeeper}}`,
  ],
  [
    'uk',
    'Cite web|url',
    `archive-url=${A}|archive-date=4 березня 2015|url-status=dead`,
    `{{webarchive |url=${A} |date=4 березня 2015}}`,
    `${LINK}{{Недоступне посилання |date=січень 2027 |bot=Citekeeper}}`,
  ],
  [
    'zh',
    'Cite web|url',
    `archive-url=${A}|archive-date=2015-03-04|dead-url=yes`,
    `{{webarchive |url=${A} |date=2015-03-04}}`,
    `${LINK}{{dead link |date=2027年1月 |bot=Citekeeper}}`,
  ],
])('the profile %s', (name, start, archive, note, tagged) => {
  it('rescues and tags in its own words', () => {
    expect(fixed(name, `{{${start}=${U}}}`, rescue)).toBe(`{{${start}=${U}|${archive}}}`);
    expect(fixed(name, LINK, rescue)).toBe(`${LINK} ${note}`);
    expect(fixed(name, LINK, tag)).toBe(tagged);
  });

  it('takes its tag away with a rescue, once, and can undo that', () => {
    const { text, changes } = fixAll(ref(tagged), rescue, name);
    expect(text).toBe(ref(`${LINK} ${note}`));
    expect(fixAll(text, rescue, name).changes).toEqual([]);
    expect(undoChanges(text, changes, PROFILES[name]).text).toBe(ref(tagged));
  });
});

it.each<[ProfileName, string, string | undefined]>([
  ['it', `{{cita web|${U}|T}}`, `|urlarchivio=${A}|dataarchivio=4 marzo 2015|urlmorto=sì`],
  ['it', `{{cite web|url=${U}|accessdate=5 May 2019}}`, `|archiveurl=${A}|archivedate=2015-03-04`],
  ['ja', `{{Cite web|url=${U}|accessdate=2011年7月19日}}`, `|archiveurl=${A}|archivedate=2015年3月4日|url-status=dead`],
  ['ja', `{{Cite web|url=${U}|deadlinkdate=2017年9月}}`, `|archiveurl=${A}|archivedate=2015-03-04|url-status=dead`],
  ['pt', `{{citar web|url=${U}|wayb=20110725154706}}`, undefined],
  ['it', `{{Collegamento interrotto|${LINK}|Altro testo}}`, undefined],
])('under %s, %s gains %s', (name, citation, added) => {
  expect(fixed(name, citation, rescue)).toBe(added ? `${citation.slice(0, -2)}${added}}}` : citation);
});

it.each<[ProfileName, string, string]>([
  ['uk', 'мертвий-url=ні', 'мертвий-url=так'],
  ['uk', 'deadurl=no', 'deadurl=yes'],
  ['zh', 'url-status=live', 'url-status=dead'],
  ['ru', 'deadlink=no', 'deadlink=yes'],
])('under %s, a citation keeps its own status parameter: %s', (name, living, dead) => {
  const text = fixed(name, `{{cite web|url=${U}|${living}}}`, rescue);
  expect(text.replace(/\|archive-(url|date)=[^|}]*/g, '')).toBe(`{{cite web|url=${U}|${dead}}}`);
});

it.each<[ProfileName, string]>([
  ['sv', `{{Webbref|url=${U}}}`],
  ['pl', `{{Cytuj|url=${U}}}`],
  // Its word for a living link is only recalled, and `fix` has no wiki to confirm it.
  ['it', `{{Cita web|url=${U}}}`],
  ['ja', `{{Cite web|url=${U}|deadlinkdate=2017年9月}}`],
])('under %s, a living link gets no archive in %s', (name, citation) => {
  expect(fixed(name, citation, preserve)).toBe(citation);
});

it.each<[ProfileName, string]>([
  ['ja', `{{Cite web|url=${U}|deadlinkdate=2017年9月}}`],
  ['it', `{{Cita web|url=${U}|urlmorto=sì}}`],
])('under %s, adds no tag to %s', (name, citation) => {
  expect(fixed(name, citation, tag)).toBe(citation);
});

it.each<[ProfileName, string, string?]>([
  ['ja', `{{Cite web|url=${U}|deadlinkdate=2017年9月}}`],
  ['pt', `{{citar web|url=${U}|wayb=20110725154706}}`],
  ['it', `{{Cita web|url=${U}|urlmorto=sì}}`, '{{Cita web|url=https://new.example/}}'],
])('under %s, moves %s only if nothing is left that is about the old address', (name, citation, moved = citation) => {
  expect(fixed(name, citation, moveTo('https://new.example/'))).toBe(moved);
});

it('rescues a bare address after a wide comma', () => {
  expect(fixed('ja', `港、${U}`, rescue)).toContain(`港、${U} {{webarchive`);
});

it('sees a bare address that a local tag is butted against', () => {
  expect(scanLinks(ref(`${U}{{リンク切れ|date=2017年9月}}`), PROFILES.ja)).toMatchObject([
    { url: U, deadTag: 'theirs' },
  ]);
});

describe('dates', () => {
  it.each<[ProfileName, string]>([
    ['ja', `{{Cite web|url=${U}|accessdate=2011年7月19日}}`],
    ['ja', `{{Cite web|url=${U}|accessdate=2011-7-19}}`],
    ['ja', `${LINK}、2011年7月19日閲覧。`],
    ['zh', `${LINK}，访问于2011年7月19日`],
    ['uk', `{{Cite web|url=${U}|дата-доступу=19 липня 2011 року}}`],
    ['ru', `${LINK}. Дата обращения: 19 июля 2011.`],
    ['ar', `{{استشهاد ويب|مسار=${U}|تاريخ الوصول=١٩ يوليو ٢٠١١}}`],
    ['it', `{{Cita web|url=${U}|accesso=[[19 luglio]] [[2011]]}}`],
    ['it', `${LINK}. URL consultato il 19 luglio 2011.`],
    ['nl', `{{Citeer web|url=${U}|bezochtdatum=19-07-2011}}`],
    ['pl', `${LINK} [dostęp 2011-07-19]`],
    ['pt', `${LINK}. Consultado em 19 de julho de 2011`],
    ['sv', `{{Webbref|url=${U}|hämtdatum=den 19 jul 2011}}`],
    ['pl', `{{Cytuj|url=${U}|data dostępu=19 VII 2011}}`],
  ])('reads the access date under %s in %s', (name, citation) => {
    expect(scanLinks(ref(citation), PROFILES[name])[0]?.accessDate).toBe(Date.UTC(2011, 6, 19));
  });

  it.each(['2554-07-19', '۱۳۹۰-۰۴-۲۸'])('takes no access date from another calendar: %s', (date) => {
    expect(scanLinks(ref(`{{cite web|url=${U}|access-date=${date}}}`), PROFILES.en)[0]).not.toHaveProperty(
      'accessDate',
    );
  });

  it('reads back every date that it writes', () => {
    const worded = resolveProfile({
      base: 'plain',
      dateFormats: ['ngày D tháng M năm YYYY', 'YYYY. MMMM D.', 'DD/MM/YYYY'],
    });
    const days = fc.integer({ min: 0, max: 20_000 }).map((day) => day * 86_400_000);
    fc.assert(
      fc.property(fc.constantFrom(worded, ...Object.values(PROFILES)), days, (profile, day) => {
        for (const format of profile.dateFormats) {
          const written = formatDate(day, format, profile);
          expect([parseDay(written, profile), formatUsedIn(written, profile)]).toEqual([day, format]);
        }
      }),
    );
  });
});

describe('a file’s language', () => {
  const english = '<ref>{{cite web|url=http://example.org|title=The history of the harbour and of the town}}</ref>';
  it.each<[string, string]>([
    ['ja', '港は町の南にあり、古くから漁業の中心として栄えてきた。'],
    ['zh', '港口位于城镇南部，自古以来就是渔业的中心，历史十分悠久。'],
    ['ru', 'Старый порт был главным рынком города в эти годы.'],
    ['uk', 'Старий порт є найбільшим у місті і всій країні.'],
    ['ar', 'يقع الميناء القديم في جنوب المدينة وهو مركز الصيد.'],
    ['nl', 'De haven werd een markt voor het hele land.'],
    ['sv', 'Hamnen är en marknad för staden och landet.'],
    ['en', 'The harbour of 東京 and the town from which it grew.'],
    ['abroad', 'Το παλιό λιμάνι ήταν το κέντρο της πόλης.'],
    ['abroad', 'Старото пристанище е било главен пазар на града.'],
    ['abroad', 'Vanha satama oli kaupungin keskus monen vuoden ajan.'],
  ])('is %s for %s, whatever its citations are in', (name, sentence) => {
    const expected = name === 'abroad' ? ENGLISH_ABROAD : PROFILES[name as ProfileName];
    expect(guessProfile(`${sentence}${english}\n`.repeat(12)) === expected).toBe(true);
  });
});

it.each(Object.values(PROFILES))('prints $name as config that gives the same profile', (profile) => {
  const again = resolveProfile(profileSchema.parse(parse(stringify(asOverrides(profile)))));
  const comparable = ({ unfit, ...rest }: typeof profile) => ({
    ...rest,
    name: '',
    unfit: new Set(unfit.map((name) => name.toLowerCase())),
  });
  expect(comparable(again)).toEqual(comparable(profile));
});
