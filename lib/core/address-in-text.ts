/** Finds where an address ends in what a person typed or pasted. */

export const FILE_NAME: RegExp = /\.(?:[sx]?html?|php|aspx?|jsp|pdf|docx?|xlsx?|pptx?|txt|jpe?g|png|gif|mp[34]|zip)$/i;

const START = /(?<![\w/=])https?:\/\//i;
const CLOSERS: Record<string, string> = { '<': '>', '[': ']', '(': ')', '"': '"', "'": "'", '“': '”', '«': '»' };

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

/** A title such as "Apple Inc." ends in a full stop of its own. */
const ABBREVIATION = /(?:[_+]|%20)(?:(?:Inc|Ltd|Co|Corp|Bros|Jr|Sr|St|etc)\.|(?:\p{L}\.)+)$|\/(?:\p{Lu}\.){2,}$/u;
/** Chinese and Japanese set no blank before a remark. */
const WIDE_REMARK = /(?:[（【「［][^/（【「［）】」］]*[）】」］]|[、。，；：])+$/;
const WIDE_STOP = /^[!-~]*[a-z][、。，；]/i;

const lastPartOf = (address: string): string => address.split('/').slice(3).at(-1) ?? '';

/** Without the punctuation of the sentence around it. Nothing, if that may as well be part of a page's title. */
function unpunctuated(word: string): string | undefined {
  const remark = word.search(WIDE_REMARK);
  if (remark > 0)
    return /^[^/]*\/\/[^/]*\/?$|[a-z\d]$/i.test(word.slice(0, remark)) ? word.slice(0, remark) : undefined;
  if (WIDE_STOP.test(word) && !FILE_NAME.test(word)) return undefined;
  const enclosed = upToCloser(word, '(');
  const address = (/^\)[.,;:]?$/.test(word.slice(enclosed.length)) ? enclosed : word).replace(/[,;:]$/, '');
  if (!address.endsWith('.') || ABBREVIATION.test(address)) return address;
  const shorter = address.slice(0, -1);
  return FILE_NAME.test(shorter) || !/[\p{Lu}\p{Lo}]|\.$/u.test(lastPartOf(shorter)) ? shorter : undefined;
}

/** "Annual Report.pdf" and "Annual report 2020.pdf" are one name, while "a replaces old.html" may be a remark. */
function isOneName(words: string[]): boolean {
  const isCapitalised = (word = ''): boolean => /^[\p{Lu}\d]/u.test(word);
  return isCapitalised(words[0]) && (words.every(isCapitalised) || /^\d/.test(words.at(-1) ?? ''));
}

/** A blank ends an address, unless the words after it finish a file's name. Nothing, if they only may. */
function upToWords(text: string): string | undefined {
  const [first = '', ...words] = (text.split(/[^\S ]| {2}| [#(–—-]/, 1)[0] ?? '').split(' ');
  const isUnfinished = /^[^/]*\/\/.+\/[^/]*[^/,;:.]$/.test(first) && !FILE_NAME.test(first);
  const last = isUnfinished ? words.findIndex((word) => FILE_NAME.test(word)) : -1;
  const name = words.slice(0, last + 1);
  if (name.length === 0 || START.test(name.join(' '))) return unpunctuated(first);
  return isOneName([lastPartOf(first), ...name]) ? [first, ...name].join(' ') : undefined;
}

/**
 * The address in a line or a cell, or all of them if it holds nothing else. Text without a clear start of one is given
 * back, and an address without a clear end gives `undefined`.
 */
export function addressesIn(written: string): (string | undefined)[] {
  const text = written.trim();
  const start = /^(?:https?%3a|\/\/\w)/i.test(text) ? 0 : text.search(START);
  if (start < 0) return [text];
  const words = text.slice(start).split(/[,;]?\s+/);
  if (words.length > 1 && words.every((word) => word.search(START) === 0)) return words.map(unpunctuated);
  if (start === 0) return [upToWords(text)];
  const opener = text[start - 1] ?? '';
  const enclosed = upToCloser(text.slice(start), opener);
  const isClosed = start + enclosed.length < text.length;
  const address = isClosed && (opener === '<' || !/\s/.test(enclosed)) ? enclosed : upToWords(enclosed);
  if (address === undefined) return [undefined];
  // Among several addresses, or in markup that runs on into one, any choice could be a wrong one.
  return [START.test(text.slice(start + address.length)) || /[<>"|{}]/.test(address) ? text : address];
}
