import { describe, expect, it } from 'vitest';
import { openRequests } from '../../lib/citations/on-demand/request-page.ts';
import { describeCounts } from '../../lib/citations/summary.ts';
import { parseConfig } from '../../lib/config/schema.ts';
import { CATALOG, type Language, type MessageKey } from '../../lib/messages/catalog.ts';
import notes from '../../lib/messages/i18n/qqq.json' with { type: 'json' };
import { Messages, messagesFor } from '../../lib/messages/messages.ts';
import { PROFILE_NAMES } from '../../lib/wikitext/profiles/names.ts';
import { ENGLISH_WORD } from './english.ts';

const KEYS = Object.keys(CATALOG.en).filter((key) => key !== '@metadata') as MessageKey[];
const LANGUAGES = Object.keys(CATALOG) as Language[];
const U = 'https://example.org/a';

it('has a file for each shipped profile, and a note on each message', () => {
  expect(LANGUAGES).toEqual(expect.arrayContaining(PROFILE_NAMES.filter((name) => name !== 'plain')));
  expect(Object.keys(notes)).toEqual(Object.keys(CATALOG.en));
});

describe.each(LANGUAGES.filter((language) => language !== 'en'))('%s', (language) => {
  const messages = new Messages(language);
  const placeholders = (text: string) => new Set(text.match(/\$\d/g));

  it('has every message, with the same placeholders, as plain text with no English', () => {
    expect(Object.keys(CATALOG[language])).toEqual(Object.keys(CATALOG.en));
    for (const key of KEYS) {
      expect(placeholders(CATALOG[language][key]), key).toEqual(placeholders(CATALOG.en[key]));
      for (const count of [1, 2, 5, 21]) {
        expect(messages.text(key, count, count), key).not.toMatch(/[|{}[\]<>$]|~~~|''|undefined/);
        expect(messages.text(key, count, count), key).not.toMatch(ENGLISH_WORD);
      }
    }
  });

  it('reads the reports that its own help asks for, and English ones too', () => {
    const [works, bad] = [messages.text('request-works'), messages.text('request-bad')];
    const copy = `https://web.archive.org/web/20200517102030/${U}`;
    const lines = [
      `* ${works}: ${U} ~~~~`,
      `* ${bad} ： ${copy}`,
      `* ${U} ${works}.`,
      `* this link works: ${U}`,
      `* ${bad}: ${U}`,
      `* ${works}? ${U}`,
    ];
    const reports = lines.map((line) =>
      openRequests(line, messages).map((request) => 'report' in request && request.report),
    );
    expect(reports).toEqual([['works'], ['bad-snapshot'], ['works'], ['works'], ['unclear'], []]);
  });
});

it.each<[Language, number[][]]>([
  [
    'ru',
    [
      [1, 21, 101],
      [2, 24],
      [5, 11, 12],
    ],
  ],
  ['pl', [[1], [2, 22], [5, 12, 21]]],
  ['ar', [[1], [2], [3, 10], [11, 99]]],
  ['ja', [[1, 2, 5]]],
])('counts in the plural forms of %s', (language, classes) => {
  const formOf = (rescued: number) => describeCounts({ rescued }, new Messages(language)).replace(/\d+/, '#');
  const forms = classes.map((counts) => [...new Set(counts.map(formOf))]);
  expect(forms.map(({ length }) => length)).toEqual(classes.map(() => 1));
  expect(new Set(forms.flat()).size).toBe(classes.length);
});

it.each([
  ['en-gb', ['en'], 'en'],
  ['simple', ['en'], 'en'],
  ['pt-br', ['pt', 'en'], 'pt'],
  ['gsw', ['de', 'en'], 'de'],
  ['zh-tw', ['zh-hant', 'zh-hans', 'zh', 'en'], 'zh-hant'],
  ['fi', ['en'], 'zxx'],
])('writes on a wiki in %s, which falls back on %s, in %s', (language, fallbacks, expected) => {
  expect(messagesFor({ language, fallbacks }).language).toBe(expected);
});

describe('the operator’s wording', () => {
  const wikiWith = (settings: object) => parseConfig({ wikis: { id: 'a', url: U, ...settings } }).wikis[0]!;

  it('counts as the wiki’s language does, and leaves the other messages as they are', () => {
    const messages = { '@metadata': {}, 'summary-rescued': '$1 {{PLURAL:$1|odkaz|odkazy|odkazu|odkazů}}' };
    const own = messagesFor({ language: 'cs', fallbacks: [] }, wikiWith({ messages, language: 'DE' }));
    expect([1, 3, 7].map((rescued) => describeCounts({ rescued }, own))).toEqual(['1 odkaz', '3 odkazy', '7 odkazů']);
    expect(describeCounts({ archived: 2 }, own)).toBe('2 Links archiviert');
  });

  it.each([
    [{ summary: 'Bot: $count links' }, /unknown placeholder.*\$changes/],
    [{ summary: 'See [[Project:Bots' }, /not closed/],
    [{ summary: [['Project:Bots|approved']] }, /in quotes/],
    [{ summary: 'x'.repeat(300) }, /at most 250/],
    [{ language: 'fi' }, /must be one of ar, de/],
    [{ messages: { rescued: 'x' } }, /is no message/],
    [{ messages: { diff: '{{PLURAL:$1|a' } }, /no markup/],
    [{ messages: { diff: 'a]] [[b' } }, /no markup/],
  ])('refuses %o', (settings, message) => {
    expect(() => wikiWith(settings)).toThrow(message);
  });
});
