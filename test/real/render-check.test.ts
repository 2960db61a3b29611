import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { RenderCheck } from '../../lib/citations/safety/render-check.ts';
import { systemClock } from '../../lib/core/time.ts';
import { saveEdit } from '../../lib/wiki/client/editing.ts';
import { learnProfile } from '../../lib/wiki/profile/learn.ts';
import type { Wiki } from '../../lib/wiki/wiki.ts';
import { PageFixes } from '../../lib/wikitext/edit/fixes.ts';
import { undoChanges } from '../../lib/wikitext/edit/undo.ts';
import { scanLinks } from '../../lib/wikitext/links.ts';
import { pageNotices } from '../../lib/wikitext/parse/notices.ts';
import { PROFILES, type Profile } from '../../lib/wikitext/profiles/profile.ts';
import { type RealWiki, startMediaWiki } from '../support/mediawiki.ts';
import { CITATION_MODULE, luaCitation, redirect, SCRIBUNTO } from '../support/mediawiki-templates.ts';
import { connect } from '../wiki/support.ts';
import {
  A,
  both,
  complete,
  describing,
  everyLink,
  fixAll,
  hide,
  OPTIONS,
  preserve,
  ref,
  rescue,
  tag,
  U,
  type Wish,
} from '../wikitext/support.ts';

/** Ways to complain of `url-status`, in words that no list of ours holds. */
const COMPLAINTS = {
  book: '<strong class="error">Ei käy</strong>',
  news: '[[Category:Korjattavat viitteet]]',
  journal: '<span style="color:#c00">Ei käy</span>',
  thesis: '<small>Outo kenttä: %s</small>',
  report: 'script',
};

const TEMPLATES = {
  'Module:Citation': CITATION_MODULE,
  'Template:Cite web': luaCitation({ takes: 'url-status', lists: ['url-status', 'website'] }),
  ...Object.fromEntries(
    Object.entries(COMPLAINTS).map(([type, complains]) => [
      `Template:Cite ${type}`,
      luaCitation({ complains, lists: ['url-status'] }),
    ]),
  ),
  'Template:Dead link': `<sup style="color:red">dead</sup>[[Category:Dead links from {{{date|}}}]]{{#if:{{{bot|}}}|<span class="error">No bots</span>}}`,
  'Template:Cite map': `[{{{url}}} {{{title}}}] {{{archive-url|}}} {{#ifeq:{{{url-status|}}}|dead|<b>Error: this value is retired.</b>}}`,
  'Template:Cite magazine': '[{{{url}}} {{{title}}}] {{{author|}}} {{{archive-url|}}}',
  'Template:Loud': '<sup class="noprint error">[dead link]</sup>{{#if:{{{bot|}}}|<span class="error">No bots</span>}}',
  'Template:Louder': redirect('Loud'),
  'Template:Miscounted': '<sup>[dead link]</sup>{{#expr:1/0}}',
  'Template:Retired': '<sup class="error">Error: use another template</sup>',
  'Template:Shared': `<ref name="shared">{{cite web|url=${U}|title=T}}</ref>`,
  'Template:Bots': 'Rules for bots.',
  'Template:Keine Bots': redirect('Nobots'),
  'Template:Robots out': redirect('Keine Bots'),
  'Template:Robots': redirect('Bots'),
  'Template:Cbignore': 'Leave it.',
  'Template:Hands off': redirect('Cbignore'),
  'Template:Db-spam': 'Spam.',
  'Template:Advert only': redirect('Db-spam'),
  'Template:In use': 'Wait.',
  'Template:Busy': redirect('In use'),
  'Template:Broken link': 'Broken.',
  'Template:Rotten': redirect('Broken link'),
};

let site: RealWiki;
let wiki: Wiki;
beforeAll(async () => {
  // In Malayalam, so that none of the wiki's own messages is English.
  site = await startMediaWiki({ language: 'ml', templates: TEMPLATES, settings: SCRIBUNTO });
  ({ wiki } = connect(site, {}, { clock: systemClock }));
});
afterAll(() => site.close());

