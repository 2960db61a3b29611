import { hash } from 'node:crypto';

const withoutAccents = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u064b-\u0655]/g, '')
    .normalize('NFC');

/** Lower case without accents, so that one phrase matches however a site spells it. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[^ -~\n]/.test(lower) ? withoutAccents(lower).replace(/[’‘`´]/g, "'") : lower;
}

/** A pattern for folded text, from alternatives that are set apart by semicolons or line breaks. */
export function anyOf(alternatives: string): RegExp {
  return new RegExp(
    withoutAccents(alternatives)
      .trim()
      .split(/\s*[;\n]\s*/)
      .join('|'),
  );
}

/** Scripts that are written without spaces give a word for each character. */
export function wordsOf(text: string): string[] {
  return fold(text).match(/[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{M}\p{N}])+/gu) ?? [];
}

/** The share of `wanted` that is among `found`. */
export function shareFound<Item>(wanted: readonly Item[], found: readonly Item[]): number {
  const present = new Set(found);
  return wanted.length === 0 ? 0 : wanted.filter((item) => present.has(item)).length / wanted.length;
}

/** The words that tell one text from another, cut short so that their endings do not count. */
export function keywordsOf(text: string): string[] {
  const telling = wordsOf(text).filter((word) => word.length > 3 || /[\u3040-\u9fff]|[\uac00-\ud7af]{2}/.test(word));
  return [...new Set(telling.map((word) => word.slice(0, 6)))];
}

/** Whether two texts are in one alphabet. If not, one may be a translation, and their words cannot be compared. */
export function shareAlphabet(a: string, b: string): boolean {
  const isLatin = (text: string): boolean =>
    (text.match(/\p{sc=Latin}/gu)?.length ?? 0) * 2 >= (text.match(/\p{L}/gu)?.length ?? 0);
  return isLatin(a) === isLatin(b);
}

/** A few characters that stand for a word, a sentence or a piece of a file, where only equality matters. */
export function markOf(content: string | Buffer, length = 3): string {
  return hash('sha1', content, 'base64url').slice(0, length);
}

export function marksIn(joined: string, length = 3): string[] {
  return joined.match(new RegExp(`.{${length}}`, 'g')) ?? [];
}

export function isMostlyIn(words: string[], text: string[]): boolean {
  return shareFound(words, text) > 0.55;
}
