import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openRequests, withAnswer } from '../../lib/citations/on-demand/request-page.ts';
import { isArchiveUrl, parseArchiveUrl } from '../../lib/core/archive-urls.ts';
import { UsageError } from '../../lib/core/errors.ts';
import { parseUrlList } from '../../lib/core/url-list.ts';

/** Text made of a format's own pieces, and of anything else. */
const soup = (pieces: string[]) =>
  fc
    .array(
      fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 4 })),
      { maxLength: 24, size: 'max' },
    )
    .map((parts) => parts.join(''));

it('reads any list to entries that are not empty, or refuses it with a message', () => {
  const lists = soup(['https://example.org/a', 'url', ',', ';', '\t', '|', '"', '\n', '\r\n', ' ', '#', '- ', '12']);
  fc.assert(
    fc.property(lists, (text) => {
      try {
        return parseUrlList(text, 'list').every((entry) => entry !== '');
      } catch (error) {
        return error instanceof UsageError;
      }
    }),
    { numRuns: 2000 },
  );
});

it('takes whatever it parses as a capture for an archive, and gives only real times', () => {
  const hosts = fc.constantFrom(
    'web.archive.org',
    'archive.ph',
    'www.webcitation.org',
    'arquivo.pt',
    'perma.cc',
    'example.org',
  );
  const paths = soup([
    '/',
    'web/',
    'wayback/',
    '2015',
    '20150304050607',
    '99999999999999',
    'id_',
    '*',
    'http://',
    'example.org',
    '?url=',
    '%',
    '5ekDHBAVN',
  ]);
  fc.assert(
    fc.property(hosts, paths, (host, path) => {
      const parsed = parseArchiveUrl(`https://${host}/${path}`);
      if (parsed) expect([isArchiveUrl(`https://${host}/${path}`), Number.isNaN(parsed.time)]).toEqual([true, false]);
    }),
    { numRuns: 2000 },
  );
});

it('adds one line under each copy of a request, and changes no other', () => {
  const pages = soup([
    '\n* [[A]]',
    '\n# [[B|b]] please',
    '\n*: ',
    '\n',
    '<!--',
    '-->',
    '<nowiki>',
    '</nowiki>',
    '[[',
    ']]',
  ]);
  fc.assert(
    fc.property(pages, (text) => {
      for (const { line } of openRequests(text)) {
        const copies = openRequests(text).filter((request) => request.line === line).length;
        const lines = withAnswer(text, line, 'ANSWER').split('\n');
        expect(lines.filter((other) => !other.includes('ANSWER')).join('\n')).toBe(text);
        expect(lines).toHaveLength(text.split('\n').length + copies);
      }
    }),
    { numRuns: 2000 },
  );
});
