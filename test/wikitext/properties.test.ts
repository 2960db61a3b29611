import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { escapeUrl } from '../../lib/wikitext/edit/escape.ts';
import { applyFixes } from '../../lib/wikitext/edit/fixes.ts';
import { undoChanges } from '../../lib/wikitext/edit/undo.ts';
import { scanLinks, urlsIn } from '../../lib/wikitext/links.ts';
import { readMarkup } from '../../lib/wikitext/parse/markup.ts';
import { PROFILES } from '../../lib/wikitext/profiles/profile.ts';
import { HOSTILE_ADDRESSES } from './hostile.ts';
import {
  both,
  complete,
  copyOf,
  describing,
  everyLink,
  fixAll,
  hide,
  moveTo,
  OPTIONS,
  preserve,
  ref,
  rescue,
  tag,
  U,
  untag,
} from './support.ts';

const numRuns = Number(process.env.FUZZ_RUNS ?? 1000);
const profiles = fc.constantFrom(...Object.values(PROFILES));
const wishes = fc.constantFrom(rescue, preserve, hide, tag, untag, complete, both(complete, rescue));
const joined = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { maxLength, size: 'max' }).map((parts) => parts.join(''));
const url = fc.constantFrom(U, `${U}?x=1&amp;y=2`, 'https://b.example/é_(c)#d', 'http://c.example');

const template = fc
  .tuple(
    fc.constantFrom(
      'cite web',
      'Cite book',
      'Internetquelle',
      'Lien web',
      'cita web',
      'Lien brisé',
      'Toter Link',
      'other',
      'Citar web',
      'Citeer web',
      'Cytuj',
      'Webbref',
      'Книга',
    ),
    url,
    fc.shuffledSubarray([
      'title=[[A|B]]',
      'titre=T',
      'archiveurl=',
      'archive-date=',
      'url-status=live',
      'chapter-url=http://c.example',
      'deadurl=no',
      'dead-url=',
      'urlmorto=no',
      'deadlinkdate=2017年9月',
      'date=',
      'accessdate=6 May 2010',
      'quote={{a|b}}<!-- | -->',
    ]),
    fc.constantFrom('|', ' |', ' | ', '\n| ', '\r\n |'),
    fc.constantFrom('=', ' = '),
    fc.constantFrom('', ' ', '\n'),
  )
  .map(
    ([name, address, params, pipe, equals, end]) =>
      `{{${[name, `url=${address}`, ...params].map((param) => param.replace('=', equals)).join(pipe)}${end}}}`,
  );
const source = fc.oneof(
  template,
  fc.constantFrom('{{URL|example.org/a}}', '{{Official website| url = c.example |name=N}}', `{{URL|${U}|L}}`),
  url.chain((address) => fc.constantFrom(address, `[${address}]`, `[${address} A ''b'']`, `"[${address} c]"`)),
);
const after = fc.constantFrom('', '', '.', ' Text.', ' {{dead link}}', '{{Dead link|bot=Citekeeper}}', ' {{cbignore}}');
const citation = fc.oneof(
  { weight: 9, arbitrary: fc.tuple(source, after).map((parts) => parts.join('')) },
  { weight: 1, arbitrary: source.map((link) => `{{Collegamento interrotto|1=${link}|date=maggio 2018}}`) },
);
const HIDDEN = [`<!-- ${ref(U)} -->`, `<nowiki>${ref(U)}</nowiki>`];
const article = joined(
  fc.oneof(
    citation.map(ref),
    citation.map((body) => `<ref name="${body.length}">${body}</ref>`.repeat(2)),
    fc.tuple(citation, citation).map((both) => ref(`${both[0]} ${both[1].replace('example', 'other.example')}`)),
    citation.map((body) => `\n* ${body}\n`),
    fc.constantFrom(' Prose. ', '{{Use dmy dates}}', ...HIDDEN),
  ),
  6,
);
const TOKENS = [
  '{{',
  '}}',
  '{',
  '}',
  '[[',
  ']]',
  '[',
  ']',
  '|',
  '=',
  ' ',
  '\n',
  '<ref>',
  '</ref>',
  '<!--',
  '-->',
  "''",
  '.',
  'a',
  '{{efn|',
  '{{URL|',
  '{{URL|example.org/a}}',
  '{{cite web|url=',
  '{{dead link}}',
  '{{!}}',
];
const soup = joined(
  fc.oneof(fc.constantFrom(...TOKENS), fc.constantFrom(U, ` ${U} `, `[${U} b]`, copyOf(U))),
  14,
).chain((text) => fc.constantFrom(text, ref(text)));

const kept = (text: string) =>
  readMarkup(text).nodes.flatMap(({ kind, start, end }) =>
    kind === 'hidden' ? text.slice(start, end) : kind === 'ref' ? kind : [],
  );