async function checked(text: string, wish: Wish, profile: Profile = PROFILES.en) {
  let requests = 0;
  const counted: Wiki['query'] = (params) => wiki.query(params).finally(() => requests++);
  const mending = new PageFixes(text, everyLink(text, profile, wish), { ...OPTIONS, profile });
  const fixed = mending.apply(await new RenderCheck(counted, 'Harbour', mending).sound());
  return { ...fixed, requests };
}

const cite = (type: string, more = '', url = U) => ref(`{{cite ${type}|url=${url}|title=T${more}}}`);
const ARCHIVE = `|archive-url=${A}|archive-date=2015-03-04`;

describe.each(Object.keys(COMPLAINTS))('where {{cite %s}} rejects the status', (type) => {
  it('a dead link is rescued without it, and a living or hijacked one is left', async () => {
    expect((await checked(cite(type), rescue)).text).toBe(cite(type, ARCHIVE));
    for (const wish of [preserve, hide]) {
      const skipped = [{ url: U, reason: expect.stringContaining('the wiki would show an error') }];
      expect(await checked(cite(type), wish)).toMatchObject({ text: cite(type), skipped });
    }
  });
});

describe('the render check', () => {
  it('passes many sound changes in one request, with the categories that they are meant to bring', async () => {
    const text = Array.from({ length: 40 }, (_, n) => cite('web', '', `${U}${n}`)).join(' ');
    for (const wish of [rescue, preserve, hide])
      expect(await checked(text, wish)).toMatchObject({ text: fixAll(text, wish).text, requests: 1 });
  });

  it('drops the faulty change and keeps the others, even if another citation has that category already', async () => {
    const [faulty, marked] = [cite('news', '', `${U}/refused`), cite('news', '|odd=1', `${U}/marked`)];
    const wish: Wish = (url) => (url.endsWith('marked') ? [] : rescue(url));
    expect((await checked(marked + faulty + cite('web'), wish)).text).toBe(
      marked + faulty + cite('web', `${ARCHIVE}|url-status=dead`),
    );
  });

  it('rescues a citation that has an error already, and adds none to it', async () => {
    expect((await checked(cite('web', '|odd=1'), rescue)).text).toBe(cite('web', `|odd=1${ARCHIVE}|url-status=dead`));
    for (const type of ['book', 'news', 'journal', 'thesis'])
      expect((await checked(cite(type, '|odd=1'), rescue)).text).toBe(cite(type, `|odd=1${ARCHIVE}`));
  });

  it('leaves no "live" on a link that is rescued without a status', async () => {
    expect((await checked(cite('book', '|deadurl=no'), rescue)).text).toBe(cite('book', ARCHIVE));
  });

  it('does not rely on a "live" that the template rejects', async () => {
    expect((await checked(cite('book', '|url-status=live'), preserve)).changes).toEqual([]);
  });

  it('leaves out only the metadata and the tag’s parameters that are rejected', async () => {
    expect((await checked(cite('web'), complete)).text).toBe(cite('web', '|author=Ann Lee|date=2009-05-06'));
    expect((await checked(ref(`[${U} T]`), tag)).text).toBe(ref(`[${U} T]{{dead link |date=January 2027}}`));
  });

  it('heeds a complaint in plain words about one value, but not such words of the citation or of ours', async () => {
    expect((await checked(cite('map'), rescue)).text).toBe(cite('map', ARCHIVE));
    const text = ref(`{{cite magazine|url=${U}/error}}`);
    const { changes } = await checked(text, both(rescue, describing({ title: 'Trial and error' })));
    expect(changes).toMatchObject([{ actions: ['metadata', 'rescued'] }]);
    expect((await checked(text.replace('}}', '|title=The unknown}}'), rescue)).changes).toHaveLength(1);
  });

  it.each([
    ['Loud', true],
    ['Louder', true],
    ['Miscounted', false],
    ['Retired', false],
    ['Absent', false],
  ])('tells a tag that stands out from one that fails: {{%s}} is written: %s', async (name, isWritten) => {
    const profile = { ...PROFILES.en, deadTag: { ...PROFILES.en.deadTag, templates: [name] } };
    for (const text of [ref(`[${U} T]`), `<ref name="a">[${U} T]</ref>`]) {
      const tagged = text.replace('</ref>', `{{${name} |date=January 2027}}</ref>`);
      expect((await checked(text, tag, profile)).text.toLowerCase()).toBe((isWritten ? tagged : text).toLowerCase());
    }
  });

  it('writes no template that is missing', async () => {
    expect((await checked(ref(`[${U} T]`), rescue)).changes).toEqual([]);
  });

  it('does not part a footnote from its twin in a template', async () => {
    const twin = `{{Shared}}<ref name="shared">{{cite web|url=${U}|title=T}}</ref>`;
    const other = `<ref name="other">{{cite web|url=${U}2|title=T}}</ref>`;
    expect((await checked(twin + other, rescue)).text).toBe(twin + fixAll(other, rescue).text);
    expect((await checked(other, rescue)).requests).toBe(2);
  });
});

