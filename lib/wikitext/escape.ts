import { oneLine } from '../core/text.ts';

const MARKUP = /[|[\]{}<>]|&(?=#?\w+;)|'(?=')|^'|'$|~(?=~~)|_(?=_)|:(?=\/\/)|(?<=\/)\*|^[*#:;=-]/g;

const UNSEEN = /[\p{Default_Ignorable_Code_Point}\p{Co}\p{Cs}\p{Noncharacter_Code_Point}\u2800\ufff9-\ufffc]/gu;
const JOINER = /^[\u200c\u200d]/;
/** The scripts that spell with joiners: Persian, those of India and their neighbours. */
const JOINING = /[\u0600-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]$/;
const JOINED_EMOJI = /^\u200d\p{Extended_Pictographic}/u;
const PICTURE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?$/u;

/** Removes the characters that show nothing, except for the joiners that a script or an emoji is spelled with. */
export function withoutInvisible(text: string): string {
  return text.replace(UNSEEN, (char, at: number) => {
    if (!JOINER.test(char)) return '';
    const before = text.slice(Math.max(0, at - 3), at);
    return JOINING.test(before) || (PICTURE.test(before) && JOINED_EMOJI.test(text.slice(at, at + 3))) ? char : '';
  });
}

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

/** Whether a text is a way to reach someone, and so no name. A bare domain is the name of many a site. */
export function isAddress(text: string): boolean {
  return ADDRESS.test(text.trim());
}

/** Strangers' text, made to stay text in an article, a template's parameter or an edit summary. */
export function escapeText(text: string): string {
  return oneLine(withModernLetters(withoutInvisible(text).replaceAll('\ufffd', '')))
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
