import { describe, expect, it } from 'vitest';
import { eligibleLinks } from '../../lib/citations/safety/eligibility.ts';
import { RenderCheck } from '../../lib/citations/safety/render-check.ts';
import { profileSchema } from '../../lib/config/profile.ts';
import { escapeText } from '../../lib/wikitext/edit/escape.ts';
import { applyFixes, PageFixes } from '../../lib/wikitext/edit/fixes.ts';
import { undoChanges } from '../../lib/wikitext/edit/undo.ts';
import { scanLinks } from '../../lib/wikitext/links.ts';
import { pageNotices } from '../../lib/wikitext/parse/notices.ts';
import { PROFILES } from '../../lib/wikitext/profiles/profile.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { templatePage } from '../support/mediawiki-templates.ts';
import { queryOf } from '../support/test-wiki.ts';
import { fixerFor } from '../wiki/learn-profile-wikis.ts';
import {
  A,
  both,
  complete,
  describing,
  everyLink,
  fixAll,
  hide,
  METADATA,
  OPTIONS,
  preserve,
  ref,
  rescue,
  tag,
  U,
  type Wish,
} from './support.ts';

const { en } = PROFILES;
const ARCHIVE = `|archive-url=${A}|archive-date=2015-03-04`;
const TAG = '{{dead link|date=January 2027|bot=Citekeeper}}';
const web = (more: string, url = U) => ref(`{{cite web|url=${url}${more}}}`);
const citedIn = (text: string) => eligibleLinks(scanLinks(text, en), 'references')[0]?.cited;

describe('a status', () => {
  it.each<[Wish, string, string]>([
    [rescue, '|dead-url=No', `|url-status=dead${ARCHIVE}`],
    [rescue, '|deadurl=', `${ARCHIVE}|url-status=dead`],
    [rescue, '|deadurl=yes', `|url-status=dead${ARCHIVE}`],
    [rescue, '|deadurl=unfit', `|url-status=unfit${ARCHIVE}`],
    [rescue, '|deadurl=no|url-status=live', `|url-status=dead${ARCHIVE}`],
    [hide, '|deadurl=no', `|url-status=usurped${ARCHIVE}`],
    [preserve, '|deadurl=no', `|url-status=live${ARCHIVE}`],
    [rescue, '|archive-url=|archive-date=2015-01-01', `${ARCHIVE}|url-status=dead`],
    [preserve, '|archivedate=1 May 2001', `|archivedate=2015-03-04|archive-url=${A}|url-status=live`],
  ])('takes the place of what is retired or left over: %# %2$s', (wish, before, after) => {
    const { text, changes } = fixAll(`{{use dmy dates|cs1-dates=y}}${web(before)}`, wish);
    const params = (citation: string) =>
      citation
        .replace(/^.*<ref>|\}\}<\/ref>/g, '')
        .split('|')
        .sort();
    expect(params(text)).toEqual(params(web(after)));
    expect(undoChanges(text, changes, en).text).toContain(web(before));
  });

  it.each([
    ['|url-status=live|title=T', '|title=T'],
    ['|title=T|deadurl=no', '|title=T'],
    ['|url-status=unfit', '|url-status=unfit'],
    ['|url-status=live<!-- checked -->', '|url-status=live<!-- checked -->'],
  ])('that says "live" goes when the link is tagged: %s', (before, after) => {
    expect(fixAll(web(before), tag).text).toBe(web(after).replace('</ref>', `${TAG}</ref>`));
  });

  it('goes from a citation that the tag wraps, too', () => {
    expect(fixAll(ref(`{{cita web|url=${U}|urlmuerta=no}}`), tag, 'es').text).toContain(`1={{cita web|url=${U}}}|2=`);
  });
});

