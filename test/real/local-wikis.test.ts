import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { systemClock } from '../../lib/core/time.ts';
import { PROFILES } from '../../lib/wikitext/profiles/profile.ts';
import { startOutside } from '../citations/world.ts';
import { ENGLISH_WORD } from '../messages/english.ts';
import { article } from '../stand-ins/web-pages.ts';
import { cli } from '../support/cli.ts';
import { testSettings, UNLIMITED } from '../support/context.ts';
import { citationPages, inWikitext, type LocalCitation, VIETNAMESE } from '../support/local-templates.ts';
import { type RealWiki, startMediaWiki } from '../support/mediawiki.ts';
import { SCRIBUNTO } from '../support/mediawiki-templates.ts';
import { tempFolder } from '../support/temp.ts';
import { fixerFor } from '../wiki/learn-profile-wikis.ts';
import { A, complete, preserve, ref, rescue, STAMP, tag, U } from '../wikitext/support.ts';

/** No profile, message file or list of names knows a word of it. */
const FINNISH: LocalCitation = {
  url: ['osoite'],
  title: ['nimeke'],
  author: ['tekijä'],
  last: [],
  first: [],
  date: ['ajankohta'],
  year: [],
  site: ['julkaisu'],
  publisher: [],
  accessDate: ['viitattu'],
  archiveUrl: ['arkisto'],
  archiveDate: ['arkistoitu'],
  statuses: { tila: ['toimii', 'kuollut'] },
  words: { retrieved: 'Luettu', archived: 'Arkistoitu', original: 'alkuperäinen' },
};
const ENGLISH_WIKI = "$wgInterwikiCache = [ '__global:en' => '0 https://en.example/wiki/$1' ]; $wgInterwikiScopes = 2;";
const twin = (name: string) => `<noinclude>[[en:Template:${name}]]</noinclude>`;
const source = (params: string) => `{{Verkkoviite|osoite=${params}}}`;

const MODEL_ARTICLE = [
  source(`${U}|nimeke=Sataman historia|ajankohta=2. toukokuuta 2009|viitattu=21. kesäkuuta 2012`),
  source(
    `${U}|nimeke=Sataman historia|viitattu=3. elokuuta 2016|arkisto=${A}|arkistoitu=4. maaliskuuta 2015|tila=kuollut`,
  ),
  source(
    `${U}|nimeke=Sataman historia|viitattu=9. elokuuta 2017|arkisto=${A}|arkistoitu=4. maaliskuuta 2015|tila=toimii`,
  ),
  source(`${U}|nimeke=Sataman historia|ajankohta=1. elokuuta 2010|viitattu=5. elokuuta 2011`),
  `[${U} Satama] {{Arkistolinkki|linkki=${U}|aika=${STAMP}}}`,
  `[${U} Satama]{{Vanhentunut linkki|kuukausi=lokakuu 2019}}`,
]
  .map(ref)
  .join('\n');
const LINKS = (item: string) => `\n== Aiheesta muualla ==\n* [${U} Satama]\n* ${item}`;

