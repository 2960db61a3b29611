import { z } from 'zod';
import { hostOf } from '../core/url.ts';
import { section } from './section.ts';
import { flag, listOf } from './values.ts';

/** `example.org` or `example.org:8080`, from a name or a whole address as people paste it. */
export function parseHost(text: string): string | undefined {
  const typed = text.trim().replace(/^\*?\./, '');
  const url = URL.parse(/^https?:\/\//i.test(typed) ? typed : `http://${typed}`);
  return url && /^[\w.:[\]-]+$/.test(url.host) ? hostOf(url) : undefined;
}

const host = z.string().transform((text, check) => {
  const parsed = parseHost(text);
  if (!parsed) check.addIssue(`must be a host such as example.org, not "${text}"`);
  return parsed ?? z.NEVER;
});

/** Each entry covers the host's subdomains too, and wins over what was learned. */
export const hostsSchema = listOf(
  section({ host, blocksUs: flag.optional(), archiveRefuses: flag.optional(), soft404: flag.optional() }),
).default([]);
