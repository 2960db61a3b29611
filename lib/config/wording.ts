import { z } from 'zod';
import { CATALOG, isMessageKey, type Language, type MessageKey } from '../messages/catalog.ts';
import { Messages, type Wording } from '../messages/messages.ts';
import { oneOf } from './values.ts';

/** How the operator words what the bot writes on a wiki. */

/** Half of what MediaWiki keeps. The rest is for what was done, and the links to report it. */
const MAX_SUMMARY = 250;

export const summarySchema: z.ZodType<string, string> = z
  .string('must be text. Put it in quotes if it begins with [[')
  .trim()
  .min(1, 'must not be empty')
  .max(MAX_SUMMARY, `must be at most ${MAX_SUMMARY} characters`)
  .refine((text) => !/[\r\n]/.test(text), 'must be one line')
  .refine((text) => !/\$(?!changes\b)\w/.test(text), 'has an unknown placeholder. The only one is $changes')
  .refine((text) => text.split('$changes').length <= 2, 'may have $changes only once')
  .refine((text) => !/\[\[|\]\]/.test(text.replace(/\[\[[^[\]]+\]\]/g, '')), 'has a [[link]] that is not closed');

export const languageSchema: z.ZodType<Language, unknown> = oneOf(Object.keys(CATALOG) as [Language, ...Language[]]);

function isPlainText(key: MessageKey, text: string): boolean {
  try {
    return !/[|{}[\]<>\n]/.test(new Messages('en', { [key]: text }).text(key, 1, 1));
  } catch {
    return false;
  }
}

/** A whole message file can be pasted in, with its `@metadata`. */
export const messagesSchema: z.ZodType<Wording['messages'], unknown> = z
  .record(z.string(), z.unknown())
  .transform(({ '@metadata': _, ...given }, check) => {
    for (const [key, text] of Object.entries(given)) {
      const fail = (message: string): void => check.addIssue({ code: 'custom', path: [key], message });
      if (!isMessageKey(key)) fail('is no message. docs/languages.md says where they are listed');
      else if (typeof text !== 'string' || !isPlainText(key, text))
        fail('must be one line of text, with no markup but $1 and {{PLURAL:$1|one|many}}');
    }
    return given as Wording['messages'];
  });