describe('on a wiki whose language nothing is known of', () => {
  let wiki: RealWiki;
  let outside: Awaited<ReturnType<typeof startOutside>>;
  const cwd = tempFolder();
  const run = (...args: string[]) => cli(args, { cwd, env: outside.access().env });
  const configure = (changes: object) => {
    const file = join(cwd, 'citekeeper.yaml');
    const { settings } = outside.access(changes, { dead: { checks: 1 }, wayback: UNLIMITED });
    const wikis = [{ ...parse(readFileSync(file, 'utf8')).wikis[0], ...settings.wikis[0] }];
    writeFileSync(file, stringify(testSettings({ ...settings, dataDir: 'data', wikis })));
  };

  beforeAll(async () => {
    const templates = {
      ...citationPages(['Verkkoviite'], FINNISH, 'lua'),
      'Template:Arkistolinkki': '[https://web.archive.org/web/{{{aika}}}/{{{linkki}}} Arkistoitu]',
      'Template:Vanhentunut linkki': `<sup>[vanhentunut linkki {{{kuukausi|}}}]</sup>${twin('Dead link')}`,
      'Template:Poistopohja': `Tämä sivu on ehdotettu poistettavaksi.${twin('Db-meta')}`,
      'Template:Roskaa': '{{Poistopohja}}',
      'Template:Kartta': 'Kartta<noinclude>{{Poistopohja}}</noinclude>',
      'Template:Ei botteja': twin('Nobots'),
      Laituri: MODEL_ARTICLE + LINKS(`[${U} Laituri]`),
      Majakka: LINKS(`[${U} Majakka]`),
    };
    wiki = await startMediaWiki({ language: 'fi', templates, settings: SCRIBUNTO + ENGLISH_WIKI });
    outside = await startOutside(wiki, systemClock, { captureTakes: 0, limits: false });
    await run('init', wiki.api, '--contact', 'me@example.org');
    configure({});
  });
  afterAll(() => Promise.all([outside.close(), wiki.close()]));

  it('`page` edits as its people do, and leaves the pages that they have closed', async () => {
    const { web, wayback, lost, publish, botEdits } = outside;
    const [old, plain] = [
      lost('/old', Date.parse('2012-06-19T10:20:30Z')),
      lost('/plain', Date.parse('2012-06-19T10:20:30Z')),
    ];
    for (const url of [old, plain]) wayback.add(url, Date.parse('2026-01-01'), article(99, 'Harbour report'));
    const cited = (url: string, more = '') => source(`${url}|nimeke=Harbour report|viitattu=21. kesäkuuta 2012${more}`);
    const copy = `https://web.archive.org/web/20120619102030/${old}`;
    const text = (...footnotes: string[]) =>
      `{{Kartta}}${footnotes.map(ref).join('')}\n== Aiheesta muualla ==\n* ${cited(old)}`;
    const gone = `[${lost('/gone')} Harbour report]`;
    const before = text(`${cited(old)}{{Vanhentunut linkki}}`, `[${plain} Harbour report] Luettu 21.6.2012`, gone);
    await wiki.edit('Satama', before);
    await wiki.edit('Elävä', ref(source(`${publish('/live')}|nimeke=Harbour report`)));
    for (const name of ['Roskaa', 'Ei botteja']) await wiki.edit(name, `{{${name}}}${ref(cited(old))}`);

    const { status, stderr } = await run('page', 'Satama', 'Elävä', 'Roskaa', 'Ei botteja', '--reviewed');
    expect(status, stderr).toBe(0);
    expect((await wiki.text('Satama'))!.replace(/kuukausi=\p{Ll}+kuu \d{4}/u, 'NOW')).toBe(
      text(
        cited(old, `|arkisto=${copy}|arkistoitu=19. kesäkuuta 2012|tila=kuollut`),
        `[${plain} Harbour report] {{Arkistolinkki|linkki=${plain}|aika=20120619102030}} Luettu 21.6.2012`,
        `${gone}{{Vanhentunut linkki|NOW}}`,
      ),
    );
    expect(await wiki.text('Elävä')).toMatch(
      new RegExp(`\\|arkisto=\\S+${web.url}/live\\|arkistoitu=\\d+\\. \\S+kuuta \\d+\\|tila=toimii`),
    );
    expect([await botEdits('Roskaa'), await botEdits('Ei botteja')]).toEqual([[], []]);
    const [{ comment } = { comment: '' }] = await botEdits('Satama');
    expect(comment).toContain('[[Keskustelu käyttäjästä:LinkBot|');
    expect(comment).not.toMatch(ENGLISH_WORD);
  });

  it('`profile` shows an edit and its sources, and prints config that edits alike', async () => {
    const { stdout, stderr } = await run('profile');
    expect(stdout).toMatch(/\|arkisto=https:\S+ \|arkistoitu=14\. maaliskuuta 2019 \|tila=kuollut/);
    expect(stdout).toMatch(/archiveUrl +arkisto +\(its articles; checked by rendering\)/);
    expect(stdout).toMatch(/deadTag +\{\{Vanhentunut linkki\|kuukausi=\$month\}\} +\(a language link; /);
    expect(stderr).toContain('There are no messages in "fi"');
    const [learned] = (await cli(['profile', wiki.api, '--json', '--contact', 'me@example.org'])).json;
    configure(parse((await run('profile', '--yaml')).stdout));
    const [written] = (await run('profile', '--json')).json;
    expect(written.examples).toEqual(learned.examples);
    expect(written.parts).toContainEqual(expect.objectContaining({ part: 'archiveUrl', sources: ['config'] }));
  });
});

describe('on a wiki in Vietnamese', () => {
  let wiki: RealWiki;
  const cite = (params: string) => `{{Chú thích web|url=${U}|${params}}}`;
  beforeAll(async () => {
    const uses = [
      cite(`tiêu đề=Lịch sử bến cảng|tác giả=Lan|ngày=ngày 2 tháng 5 năm 2009|ngày truy cập=ngày 21 tháng 6 năm 2012`),
      cite(
        `tiêu đề=Lịch sử bến cảng|nhà xuất bản=Biển|url lưu trữ=${A}|ngày lưu trữ=ngày 4 tháng 3 năm 2015|url hỏng=no`,
      ),
      `[${U} Cảng]{{Liên kết hỏng|date=ngày 16 tháng 7 năm 2021|bot=InternetArchiveBot}}`,
    ];
    const templates = {
      ...citationPages(['Chú thích web'], VIETNAMESE, 'wikitext'),
      'Template:Liên kết hỏng': '<sup>[liên kết hỏng]</sup>{{#if:{{{date|}}}{{{bot|}}}|}}',
      Cảng: uses.map(ref).join(''),
    };
    wiki = await startMediaWiki({ language: 'vi', templates });
  });
  afterAll(() => wiki.close());

  it('reads and writes the local names that stand beside the English ones', async () => {
    const fix = await fixerFor(wiki.api);
    const archive = `url lưu trữ=${A}|ngày lưu trữ=ngày 4 tháng 3 năm 2015`;
    expect(fix(`${cite('url hỏng=no')}{{Liên kết hỏng}}`, rescue)).toBe(cite(`url hỏng=yes|${archive}`));
    expect(fix(`[${U} T]`, tag)).toBe(`[${U} T]{{Liên kết hỏng |date=ngày 2 tháng 1 năm 2027 |bot=Citekeeper}}`);
    expect(fix(`[${U} T]`, rescue)).toMatch(/^\S+ T\] \(\[\S+ [^\]]*lưu[^\]]*\]\)$/);
  });

  it('adds no field that a citation has under its local name', async () => {
    const described = cite('tiêu đề=Cảng|tác giả=Lan|ngày=2001|nhà xuất bản=Biển');
    expect((await fixerFor(wiki.api))(described, complete)).toBe(described);
  });

  describe('a shipped profile is confirmed before it is written', () => {
    const spec = (name: 'it' | 'nl' | 'ar', statuses: LocalCitation['statuses']): [string, LocalCitation] => {
      const style = Object.values(PROFILES[name].citations)[0]!;
      const lists = Object.entries(FINNISH).map(([field, own]) => [field, (style as any)[field]?.slice(0, 1) ?? own]);
      return [style.templates[0]!, { ...Object.fromEntries(lists), statuses }];
    };

    it('tags a link on a wiki whose word for "broken" holds that for "error"', async () => {
      await wiki.edit(
        'Template:Collegamento interrotto',
        '{{{1|}}} <sup>[collegamento interrotto]</sup>[[Category:Link interrotti {{{data|}}}]]',
      );
      expect((await fixerFor(wiki.api, 'it'))(`[${U} T]`, tag)).toBe(
        `{{Collegamento interrotto |1=[${U} T] |data=gennaio 2027}}`,
      );
    });

    it.each([
      ['it', { urlmorto: ['no', 'sì'] }, '|urlmorto=no', '|urlmorto=sì'],
      ['nl', {}, undefined, ''],
      ['ar', { 'حالة المسار': ['live', 'dead'] }, '|حالة المسار=live', '|حالة المسار=dead'],
    ] as const)('%s with the status %o', async (name, statuses, living, dead) => {
      const [template, citation] = spec(name, statuses as any);
      await wiki.edit(`Template:${template}`, inWikitext(citation));
      const fix = await fixerFor(wiki.api, name);
      const start = `{{${template}|${citation.url}=${U}`;
      const archived = (status: string) =>
        new RegExp(
          `\\|${citation.archiveUrl}=${A}\\|${citation.archiveDate}=[^|]+${status.replace('|', '\\|')}\\}\\}$`,
        );
      expect(fix(`${start}}}`, rescue)).toMatch(archived(dead));
      expect(fix(`${start}}}`, preserve)).toMatch(living ? archived(living) : `${start}}}`);
      // The wiki has no template of that profile for an archive link.
      expect(fix(`[${U} T]`, rescue)).toContain(`([${A} `);
    });
  });
});