describe('learning', () => {
  it('takes no parameter that a template rejects', async () => {
    const profile = await wiki.profile();
    expect(profile.citations['Cite web']).toMatchObject({ status: ['url-status'], site: [], archivesLiving: true });
    for (const type of Object.keys(COMPLAINTS)) {
      const style = { archiveUrl: ['archive-url'], status: [], archivesLiving: false, archivesUsurped: false };
      expect(profile.citations[`Cite ${type}`], type).toMatchObject(style);
    }
    expect(profile.deadTag.write).not.toHaveProperty('bot');
    expect((await checked(cite('book'), hide, profile)).changes).toEqual([]);
  });

  it.each(['auto', 'en', 'de', 'plain'] as const)(
    'follows redirects to the templates that hold an edit back, under %s',
    async (name) => {
      const { profile } = await learnProfile({ profile: name }, wiki.query);
      const marks = (text: string) => pageNotices(text, profile, 'LinkBot');
      const excluded = [
        '{{Keine Bots}}',
        '{{robots out}}',
        '{{Robots|deny=LinkBot}}',
        '{{Robots|deny=Other}}',
        '{{Robots}}',
      ];
      expect(excluded.map((text) => marks(text).excluded)).toEqual([true, true, true, false, false]);
      expect(marks('{{Busy}}').inUse).toBe(true);
      expect(scanLinks(ref(`[${U} T]{{Hands off}}`), profile)).toMatchObject([{ ignored: true }]);
      if (name === 'de') return;
      expect(marks('{{Advert only}}').deletion).toBe(true);
      expect(scanLinks(ref(`[${U} T]{{Rotten}}`), profile)).toMatchObject([{ deadTag: 'theirs' }]);
    },
  );
});

describe('saving', () => {
  async function save(before: string, text: string) {
    await site.edit('Harbour', before);
    const [page] = await wiki.pagesByTitle(['Harbour']);
    return saveEdit(wiki, { page: page!, text, summary: 'Mended' });
  }

  it('takes text that the wiki normalises further', async () => {
    expect(await save('Text', 'അവന്\u200d')).toMatchObject({ result: 'saved' });
    expect(await site.text('Harbour')).toBe('അവൻ');
  });

  it('leaves a title in old-style letters such that it can be undone', async () => {
    const before = ref(`{{cite web|url=${U}}}`);
    const { text, changes } = fixAll(before, describing({ title: 'അവന്\u200d വന്നു' }));
    await save(before, text);
    expect(changes).toHaveLength(1);
    expect(undoChanges((await site.text('Harbour'))!, changes, PROFILES.en).text).toBe(before);
  });

  it('names the blacklisted links when some of them repeat', async () => {
    await site.blacklist('spam\\.example');
    await site.blacklist('eggs\\.example');
    const text = 'http://spam.example/1 http://spam.example/2 http://eggs.example/1 http://eggs.example/2';
    const matches = expect.arrayContaining(['spam.example', 'eggs.example']);
    expect(await save('Text', text)).toEqual({ result: 'blacklisted', matches });
  });
});
