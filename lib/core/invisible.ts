/** Characters that show nothing, which pages hold and copying brings along. */

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\ufff9-\ufffc]/gu;
const JOINER = /^[\u200c\u200d]/;
/** The scripts that spell with joiners: Persian, those of India and their neighbours. */
const JOINING = /[\u0600-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]$/;
const JOINED_EMOJI = /^\u200d\p{Extended_Pictographic}/u;
const PICTURE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?$/u;
/** Selectors and tags, which choose the form of the character before them. */
const VARIANT = /[\p{Variation_Selector}\u{e0020}-\u{e007f}]/u;
const NO_GLYPH = /[\p{Co}\p{Cs}\p{Noncharacter_Code_Point}\u2800]/gu;

/** Joiners stay where a script or an emoji is spelled with them. */
function strip(text: string, keepsVariants: boolean): string {
  return text.replace(INVISIBLE, (char, at: number) => {
    const before = text.slice(Math.max(0, at - 3), at);
    if (VARIANT.test(char)) return keepsVariants && /[^\0-\x7f]$/.test(before) ? char : '';
    if (!JOINER.test(char)) return '';
    return JOINING.test(before) || (PICTURE.test(before) && JOINED_EMOJI.test(text.slice(at, at + 3))) ? char : '';
  });
}

/** For words that people are to read. */
export function visibleText(text: string): string {
  return strip(text.replace(NO_GLYPH, ''), false);
}

/** For addresses, where another form of a character is another page. */
export function visibleAddress(text: string): string {
  return strip(text, true);
}
