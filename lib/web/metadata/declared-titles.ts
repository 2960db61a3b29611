import { SEPARATOR, type Site } from './site.ts';
import { anyOf, isRealValue, keyOf, tidy } from './words.ts';

/** A title that the page gives to machines, without the site's name. */
export interface Declared {
  text: string;
  key: string;
  /** The keys of what it would be with leading or trailing segments left off. */
  runs: Map<string, string>;
  words: Set<string>;
}

export const MAX_TITLE = 350;
export const GENERIC: RegExp = new RegExp(
  `^${anyOf(`home home_?page start(?:seite)? index welcome (?:herzlich_)?willkommen accueil inicio blog news aktuelles
    nachrichten menu menü (?:haupt)?navigation search suche article artikel details? pressemitteilung(?:en)? presse
    press_releases? archive? loading redirecting log_?in sign_in`)}\\W*$`,
  'i',
);

export function declare(values: string[], site: Site): Declared[] {
  return values
    .slice(0, 4)
    .map((value) => withoutSite(tidy(value), site))
    .filter((text) => isRealValue(text) && text.length <= MAX_TITLE)
    .map((text) => ({ text, key: keyOf(text), runs: runsOf(text), words: wordsOf(text) }));
}

function withoutSite(title: string, site: Site): string {
  const pieces = title.split(SEPARATOR);
  const at = pieces.findIndex((_, from) => {
    return (
      from % 2 === 0 && from > 0 && (site.isNamed(pieces[from] ?? '') || site.isNamed(pieces.slice(from).join('')))
    );
  });
  const kept = at > 0 ? pieces.slice(0, at - 1) : pieces;
  const rest = (kept.length > 2 && site.isNamed(kept[0] ?? '') ? kept.slice(2) : kept).join('');
  return rest.replace(/^[\s|–—-]+|[\s|–—-]+$/g, '');
}

/** With no heading to go by, what follows a bar, or a short tail after a dash, is taken for the site's. */
export function withoutSuffix(title: string): string {
  const [longest = title] = title.split(/ ?[|｜»«] | :: /).sort((a, b) => b.length - a.length);
  const [, head, tail] = /^(.+) [-–—] (.+)$/.exec(longest) ?? [];
  return head && tail && head.length > tail.length && tail.split(' ').length <= 3 ? head : longest;
}

function runsOf(title: string): Map<string, string> {
  const pieces = title.split(SEPARATOR).slice(0, 13);
  const runs = new Map([[keyOf(title), title]]);
  if (pieces.length === 1) return runs;
  for (let from = 0; from < pieces.length; from += 2) {
    for (let to = from + 1; to <= pieces.length; to += 2) {
      const run = pieces.slice(from, to).join('');
      runs.set(keyOf(run), run);
    }
  }
  return runs;
}

/** Scripts without spaces are compared by character. */
function wordsOf(text: string): Set<string> {
  const word = /^[ -~]*$/.test(text) ? /[a-z\d]{3,}/g : /[\p{sc=Han}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]{3,}/gu;
  const words = text.toLowerCase().match(word) ?? [];
  return new Set(words.map((word) => word.slice(0, 6)));
}

/** From 0 to 1.2, for a text that is one of the titles, whole. */
export function likeness(text: string, declared: Declared[]): number {
  const key = keyOf(text);
  const words = [...wordsOf(text)];
  const scores = declared.map((title) => {
    if (title.runs.has(key)) return 0.3 + (0.9 * key.length) / title.key.length;
    const shared = words.filter((word) => title.words.has(word)).length;
    return (2 * shared) / (words.length + title.words.size || 1);
  });
  return Math.max(0, ...scores);
}