function edited(text: string, profile: typeof PROFILES.en, wish: typeof rescue) {
  const fixes = everyLink(text, profile, wish);
  const apply = (current: string) => applyFixes(current, fixes, { ...OPTIONS, profile, links: 'all' });
  return { ...apply(text), apply };
}

it('finds the addresses that `urlsIn` does, in any text', () => {
  fc.assert(
    fc.property(fc.oneof(article, soup), profiles, (text, profile) => {
      expect(new Set(scanLinks(text, profile).map((link) => link.url))).toEqual(urlsIn(text, profile));
    }),
    { numRuns },
  );
});

it('changes nothing the second time', () => {
  fc.assert(
    fc.property(fc.oneof(article, soup), profiles, wishes, (text, profile, wish) => {
      const first = edited(text, profile, wish);
      expect(first.apply(first.text).text).toBe(first.text);
      expect(first.text === text).toBe(first.changes.length === 0);
    }),
    { numRuns },
  );
});

it('keeps every link, footnote and hidden text, and adds no link but the archives', () => {
  const originals = (text: string, more: string[] = []) =>
    [...new Set([...urlsIn(text), ...more])].filter((address) => !address.includes('web.archive.org')).sort();
  fc.assert(
    fc.property(fc.oneof(article, soup), profiles, wishes, (text, profile, wish) => {
      const { text: result, changes } = edited(text, profile, wish);
      // A link to a squatter gives its place to its snapshot.
      const hidden = changes.flatMap(({ url, newUrl }) => (newUrl ? url : []));
      expect([kept(result), originals(result, hidden)]).toEqual([kept(text), originals(text)]);
    }),
    { numRuns },
  );
});

it('is undone to the very byte, with prose added around it', () => {
  fc.assert(
    fc.property(article, profiles, wishes, (text, profile, wish) => {
      const { text: result, changes } = edited(text, profile, wish);
      const undone = undoChanges(`Before.\n${result}\nAfter.`, JSON.parse(JSON.stringify(changes)), profile);
      expect(undone.text).toBe(`Before.\n${text}\nAfter.`);
    }),
    { numRuns },
  );
});

describe('a move', () => {
  // One of these is cited by many an article already.
  const addresses = fc.constantFrom(
    ...HOSTILE_ADDRESSES,
    ...['', '.', '(a)', "'", '?a=b'].map((end) => `http://c.example/${end}`),
    'http://c.example',
  );
  const cases = (texts: fc.Arbitrary<string>) =>
    fc.tuple(texts, profiles, addresses, fc.boolean()).map(([first, profile, address, isTagged]) => {
      const { text, changes: past } = isTagged ? edited(first, profile, tag) : { text: first, changes: [] };
      const fixes = [U, `${U}?x=1&y=2`].map((url) => ({ url, operations: moveTo(address)(url) }));
      const apply = (current: string, changes = past) =>
        applyFixes(current, fixes, { ...OPTIONS, profile, links: 'all', past: changes });
      return { before: text, profile, past, apply, ...apply(text) };
    });

  it('changes nothing the second time', () => {
    fc.assert(
      fc.property(cases(fc.oneof(article, soup)), ({ text, past, changes, apply }) => {
        expect(apply(text, [...past, ...changes]).text).toBe(text);
      }),
      { numRuns },
    );
  });

  it('adds one address, loses no other, and keeps every footnote and hidden text', () => {
    fc.assert(
      fc.property(cases(fc.oneof(article, soup)), ({ before, text, changes }) => {
        const [old, moved] = [changes.map(({ url }) => url), changes.map(({ newUrl }) => newUrl)];
        expect(new Set([...urlsIn(text), ...old])).toEqual(new Set([...urlsIn(before), ...moved]));
        expect(kept(text)).toEqual(kept(before));
      }),
      { numRuns },
    );
  });

  it('is undone to the very byte, after someone else has cited the new address', () => {
    fc.assert(
      fc.property(cases(article), ({ before, text, changes, profile }) => {
        const theirs = `${ref(`[${escapeUrl(changes[0]?.newUrl ?? U)} Theirs]`)}\n`;
        const undone = undoChanges(`${theirs}${text}\nAfter.`, JSON.parse(JSON.stringify(changes)), profile);
        expect(undone.text).toBe(`${theirs}${before}\nAfter.`);
      }),
      { numRuns },
    );
  });
});

it('lets no title add markup', () => {
  fc.assert(
    fc.property(soup, (title) => {
      const { text } = fixAll(ref(`{{cite web|url=${U}}}`), describing({ title }));
      expect([readMarkup(text).nodes.length, text.split('|').length <= 3, [...urlsIn(text)]]).toEqual([2, true, [U]]);
    }),
  );
});
