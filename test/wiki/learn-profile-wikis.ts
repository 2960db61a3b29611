import { expect, it } from 'vitest';
import { learnProfile } from '../../lib/wiki/profile/learn.ts';
import { applyFixes } from '../../lib/wikitext/edit/fixes.ts';
import type { ProfileSetting } from '../../lib/wikitext/profiles/profile.ts';
import { ENGLISH, LINK_TEMPLATES, redirect, templatePage } from '../support/mediawiki-templates.ts';
import { queryOf, type Templates } from '../support/test-wiki.ts';
import {
  A,
  complete,
  everyLink,
  OPTIONS,
  preserve,
  ref,
  rescue,
  STAMP,
  tag,
  U,
  type Wish,
} from '../wikitext/support.ts';

type Start = (options: { language?: string; templates: Templates }) => Promise<{ api: string; close(): Promise<void> }>;

/** Learns a wiki's profile, and gives a function that fixes one footnote with it. */
export async function fixerFor(api: string, setting: ProfileSetting = 'auto') {
  const { profile } = await learnProfile({ profile: setting }, queryOf(api));
  return (body: string, wish: Wish) =>
    applyFixes(ref(body), everyLink(ref(body), profile, wish), { ...OPTIONS, profile }).text.replace(/<\/?ref>/g, '');
}

