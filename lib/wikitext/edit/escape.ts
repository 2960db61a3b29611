import { FILE_NAME } from '../../core/address-in-text.ts';
import { visibleText } from '../../core/invisible.ts';
import { oneLine } from '../../core/text.ts';

const MARKUP = /[|[\]{}<>]|&(?=#?\w+;)|'(?=')|^'|'$|~(?=~~)|_(?=_)|:(?=\/\/)|(?<=\/)\*|^[*#:;=-]/g;

/** Malayalam consonants, and the letters that took the place of each one with a virama and a joiner. */
const CHILLUS: Record<string, string> = { ണ: 'ൺ', ന: 'ൻ', ര: 'ർ', ല: 'ൽ', ള: 'ൾ', ക: 'ൿ' };

/** Arabic and Malayalam wikis modernise these letters on saving, and `undo` must find what we wrote. */
function withModernLetters(text: string): string {
  return text
    .replace(/[\ufb50-\ufdff\ufe70-\ufefc]+/g, (forms) => forms.normalize('NFKC'))
    .replace(/(.)\u0d4d\u200d/g, (old, consonant: string) => CHILLUS[consonant] ?? old)
    .normalize();
}

const ADDRESS =
  /^(?:mailto|tel|sms|javascript|data|file|urn|about|https?|ftp):|:\/\/|^[/@]|\S@\S+\.\w|^(?:[\p{L}\d-]+\.)+[\p{L}\d]{2,}(?:[/?#\\]|:\d)|^[\d.]{7,}$/iu;
/** What a server calls itself when nobody has named the site. */
const MACHINE =
  /^(?:localhost\b(?! )|[\w-]+:\d{2,5}(?:\/|$)|\[[\da-f:]+\]|[a-z]:\\|\.{1,2}\/|(?:index|default)\.\w+$)/i;

/** Whether a text is a way to reach someone or a file, and so no name. A bare domain is the name of many a site. */
export function isAddress(text: string): boolean {
  const name = text.trim();
  return ADDRESS.test(name) || MACHINE.test(name) || (FILE_NAME.test(name) && !name.includes(' '));
}

/** Untrusted text, made to stay text in an article, a template's parameter or an edit summary. */
export function escapeText(text: string): string {
  return oneLine(withModernLetters(visibleText(text).replaceAll('\ufffd', '')))
    .replace(/\s+/g, ' ')
    .trim()
    .replace(MARKUP, (char) => `&#${char.charCodeAt(0)};`);
}

/** An address that wikitext will take whole. Nothing that is encoded already is touched. */
export function escapeUrl(url: string): string {
  return url
    .replace(/[\s\p{Cc}"<>[\]{}|\ufffd]/gu, encodeURIComponent)
    .replace(/''+|~{3,}/g, (run) => (run[0] === '~' ? '%7E' : '%27').repeat(run.length))
    .replace(/&(?=#?\w+;)/g, '&amp;');
}
