import { describe, expect, it } from 'vitest';
import { fromTimestamp, isArchiveUrl, parseArchiveUrl } from '../../lib/core/archive-urls.ts';
import { scanLinks, urlsIn } from '../../lib/wikitext/links.ts';
import { pageNotices } from '../../lib/wikitext/parse/notices.ts';
import { guessProfile } from '../../lib/wikitext/profiles/guess.ts';
import { PROFILES } from '../../lib/wikitext/profiles/profile.ts';
import { hostileMarkup } from './hostile.ts';
import { A, ref, U } from './support.ts';

const { en, de, fr, es, plain } = PROFILES;

describe('addresses', () => {
  it.each([
    [`(see ${U}_(film)).`, [`${U}_(film))`]],
    [`(see ${U}).`, [U]],
    [`''${U}''`, [U]],
    [`{{cite web|url=${U},_Inc.|title=T}}`, [`${U},_Inc.`]],
    [`{{cite web|url=${U}}}`, [U]],
    [`[${U}?x{{=}}1{{!}}2&amp;y=+%2526+&copy=3 T]`, [`${U}?x=1|2&y=+%2526+&copy=3`]],
    [`${U}&nbsp;next`, [U]],
    [`[${U}<!-- c -->b T]`, [`${U}b`]],
    ['[//example.org/a T] and //example.org/b', ['https://example.org/a']],
    [`[${U} http://example.org/label]`, [U]],
    [`{|\n| ${U}||next\n|}`, [U]],
    [`${U}{{dead link}}`, [U]],
    [`[${U}/{{PAGENAME}} T]`, []],
    [`<!-- ${U} --><nowiki>${U}</nowiki><pre>${U}</pre><ref name="${U}"/><!-- ${U}`, []],
    [`<nowiki>${U}`, [U]],
  ])('reads %s', (text, urls) => {
    expect([...urlsIn(text)]).toEqual(urls);
  });

  it('survives hostile markup', () => {
    for (const text of Object.values(hostileMarkup(20_000))) {
      expect(new Set(scanLinks(text, en).map(({ url }) => url))).toEqual(urlsIn(text));
    }
  });
});

describe('citations', () => {
  it.each([
    [ref(U), { reference: true, bare: true, editable: true, archived: false }],
    [`{{reflist|refs=<ref name=a>[${U} T]</ref>}}`, { reference: true, editable: true, bare: false, title: 'T' }],
    [`{{efn|See [${U} T].}}`, { reference: true, editable: true }],
    [`==Sources==\n*{{cite book|url=${U}}}`, { reference: true }],
    [`==External links==\n===More===\n*{{cite web|url=${U}}}`, { reference: false }],
    [`==External links==\n==Sources==\n*{{cite web|url=${U}}}`, { reference: true }],
    [`{{Infobox|website=[${U} T]}}`, { reference: false, editable: false }],
    [ref(`{{Template:Cite_web|url=${U}|archiveurl=http://unknown.example/1}}`), { archived: true }],
    [ref(`[${U} T]. Archived [http://archive.is/abc here].`), { archived: true }],
    [ref(`[${U} T]; see also [https://web.archive.org/web/2010/http://other.example/ this]`), { archived: false }],
    [ref(`{{cite book|url=${U}|chapter-url=${U}/1}}`), { editable: false }],
    [ref(`{{cite news|url=${U}|title=Marées|trans-title=Tides}}`), { title: 'Marées' }],
    [ref(`{{cite news|url=${U}|script-title=ru:Приливы|title=Prilivy}}`), { title: 'Приливы' }],
    [ref(`{{cite book|chapter-url=${U}|chapter=Tides|title=The Sea}}`), { title: 'Tides' }],
    [ref(`{{cite book|url=${U}|title=The Sea|chapter=Tides}}`), { title: 'The Sea' }],
    [ref(`{{cite web|url=${U}|title=[[T}}`), { editable: false }],
    [`${ref(U)}{{dead link}}{{cbignore}}`, { ignored: true, deadTag: 'theirs' }],
    [ref(`[${U} T] [${U}2 T]{{cbignore}}`), { ignored: false }],
    [ref(`[${U} T]{{Dead link|bot=Citekeeper}}`), { deadTag: 'ours' }],
    [ref(`[${U} T]. Retrieved on May 6, 2010.`), { accessDate: Date.UTC(2010, 4, 6) }],
    [
      ref(`{{cite news|url=${U}|work=''[[The Sun|Sun]]''|date=May 2009|accessdate=6 Sept. 2010}}`),
      { site: 'Sun', date: Date.UTC(2009, 4), accessDate: Date.UTC(2010, 8, 6), lacksMetadata: true },
    ],
  ])('understands %s', (text, facts) => {
    expect(scanLinks(text, en)[0]).toMatchObject({ url: U, ...facts });
  });

  it('guesses a file’s language from its templates', () => {
    const texts = [
      '{{Internetquelle|url=x}}',
      '{{Lien web|url=x}}',
      '{{cita web|título=x}}',
      '{{cita web|titolo=x}}',
      '',
    ];
    expect(texts.map(guessProfile)).toEqual([de, fr, es, PROFILES.it, en]);
  });
});

