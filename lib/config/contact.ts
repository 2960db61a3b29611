import { z } from 'zod';

const EXPECTED = 'must be an e-mail address, a web address or a wiki user such as "User:Name", in plain ASCII';
const FORMS = /\S@\S|https?:\/\/\S|\[\[[Uu]ser:.+\]\]|\w:[\w-]+; [Uu]ser:./;
/** A host with no scheme, which is no part of an e-mail address or of a longer one. */
const BARE_HOST = /(?<=^|[\s(<+])(?=(?:[a-z\d-]+\.)+[a-z]{2,}(?:[\s/:)>,;]|$))/i;

/** Spells what a person typed so that a server which searches the User-Agent for a contact finds it. */
function spelled(typed: string): string {
  const text = typed.replace(/https?:\/\//gi, (scheme) => scheme.toLowerCase());
  if (FORMS.test(text)) return text;
  const user = /^(?:\[\[)?:?(?:[\w-]+:){0,2}user: *([^[\]]+)(?:\]\])?$/i.exec(text)?.[1];
  return user ? `[[User:${user}]]` : text.replace(BARE_HOST, 'https://');
}

/** Without quotes, YAML reads `[[User:Name]]` as a list in a list. */
function asTyped(value: unknown): unknown {
  return Array.isArray(value) && Array.isArray(value[0]) ? `[[${value[0].join(', ')}]]` : value;
}

export const contactSchema: z.ZodType<string, unknown> = z.preprocess(
  asTyped,
  z
    .string(EXPECTED)
    .trim()
    .regex(/^[ -~]{3,200}$/, EXPECTED)
    .transform(spelled)
    .refine((text) => FORMS.test(text), EXPECTED),
);