describe('metadata', () => {
  it.each([
    'interviewer=Ann Lee',
    'translator-last=Lee|translator-first=A.',
    'others=Photos by [[Ann Lée]]',
    'contributor2=LEE, Ann',
  ])('names no author whom the citation credits as %s', (credit) =>
    expect(fixAll(web(`|title=T|${credit}`), complete).text).toMatch(/^(?!.*author=).*date=2009/),
  );

  it('names the author beside someone else’s credit', () => {
    expect(fixAll(web('|title=T|translator=Bo Leeson'), complete).text).toContain('|author=Ann Lee');
  });

  it.each([...'\ufffc\u061c\u2060\u{e0041}\u200d\u200c\u202e\u180e\u3164\ufe0f\ue000\ufff9\u{1d173}'])(
    'loses the invisible character %#',
    (char) => expect(escapeText(`Ti${char}des ${char}`)).toBe('Tides'),
  );

  it.each(['می\u200cخواهم', 'ශ්\u200dරී', '👩\u200d🔬'])('keeps the joiner in %s', (text) => {
    expect(escapeText(text)).toBe(text);
  });

  it.each([
    'mailto:desk@example.ch',
    'example.ch/',
    'www.example.ch/news',
    'desk@example.ch',
    'tel:+41',
    '//example.ch',
    '10.1.2.3',
  ])('does not call a site %s', (site) => expect(fixAll(web('|title=T'), describing({ site })).changes).toEqual([]));

  it.each(['Salon.com', 're:publica', '24/7 News'])('calls a site %s', (site) => {
    expect(fixAll(web('|title=T'), describing({ site })).text).toContain(`|website=${site}`);
  });
});

describe('a link that a person has called unfit', () => {
  const marked = [
    ...['usurped', 'Unfit', 'deviated'].map((word) => web(`${ARCHIVE}|url-status=${word}`)),
    web('|deadurl=usurped'),
    ref(`{{cite court|url=${U}|url-status=unfit}}`),
    ref(`{{usurped|1=[${A} T]}}`),
    ref(`[${U} T] {{Usurped}}`),
  ];

  it.each(marked)('gives nothing from the living page, at any use: %s', (mark) => {
    const text = web('') + mark;
    expect(citedIn(text)?.unfit).toBe(true);
    for (const wish of [complete, preserve]) expect(fixAll(text, wish).changes).toEqual([]);
  });

  it('still gives what its snapshot says', () => {
    const { text } = fixAll(web('|url-status=usurped'), both(rescue, describing(METADATA)));
    expect(text).toMatch(/url-status=usurped\|title=Tides.*archive-url/);
  });

  it('says nothing of its neighbour', () => {
    expect(citedIn(ref(`[http://other.example/ T]; {{usurped|1=[${A} T]}}`))).toMatchObject({ unfit: undefined });
  });
});

describe('a catalogue', () => {
  it.each([
    ['https://books.google.co.uk/books?id=1'],
    ['https://www.google.com/books/edition/_/1'],
    ['https://search.worldcat.org/title/1'],
    ['http://dx.doi.org/10.1000/1'],
    ['https://hdl.handle.net/1/2'],
    ['https://de.wikisource.org/wiki/A'],
    ['https://www.wikidata.org/wiki/Q1'],
    ['https://pubmed.ncbi.nlm.nih.gov/123/', '|pmid=123'],
    ['https://www.jstor.org/stable/123', '| jstor = 123'],
    ['https://www.jstor.org/stable/123', '|id={{JSTOR|123}}'],
  ])('gets an archive only when it is dead: %s %s', (url, more = '') => {
    const text = web(more, url);
    expect(citedIn(text)?.catalogue).toBe(true);
    expect([preserve, rescue].map((wish) => fixAll(text, wish).changes.length)).toEqual([0, 1]);
  });

  it.each([
    ['https://www.jstor.org/stable/123', '|jstor= |title=JSTOR at work'],
    ['https://journal.example.org/123', '|pmid=123'],
    ['https://notdoi.org/1'],
    ['https://doi.org.example.com/1'],
    ['https://sites.google.com/site/books'],
  ])('is not %s %s', (url, more = '') => expect(fixAll(web(more, url), preserve).changes).toHaveLength(1));

  it('is whatever the operator lists', () => {
    const setting = profileSchema.parse({ base: 'en', catalogues: ['example.org/a'] });
    const { changes } = fixAll(web('') + web('', 'https://doi.org/10.1000/1'), preserve, setting);
    expect(changes).toMatchObject([{ url: 'https://doi.org/10.1000/1' }]);
  });
});

