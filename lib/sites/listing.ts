import { unescape as percentDecoded } from 'node:querystring';
import { UsageError } from '../core/errors.ts';
import { visibleAddress } from '../core/invisible.ts';
import { plural, shorten } from '../core/text.ts';
import type { Random } from '../core/time.ts';

export interface SitePage {
  url: string;
  /** When the source says that the page last changed. */
  lastmod?: number;
}

const MAX_PAGES = 1_000_000;
/** The sitemap protocol's limit. */
export const MAX_URL_LENGTH = 2048;
const MAX_NOTES = 100;

/** The source is past a limit, so that going on with the rest of it would not help. */
export class TooManyPagesError extends UsageError {}

/** The pages that a source names, each once, and what a person should know about the rest. */
export class Listing {
  private readonly found = new Map<string, SitePage>();
  private readonly noted: string[] = [];
  private notesLeftOut = 0;
  private hasUnreadDate = false;

  get pages(): SitePage[] {
    return [...this.found.values()];
  }

  get size(): number {
    return this.found.size;
  }

  get notes(): string[] {
    return this.notesLeftOut > 0 ? [...this.noted, `And ${plural(this.notesLeftOut, 'more note')}.`] : this.noted;
  }

  note(text: string): void {
    if (this.noted.length < MAX_NOTES) this.noted.push(shorten(text, 400));
    else this.notesLeftOut++;
  }

  /** `where` names the file in a note, if the address is of no use. */
  add(written: string, where: string, lastmod?: number): void {
    const address = visibleAddress(written).trim();
    const parsed = /^https?:\/\//i.test(address) ? URL.parse(address) : null;
    if (!parsed) {
      this.note(`${where}: "${shorten(address, 100)}" is not an address that starts with http:// or https://.`);
    } else if (parsed.username || parsed.password) {
      this.note(`${where}: an address on ${parsed.host} holds a login, which an archive would publish.`);
    } else if (parsed.href.length > MAX_URL_LENGTH) {
      this.note(`${where}: "${shorten(address, 100)}" is longer than ${MAX_URL_LENGTH} characters.`);
    } else {
      if (Number.isNaN(lastmod) && !this.hasUnreadDate) {
        this.hasUnreadDate = true;
        this.note(
          `${where}: the lastmod of ${shorten(address, 100)} is ignored, with any like it. Write it as 2024-03-15.`,
        );
      }
      this.keep(parsed.href.split('#', 1)[0] ?? '', lastmod || undefined);
    }
  }

  /** Drops the pages that lie under none of these paths. */
  narrow(paths: string[]): void {
    const folders = paths.map((path) => percentDecoded(path).replace(/^\/*/, '/').replace(/\/+$/, ''));
    for (const url of this.found.keys()) {
      const path = `${percentDecoded(new URL(url).pathname).replace(/\.html?$/, '')}/`;
      if (!folders.some((folder) => path.startsWith(`${folder.replace(/\.html?$/, '')}/`))) this.found.delete(url);
    }
  }

  private keep(url: string, lastmod: number | undefined): void {
    const known = this.found.get(url);
    if (!known && this.found.size >= MAX_PAGES) {
      throw new TooManyPagesError(`The source has more than ${plural(MAX_PAGES, 'page')}. Give it in parts.`);
    }
    if (!known || (lastmod ?? 0) > (known.lastmod ?? 0)) this.found.set(url, { url, lastmod });
  }
}

/** NaN for a date that cannot be read, or that could be read in two ways, as 01/02/2024 can. */
export function timeOf(text: unknown): number | undefined {
  const date = typeof text === 'string' ? text.trim() : '';
  if (!date) return undefined;
  return /^\d\d?[./-]\d/.test(date) ? Number.NaN : Date.parse(date);
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other] as Item, result[last] as Item];
  }
  return result;
}