/** The same wikis are learned from the fake and from a real MediaWiki. */
export function learnsFrom(start: Start) {
  async function on(options: Parameters<Start>[0], check: (api: string) => Promise<void>) {
    const wiki = await start(options);
    await check(wiki.api).finally(() => wiki.close());
  }

  it('learns English templates and their redirects', () =>
    on({ templates: 'en' }, async (api) => {
      const fix = await fixerFor(api);
      expect(fix(`{{web cite|url=${U}}}{{broken link}}`, rescue)).toBe(
        `{{web cite|url=${U}|archive-url=${A}|archive-date=2015-03-04|url-status=dead}}`,
      );
      expect(fix(`[${U} T]`, preserve)).toBe(`[${U} T] {{Webarchive |url=${A} |date=2015-03-04}}`);
      expect(fix(`[${U} T]`, tag)).toBe(`[${U} T]{{Dead link |date=January 2027 |bot=Citekeeper}}`);
      expect(fix(U, complete)).toBe(
        `{{Cite web |url=${U} |title=Tides |author=Ann Lee |date=2009-05-06 |website=Sea News}}`,
      );
    }));

  it('writes no template or parameter that the wiki lacks, unless told to', () =>
    on(
      {
        templates: {
          'Template:Cite web': '[{{{url}}} {{{title}}}] {{{archiveurl|}}} {{{archivedate|}}} {{{deadurl|}}}',
          'Template:Cite news': '[{{{url}}} {{{title}}}]',
          'Template:Dead': 'This character has died.',
        },
      },
      async (api) => {
        const fix = await fixerFor(api);
        expect(fix(`{{cite web|url=${U}}}`, preserve)).toBe(
          `{{cite web|url=${U}|archiveurl=${A}|archivedate=2015-03-04|deadurl=no}}`,
        );
        expect(fix(`{{cite web|url=${U}}}`, complete)).toBe(`{{cite web|url=${U}|title=Tides}}`);
        expect(fix(`{{cite news|url=${U}}}`, rescue)).toBe(`{{cite news|url=${U}}} ([${A} archived])`);
        expect(fix(`[${U} T] {{Dead}}`, rescue)).toBe(`[${U} T] ([${A} archived]) {{Dead}}`);
        expect(fix(`[${U} T]`, tag)).toBe(`[${U} T]`);
        expect((await fixerFor(api, 'en'))(`[${U} T]`, rescue)).toContain('{{webarchive');
      },
    ));

  it('reads a link template only as far as the wiki makes a link of it', () =>
    on(
      {
        templates: {
          'Template:URL': LINK_TEMPLATES['Template:URL']!,
          'Template:Homepage': redirect('URL'),
          'Template:Official website': '[{{{1|}}} Official website]',
          'Template:Official': 'This is part of the canon.',
          'Template:Site officiel': '[https://{{{url|}}} Site officiel]',
        },
      },
      async (api) => {
        const fix = await fixerFor(api);
        const isRescued = (body: string) => fix(body, rescue) !== body;
        expect(fix('{{homepage|example.org/a}}', rescue)).toBe(`{{homepage|example.org/a}} ([${A} archived])`);
        expect(fix('{{Site officiel|url=example.org}}', rescue)).toContain('/https://example.org ');
        expect(isRescued(`{{Official website|${U}}}`)).toBe(true);
        const unlinked = ['Official website|', 'Official|', 'URL|url=', 'URL2|', 'Site officiel|'];
        expect(unlinked.filter((start) => isRescued(`{{${start}example.org}}`))).toEqual([]);
      },
    ));

  it('learns German conventions', () =>
    on(
      {
        language: 'de',
        templates: {
          'Template:Internetquelle': templatePage(
            '[{{{archiv-url|{{{url}}}}}} {{{titel|}}}] {{#if:{{{archiv-url|}}}|[{{{url}}} Original]}}',
            ['url', 'titel', 'archiv-url', 'archiv-datum', 'offline'],
          ),
          'Template:Webarchiv': templatePage('[https://web.archive.org/web/{{{wayback}}}/{{{url}}} {{{text}}}]', [
            'url',
            'text',
            'wayback',
          ]),
        },
      },
      async (api) => {
        const fix = await fixerFor(api);
        const source = `{{Vorlage:Internetquelle|url=${U}`;
        expect(fix(`${source}}}`, rescue)).toBe(`${source}|archiv-url=${A}|archiv-datum=2015-03-04|offline=1}}`);
        expect(fix(`[${U} T]`, rescue)).toBe(`{{Webarchiv |url=${U} |text=T |wayback=${STAMP}}}`);
        expect(fix(`[${U} T]`, preserve)).toBe(`[${U} T]`);
      },
    ));

  it('puts no whole name in the surname’s parameter, however much the articles use it', () =>
    on({ templates: { ...ENGLISH, Harbour: ref(`{{cite web|url=${U}|title=T|last=Lee}}`).repeat(5) } }, async (api) => {
      expect((await fixerFor(api))(`{{cite web|url=${U}|title=T}}`, complete)).toContain('|author=Ann Lee');
    }));

  it('is not misled by a wiki’s habits, or by one line in an article', () => {
    const cited = (more: string) => `{{Zdroj|adresa=${U}|titul=Dějiny přístavu${more}}}`;
    const archived = ref(cited(`|přístup=2015-03-04|archiv=${A}|uloženo=2015-03-04|mrtvý=ano`));
    const [copy, link] = ['[{{{archiv}}} Archiv]', '[{{{adresa}}} {{{titul}}}]'];
    const templates = {
      'Template:Zdroj': `{{#if:{{{mrtvý|}}}|{{#if:{{{archiv|}}}|${copy}}}}} ${link} {{#if:{{{archiv|}}}|${copy} {{{uloženo|}}}}} {{{přístup|}}}`,
      'Template:Smazat': '<div>Tato stránka bude smazána. {{{date|}}}</div>',
      'Template:Small': '<small>{{{1|}}}</small>',
      Přístav:
        archived.repeat(3) +
        ref(`[${U} T]{{Smazat|date=2019-05|bot=InternetArchiveBot}}`) +
        ref(`[${U} T] {{Small|1=${A}}}`),
    };
    return on({ language: 'cs', templates }, async (api) => {
      const fix = await fixerFor(api);
      expect(fix(cited('|přístup=2011-01-01'), rescue)).toBe(
        cited(`|přístup=2011-01-01|archiv=${A}|uloženo=2015-03-04|mrtvý=ano`),
      );
      expect(fix(cited('|mrtvý=no'), preserve)).toBe(cited('|mrtvý=no'));
      expect(fix(`[${U} T]`, tag)).toBe(`[${U} T]`);
      expect(fix(`[${U} T]`, rescue)).toBe(`[${U} T] ([${A} web.archive.org])`);
    });
  });

  it('learns another language from citoid’s maps and the aliases', () =>
    on(
      {
        language: 'cs',
        templates: {
          'MediaWiki:Citoid-template-type-map.json': '{"webpage": "Cytuj stronę"}',
          'Template:Cytuj stronę': templatePage(
            '[{{{adres}}} {{{tytuł|}}}] {{#if:{{{archiwum|}}}|[{{{archiwum}}} Kopia]}}',
            ['adres', 'tytuł', 'archiwum/archive-url', 'zarchiwizowano/archive-date'],
            { url: 'adres', title: 'tytuł' },
          ),
        },
      },
      async (api) => {
        const fix = await fixerFor(api);
        const source = `{{cytuj stronę|adres=${U}`;
        expect(fix(`${source}}}`, rescue)).toBe(`${source}|archiwum=${A}|zarchiwizowano=2015-03-04}}`);
        expect(fix(`${source}}}`, complete)).toBe(`${source}|tytuł=Tides}}`);
      },
    ));
}