describe('page marks', () => {
  it.each([
    ['{{nobots}}', true],
    ['{{Bots|deny=Other, my_Bot}}', true],
    ['{{bots|allow=none}}', true],
    ['{{bots}}{{bots|deny=all}}', true],
    ['{{bots|allow=My Bot}}', false],
    ['{{bots|deny=My Bot 2}}', false],
    ['<!-- {{nobots}} -->', false],
    ['{{nobots|OtherBot}}', false],
    ['{{nobots|AWB, Other bot}}', false],
    ['{{nobots|OtherBot,My Bot}}', true],
    ['{{nobots|all}}', true],
    ['{{nobots|Citekeeper}}', true],
    ['{{nobots|}}', true],
    ['{{nobots|allow=My Bot}}', true],
    ...[
      'they keep breaking this',
      'no bots please',
      'all bots',
      'no bot',
      'robot',
      'vandalism',
      '*',
      'не работает',
    ].map((reason): [string, boolean] => [`{{nobots|${reason}}}`, true]),
    ['{{nobots|User:My Bot}}', true],
    ['{{nobots|ClueBot NG}}', false],
    ['{{bots|denyscript=citekeeper}}', true],
    ['{{bots|denyscript=archivebot}}', false],
    ['{{bots|allowscript=archivebot}}', true],
    ['{{bots|allowscript=all}}', false],
  ])('%s excludes us: %s', (text, excluded) => {
    expect(pageNotices(text, plain, 'My Bot@app').excluded).toBe(excluded);
  });

  it('sees deletion and in-use notices', () => {
    expect(pageNotices('{{db-g11}}{{In use}}', en, 'Bot')).toEqual({ deletion: true, inUse: true, excluded: false });
    expect(pageNotices('{{Vorlage:Löschantragstext|tag=1}}', de, 'Bot').deletion).toBe(true);
  });
});

describe('archive addresses', () => {
  it('reads the time and the original', () => {
    expect(parseArchiveUrl(A)).toEqual({
      archive: 'Wayback Machine',
      time: Date.UTC(2015, 2, 4, 5, 6, 7),
      original: U,
    });
    expect(parseArchiveUrl(`http://www.webcitation.org/5ekDHBAVN?url=${encodeURIComponent(U)}`)?.original).toBe(U);
    expect(parseArchiveUrl('https://archive.ph/2020.01.02-030405/http:/example.org/a')?.original).toBe(U);
    expect(['20150230', '1990', '201'].map(fromTimestamp)).toEqual([undefined, undefined, undefined]);
  });

  it('knows items, calendars and actions as archives but not as snapshots', () => {
    for (const url of [
      'https://archive.org/details/x',
      `//web.archive.org/web/*/${U}`,
      `https://web.archive.org/save/${U}`,
    ]) {
      expect([isArchiveUrl(url), parseArchiveUrl(url)]).toEqual([true, undefined]);
    }
  });

  it('leaves look-alikes alone', () => {
    const urls = [
      'https://www.loc.gov/item/1',
      'https://trove.nla.gov.au/newspaper/1',
      'https://myarchive.org/x',
      'https://archive.org.example/x',
    ];
    expect(urls.filter(isArchiveUrl)).toEqual([]);
  });
});
