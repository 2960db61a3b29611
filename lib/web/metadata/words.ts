import { decodeHTMLStrict } from 'entities';
import { visibleText } from '../../core/invisible.ts';

/** Longer than any title, name or byline. Text is cut to this before a pattern sees it. */
export const MAX_TEXT = 600;

const INLINE_TAG = /<\/?(?:a|b|i|u|p|em|strong|span|br|sup|sub|small|font|div)(?:\s[^<>]*)?\/?>/gi;
const RESIDUE =
  /\{\{|\}\}|\{%|<%|<\?|\$\{|%%|%\w+%|%[sd]\b|\[object |\{\s*[$\w.]+\s*\}|##\w+##|^\[[\w.]+\]$|^\$[a-z_][\w.]*$|^__\w+__$/i;
const MISDECODED = /\ufffd|Ã[\u0080-\u00bf]|â€/;
const PLACEHOLDER =
  /^(?:null|undefined|none|nan|nil|n\/a|true|false|array|unknown|default|test|untitled(?: document| page| \d+)?|no title|lorem ipsum.*|unbenannt(?:es dokument)?|ohne titel|sans titre|sin título)$/i;

const PLAIN = /^[ -~]*$/;

export function squeeze(text: string): string {
  if (/^[ -~\t\n]*$/.test(text)) return text.replace(/\s{2,}|[\t\n]/g, ' ').trim();
  return visibleText(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** One line of plain text. Many systems escape their values twice, or leave markup in them. */
export function tidy(text: string): string {
  const start = text.trim().slice(0, MAX_TEXT);
  if (PLAIN.test(start) && !/[&<]/.test(start)) return squeeze(start);
  const decoded = decodeHTMLStrict(start);
  return squeeze(decoded.replace(/<br\s*\/?>/gi, ' ').replace(INLINE_TAG, '')).normalize();
}

/** False for what a template failed to fill in, and for text read in the wrong encoding. */
export function isRealValue(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text) && !RESIDUE.test(text) && !MISDECODED.test(text) && !PLACEHOLDER.test(text);
}

/** What is left to compare once case, accents, spacing and punctuation are gone. */
export function keyOf(text: string): string {
  if (PLAIN.test(text)) return text.toLowerCase().replace(/[^a-z\d]+/g, '');
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

/** A pattern for any one of these words or phrases, longest first. Spaces part them, and `_` stands for a space. */
export function alternationOf(words: string): string {
  const choices = words.trim().split(/\s+/);
  return `(?:${choices.sort((a, b) => b.length - a.length).join('|')})`.replaceAll('_', ' ');
}

/** Matches any of the words, whole, in any script. */
export function wordPattern(words: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\p{N}])${alternationOf(words)}(?![\\p{L}\\p{N}])`, 'iu');
}
