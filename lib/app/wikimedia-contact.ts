import type { Config } from '../config/schema.ts';
import { UsageError } from '../core/errors.ts';
import { userAgent } from '../core/version.ts';
import { isWikimedia } from '../wiki/address.ts';

/** What Wikimedia's servers find in a User-Agent. They take the first form that is there, and count requests by it. */
const RECOGNISED = [
  /[\w.+-]+@[\w-]*[A-Za-z][\w-]*\.[A-Za-z]{2}[\w.-]*/,
  /https?:\/\/[\w./%-][^\s)]*/,
  /\([A-Za-z\d]+:[A-Za-z\d-]+; [Uu]ser:[\w .()-]+\)|\[\[[Uu]ser:[\w .()-]+\]\]/,
];

/** Names that are reserved for examples (RFC 2606), and those that manuals put in the reader's place. */
const PLACEHOLDERS = [
  /(?:@|\/\/)(?:[\w-]+\.)*(?:example(?:\.[a-z]+)?|test|invalid|localhost|your-?(?:domain|site)\.[a-z]+)(?![\w.-])/i,
  /^(?:you|your[._-]?(?:name|e?-?mail|address))@/i,
  /user:(?:example|you|name|username|your[ _]?(?:bot|(?:user)?name))(?:[\])]|$)/i,
];

function problemWith(contact: string): string | undefined {
  const found = RECOGNISED.map((form) => form.exec(userAgent(contact))?.[0]).find(Boolean);
  if (!found) return 'is in no form that Wikimedia recognises, so it would allow only 10 requests a minute';
  if (!PLACEHOLDERS.some((placeholder) => placeholder.test(found))) return undefined;
  return 'is a placeholder: it reaches nobody, and Wikimedia gives all who send it one rate limit to share';
}

/** Other wikis count nothing by the contact, so any will do for them. */
export function checkWikimediaContact({ contact, wikis }: Pick<Config, 'contact' | 'wikis'>): void {
  const problem = contact && wikis.some(({ url }) => isWikimedia(url)) && problemWith(contact);
  if (!problem) return;
  throw new UsageError(
    `The contact "${contact}" ${problem}. Give your own e-mail address, web address or wiki user name, as "User:Name".`,
  );
}
