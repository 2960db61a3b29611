import { hash } from 'node:crypto';
import { memoize } from '../memoize.ts';

export const KEYWORD_MARK = 2;
const BEYOND_ASCII = /[^ -~\n]/;
// biome-ignore lint/complexity/useRegexLiterals: Node 20 has the `v` flag, but a literal needs a later compiler target.
const WORD = new RegExp(String.raw`[\u3040-\u9fff]|[[\p{L}\p{M}\p{N}]--[\u3040-\u9fff]]+`, 'gv');
const SHORT_KEYWORD = /[\u3040-\u9fff]|[\uac00-\ud7af]{2}/;

const withoutAccents = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u064b-\u0655]/g, '')
    .normalize('NFC');

/** Lower case without accents, so that one phrase matches however a site spells it. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return BEYOND_ASCII.test(lower) ? withoutAccents(lower).replace(/[’‘`´]/g, "'") : lower;
}

/** A pattern for folded text, from alternatives that are set apart by semicolons or line breaks. */
export function phrasePattern(alternatives: string): RegExp {
  return new RegExp(
    withoutAccents(alternatives)
      .trim()
      .split(/\s*[;\n]\s*/)
      .join('|'),
  );
}

/** Scripts that are written without spaces give a word for each character. */
export function wordsOf(text: string): string[] {
  // Unicode's classes are several times slower, and most text has no need of them.
  return (BEYOND_ASCII.test(text) ? fold(text).match(WORD) : text.toLowerCase().match(/[a-z\d]+/g)) ?? [];
}

/** The words of a text with a space between each two. */
export function joinedWordsOf(text: string): string {
  if (BEYOND_ASCII.test(text)) return wordsOf(text).join(' ');
  return text
    .toLowerCase()
    .replace(/[^a-z\d]{2,}|[^a-z\d ]/g, ' ')
    .trim();
}

/** The share of `wanted` that is among `found`. */
export function shareFound<Item>(wanted: readonly Item[], found: readonly Item[]): number {
  const present = new Set(found);
  return wanted.length === 0 ? 0 : wanted.filter((item) => present.has(item)).length / wanted.length;
}

/** The words that tell one text from another, cut short so that their endings do not count. */
export function keywordsOf(text: string): string[] {
  return firstKeywordsOf([text], Number.POSITIVE_INFINITY);
}

/** Reads no more of the texts than it must. */
export function firstKeywordsOf(texts: string[], limit: number): string[] {
  const keywords = new Set<string>();
  for (const text of texts) {
    for (const word of wordsOf(text)) {
      if (word.length > 3 || SHORT_KEYWORD.test(word)) keywords.add(word.slice(0, 6));
      if (keywords.size >= limit) return [...keywords];
    }
  }
  return [...keywords];
}

/** Whether two texts are in one alphabet. If not, one may be a translation, and their words cannot be compared. */
export function shareAlphabet(a: string, b: string): boolean {
  const isLatin = (text: string): boolean =>
    !BEYOND_ASCII.test(text) || (text.match(/\p{sc=Latin}/gu)?.length ?? 0) * 2 >= (text.match(/\p{L}/gu)?.length ?? 0);
  return isLatin(a) === isLatin(b);
}

/** A few characters that stand for a word, a sentence or a piece of a file, where only equality matters. */
export function markOf(content: string | Buffer, length = 3): string {
  return hash('sha1', content, 'base64url').slice(0, length);
}

/** A few thousand keywords make up most of any language's text. */
export const markOfKeyword: (keyword: string) => string = memoize((keyword) => markOf(keyword, KEYWORD_MARK), 8000);

export function marksIn(joined: string, length = 3): string[] {
  const marks: string[] = [];
  for (let end = length; end <= joined.length; end += length) marks.push(joined.slice(end - length, end));
  return marks;
}

export function isMostlyIn(words: readonly string[], text: readonly string[]): boolean {
  return shareFound(words, text) > 0.55;
}
