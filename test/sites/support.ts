import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Clock, systemClock } from '../../lib/core/time.ts';
import { listPages, type SourceChoice } from '../../lib/sites/list-pages.ts';
import { Listing } from '../../lib/sites/listing.ts';
import { Http } from '../../lib/web/http/client.ts';
import { tempFolder } from '../support/temp.ts';

export const SITE = 'https://site.example';

export function folderWith(files: Record<string, string | Buffer>) {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const fileWith = (content: string | Buffer) => join(folderWith({ source: content }), 'source');

export const page = (...lines: string[]) => `---\n${lines.map((line) => `${line}\n`).join('')}---\nText\n`;

export const urlset = (urls: string[]) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('\n')}</urlset>`;

export const sitemapIndex = (urls: string[]) =>
  `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`;

/** No private range is allowed here, so only what the operator typed reaches loopback. */
export async function list(source: string, choice: Partial<SourceChoice> = {}, clock: Clock = systemClock) {
  const http = new Http({ allow: [], timeout: 5000 });
  try {
    const listing = await listPages({ source, sections: [], all: false, ...choice }, { clock, http: async () => http });
    const urls = listing.pages.map(({ url }) => url);
    return {
      urls,
      paths: urls.map((url) => url.replace(SITE, '')),
      pages: listing.pages,
      notes: listing.notes.join('\n'),
    };
  } finally {
    await http.close();
  }
}

export const urlsOf = (count: number) => Array.from({ length: count }, (_, at) => `${SITE}/page-${at}/`);

export function listingOf(urls: string[], lastmod?: number) {
  const listing = new Listing();
  for (const url of urls) listing.add(url, 'list', lastmod);
  return listing;
}
