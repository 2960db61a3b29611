/** Finds where an address ends in what a person typed or pasted. */

/**
 * Marks that copying from a page or a chat brings along. Joiners, variation selectors and tags also spell Persian and
 * Indic words and emoji, so they stay where they follow such a character.
 */
const INVISIBLE =
  /(?<![^\0-\x7f])\p{Default_Ignorable_Code_Point}+|[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufffc]/gu;

export const FILE_NAME: RegExp = /\.(?:[sx]?html?|php|aspx?|jsp|pdf|docx?|xlsx?|pptx?|txt|jpe?g|png|gif|mp[34]|zip)$/i;

const START = /(?<![\w/=])https?:\/\//i;
const CLOSERS: Record<string, string> = { '<': '>', '[': ']', '(': ')', '"': '"', "'": "'", '“': '”', '«': '»' };

export function withoutInvisibles(text: string): string {
  return text.replace(INVISIBLE, '');
}

/** Cuts before the first closing mark that has no partner, so `(https://example.org/Lost_(film))` keeps its own. */
function upToCloser(text: string, opener: string): string {
  const closer = CLOSERS[opener];
  for (let at = 0, depth = 0; closer && at < text.length; at++) {
    const isApostrophe = closer === "'" && /\w/.test(text[at + 1] ?? '');
    if (text[at] === closer && !isApostrophe && depth-- === 0) return text.slice(0, at);
    if (text[at] === opener && opener !== closer) depth++;
  }
  return text;
}

/** A blank ends an address, unless the words after it finish a file's name, as in `/Annual report 2020.pdf`. */
function upToWords(text: string): string {
  const [first = '', ...words] = (text.split(/[^\S ]| {2}| [#(–—-]/, 1)[0] ?? '').split(' ');
  if (first === text) return text;
  const isUnfinished = /^[^/]*\/\/.+\/[^/]*[^/,;:.]$/.test(first) && !FILE_NAME.test(first);
  const last = isUnfinished ? words.findIndex((word) => FILE_NAME.test(word)) : -1;
  const name = words.slice(0, last + 1);
  if (name.length > 0 && !START.test(name.join(' '))) return [first, ...name].join(' ');
  const sentence = first.slice(0, -1);
  const endsSentence = first.endsWith('.') && (sentence.endsWith('/') || FILE_NAME.test(sentence));
  return endsSentence || /[,;:]$/.test(first) ? sentence : first;
}

/** The address in a line or a cell, or all of them if it holds nothing else. Text without a clear one is given back. */
export function addressesIn(written: string): string[] {
  const text = written.trim();
  const start = /^(?:https?%3a|\/\/\w)/i.test(text) ? 0 : text.search(START);
  if (start < 0) return [text];
  const words = text.slice(start).split(/[,;]?\s+/);
  if (words.length > 1 && words.every((word) => word.search(START) === 0)) return words;
  if (start === 0) return [upToWords(text)];
  const opener = text[start - 1] ?? '';
  const enclosed = upToCloser(text.slice(start), opener);
  const address = opener === '<' && text.includes('>', start) ? enclosed : upToWords(enclosed);
  const rest = text.slice(start + address.length);
  // Among several addresses, or in markup that runs on into one, any choice could be a wrong one.
  if (START.test(rest) || /[<>"|{}]/.test(address)) return [text];
  const endsSentence = rest === '' && /\p{L}/u.test(text.slice(0, start));
  return [endsSentence ? address.replace(/[.,;]$/, '') : address];
}
