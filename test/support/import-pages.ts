import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { escapeUTF8 } from 'entities/escape';
import type { RealWiki } from './mediawiki.ts';
import { tempFolder } from './temp.ts';

/** Loads many pages at once, as if they were written long ago. Without `links`, the wiki's link tables stay empty. */
export async function importPages(wiki: RealWiki, pages: [title: string, text: string][], { links = true } = {}) {
  const made = '<timestamp>2020-06-01T00:00:00Z</timestamp><contributor><username>Ann</username></contributor>';
  const xml = pages.map(
    ([title, text]) =>
      `<page><title>${escapeUTF8(title)}</title><revision>${made}<text>${escapeUTF8(text)}</text></revision></page>`,
  );
  const file = join(tempFolder(), 'pages.xml');
  writeFileSync(file, `<mediawiki version="0.11">${xml.join('')}</mediawiki>`);
  await wiki.maintain('importDump', ...(links ? [] : ['--no-updates']), file);
  if (links) await wiki.maintain('runJobs', '--quiet');
}
