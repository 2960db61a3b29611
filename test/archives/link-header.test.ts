import { expect, it } from 'vitest';
import { relationsOf } from '../../lib/archives/providers/replay.ts';

const ORIGINAL = 'https://example.org/a,b;c?d=e';
const FIRST = `<${ORIGINAL}>; rel="original"`;
const snapshot = (year: number) => `https://web.archive.org/web/${year}0323155300/${ORIGINAL}`;
const read = (link: string | string[]) => Object.fromEntries(relationsOf({ headers: { link } }));

it('reads each word of a relation, past the commas in dates and addresses', () => {
  const memento = (year: number, rel: string) =>
    `<${snapshot(year)}>; rel="${rel}"; datetime="Wed, 23 Mar ${year} 15:53:00 GMT"`;
  expect(read([FIRST, `${memento(2005, 'first memento')}, ${memento(2011, 'memento')}`])).toEqual({
    original: ORIGINAL,
    first: snapshot(2005),
    memento: snapshot(2011),
  });
});

it.each(['', 'nonsense', '<', '<a> b', '<a>; title*=x', '<a>; rel=""; rel=b', '<a>; uri=b; rel=original'])(
  'finds nothing in the malformed header %j',
  (header) => expect(read(header)).toEqual({}),
);

it.each([
  ['an open bracket', '<a'],
  ['spaces', `<a>${' '.repeat(200_000)}; rel=b`],
  ['brackets', '<'.repeat(200_000)],
  ['relations', `<a>${Array.from({ length: 1500 }, (_, n) => `;p${n}=1`).join('')};rel="${'b '.repeat(50_000)}"`],
])('keeps the original, and is quick, with %s after it', (_, rest) => {
  const began = performance.now();
  expect(read(`${FIRST}, ${rest}`).original).toBe(ORIGINAL);
  expect(performance.now() - began).toBeLessThan(500);
});
