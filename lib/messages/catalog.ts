import ar from './i18n/ar.json' with { type: 'json' };
import de from './i18n/de.json' with { type: 'json' };
import el from './i18n/el.json' with { type: 'json' };
import en from './i18n/en.json' with { type: 'json' };
import es from './i18n/es.json' with { type: 'json' };
import fr from './i18n/fr.json' with { type: 'json' };
import it from './i18n/it.json' with { type: 'json' };
import ja from './i18n/ja.json' with { type: 'json' };
import nl from './i18n/nl.json' with { type: 'json' };
import pl from './i18n/pl.json' with { type: 'json' };
import pt from './i18n/pt.json' with { type: 'json' };
import ru from './i18n/ru.json' with { type: 'json' };
import sv from './i18n/sv.json' with { type: 'json' };
import uk from './i18n/uk.json' with { type: 'json' };
import vi from './i18n/vi.json' with { type: 'json' };
import zh from './i18n/zh.json' with { type: 'json' };
import zhHant from './i18n/zh-hant.json' with { type: 'json' };
import zxx from './i18n/zxx.json' with { type: 'json' };

export type MessageKey = Exclude<keyof typeof en, '@metadata'>;

const FILES = { ar, de, el, en, es, fr, it, ja, nl, pl, pt, ru, sv, uk, vi, zh, 'zh-hant': zhHant, zxx };

export type Language = keyof typeof FILES;

/** The message files. `zxx` is the code for no language: it has only signs and numbers. */
export const CATALOG: Record<Language, Record<MessageKey, string>> = FILES;

export const isMessageKey = (key: string): key is MessageKey => key !== '@metadata' && Object.hasOwn(en, key);

/** A language's code without its region or script. */
export const baseLanguage = (code: string): string => (code === 'simple' ? 'en' : code.replace(/-.*/, ''));
