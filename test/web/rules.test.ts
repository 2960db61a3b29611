import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { RULES, type RuleCondition } from '../../lib/web/verdict/rules.ts';
import { SIGNALS } from '../../lib/web/verdict/signals.ts';
import { because } from '../../lib/web/verdict/verdict.ts';

const docs = readFileSync(new URL('../../docs/verdicts.md', import.meta.url), 'utf8');
const sourceOf = (signal: string) => Object.entries(SIGNALS).find(([, all]) => all.includes(signal as never))?.[0];

/** Every way in which a rule's conditions can be met. */
const waysOf = ([first, ...rest]: RuleCondition[]): string[][] =>
  first ? [first].flat().flatMap((signal) => waysOf(rest).map((way) => [signal, ...way])) : [[]];

it('calls a 200 dead only on signals from two sources', () => {
  const deadly = RULES.filter(([, cause]) => cause !== 'barrier' && because(cause, '').verdict === 'dead');
  const ways = deadly.flatMap(([conditions]) => waysOf(conditions)).filter((way) => !/404|410/.test(way[0]!));
  expect(ways.length).toBeGreaterThan(20);
  for (const way of ways) {
    // That a page lacks content, or the name that its address promises, is evidence. That it is no access barrier is not.
    const evidence = way.flatMap((each) => (/^!(?!content|named)/.test(each) ? [] : sourceOf(each.replace('!', ''))));
    expect(new Set(evidence).size, way.join(' ')).toBeGreaterThanOrEqual(2);
  }
});

it('is the table that the manual shows', () => {
  const written = (condition: RuleCondition) => [condition].flat().join(' or ').replace('!', 'no ');
  const rows = [...docs.matchAll(/^\| (\d+) +\| (.*?) +\| `([\w-]+)` +\|$/gm)].map((row) => row.slice(2));
  expect(rows).toEqual(RULES.map(([conditions, cause]) => [conditions.map(written).join(', ') || 'otherwise', cause]));
  for (const signal of Object.values(SIGNALS).flat()) expect(docs).toContain(`\`${signal}\``);
});