it('gives up to five distinct titles of a link', () => {
  const text = [...'ABACDEF'].map((title) => web(`|title=${title}`)).join('');
  expect(citedIn(text)).toMatchObject({ titles: [...'ABCDE'] });
});

it('tells the names of Nobots from those of Bots where one redirects to the other', () => {
  const aliases = ['Bots', 'Nobots', 'Keep out'];
  const profile = { ...en, bots: aliases, noBots: aliases };
  const texts = ['{{Keep out}}', '{{nobots}}', '{{Keep out|deny=Other}}', '{{bots}}'];
  expect(texts.map((text) => pageNotices(text, profile, 'Bot').excluded)).toEqual([true, true, false, false]);
  expect(pageNotices('{{No bots}}', en, 'Bot').excluded).toBe(true);
});

it('reads the aliases that TemplateData omits', async ({ onTestFinished }) => {
  const declared = ['url', 'title', 'access-date', 'archive-url', 'archive-date'];
  const wiki = await startWiki({
    templates: { 'Template:Cite journal': templatePage('[{{{url}}}] [{{{archive-url|}}}]', declared) },
  });
  onTestFinished(wiki.close);
  const fix = await fixerFor(wiki.api);
  const citation = `{{cite journal|url=${U}|accessdate=7 June 2009`;
  expect(fix(`${citation}}}`, rescue)).toBe(`${citation}|archive-url=${A}|archive-date=4 March 2015}}`);
  expect(fix(`{{cite journal|url=${U}|url-status=unfit}}`, preserve)).not.toContain('archive-url');
});

describe('the text beside an edit', () => {
  it.each(Object.keys(PROFILES) as (keyof typeof PROFILES)[])('makes no parameter of a template in %s', (profile) => {
    const text = ref(`{[${U} Tides]}`);
    for (const wish of [rescue, hide, tag]) expect(fixAll(text, wish, profile).text).toBe(text);
  });

  const rescued = (after: string) =>
    applyFixes(ref(`[${U} Tides]${after}`), [{ url: U, operations: rescue(U) }], { ...OPTIONS, profile: en });

  it.each([' Sea{{dead link}}News', ' 2009{{dead link}}12', ' Море{{dead link}}Вести'])(
    'does not run together when a tag goes: %s',
    (after) => {
      expect(rescued(after).skipped).toEqual([{ url: U, reason: expect.stringContaining('would run together') }]);
    },
  );

  it('keeps the next link a link', () => {
    expect(rescued(' Sea{{dead link}}http://c.example/').changes).toEqual([]);
  });

  it('lets no address run into the template that hides a squatter', () => {
    const fixes = [{ url: U, operations: hide(U) }];
    const { text } = applyFixes(ref(`http://c.example/[${U} Tides]`), fixes, { ...OPTIONS, profile: en });
    expect(text).toBe(ref(`http://c.example/[${U} Tides] {{webarchive |url=${A} |date=2015-03-04}}`));
  });

  it.each([
    ['{{dead link}}News', 'News'],
    [' Sea{{dead link}} News', ' Sea News'],
    [' Sea {{dead link}}News', ' Sea News'],
    [' 海{{dead link}}新聞', ' 海新聞'],
  ])('lets a tag go that parts nothing: %s', (after, left) => {
    expect(rescued(after).text).toBe(ref(`[${U} Tides] {{webarchive |url=${A} |date=2015-03-04}}${left}`));
  });
});

it('lets no metadata displace what a person gave under a name that we do not know', async ({ onTestFinished }) => {
  const source = '[{{{url}}} {{{title|{{{τίτλος|}}}}}}] {{{author|}}}';
  const wiki = await startWiki({ templates: { 'Template:Cite web': source } });
  onTestFinished(wiki.close);
  const text = ref(`{{cite web|url=${U}|τίτλος=Παλίρροιες}}`);
  const fixes = new PageFixes(text, everyLink(text, en, complete), { ...OPTIONS, profile: en });
  const { text: fixed } = fixes.apply(await new RenderCheck(queryOf(wiki.api), 'Sample', fixes).sound());
  expect(fixed).toContain('|author=Ann Lee');
  expect(fixed).not.toContain('|title=');
});
