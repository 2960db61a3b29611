import Banana from 'banana-i18n';
import { baseLanguage, CATALOG, type Language, type MessageKey } from './catalog.ts';

export type { MessageKey };

/** What an operator may say of a wiki's messages. */
export interface Wording {
  language?: Language;
  messages?: Partial<Record<MessageKey, string>>;
}

/** The texts that the bot writes on a wiki. Parameters are put in as they are, so they must be wikitext already. */
export class Messages {
  private readonly shipped: Banana;
  private readonly own: Banana;

  /** The operator's `ownTexts` count their plurals as `ownLanguage` does. */
  constructor(
    readonly language: Language,
    private readonly ownTexts: NonNullable<Wording['messages']> = {},
    ownLanguage: string = language,
  ) {
    this.shipped = new Banana(language, { messages: { ...CATALOG[language] } });
    this.own = new Banana(/^[a-z]{2,3}(?![a-z])/.exec(ownLanguage)?.[0] ?? 'en', { messages: { ...ownTexts } });
  }

  text(key: MessageKey, ...params: (string | number)[]): string {
    return (key in this.ownTexts ? this.own : this.shipped).i18n(key, ...params);
  }

  list(items: string[]): string {
    return items.join(this.text('separator'));
  }

  /** The bot's reasons are worded in English alone, so no other wiki is given them. */
  get takesReasons(): boolean {
    return this.language === 'en';
  }
}

export const ENGLISH: Messages = new Messages('en');

const isLanguage = (code: string): code is Language => Object.hasOwn(CATALOG, code);

/** `fallbacks` are the languages that the wiki shows where its own lacks a message. English is everyone's last. */
export function messagesFor(
  { language, fallbacks }: { language: string; fallbacks: string[] },
  wording: Wording = {},
): Messages {
  const codes = [language, ...fallbacks.filter((code) => code !== 'en'), baseLanguage(language)];
  return new Messages(wording.language ?? codes.find(isLanguage) ?? 'zxx', wording.messages, language);
}
