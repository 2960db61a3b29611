import { oneLine, plural } from '../../core/text.ts';
import { type ScannedLink, withMedia } from '../../media/links/listing.ts';
import { listLinks } from '../../wikitext/links.ts';
import { guessProfile } from '../../wikitext/profiles/guess.ts';
import { type ProfileName, resolveProfile } from '../../wikitext/profiles/profile.ts';
import type { Run } from '../action.ts';
import { say } from '../output.ts';
import { readWikitext } from '../wikitext-file.ts';

function asJson(file: string, { url, reference, archived, media }: ScannedLink): string {
  return JSON.stringify({ file, url, reference, archived, media });
}

function asText(file: string, { url, reference, archived, isArchive, media }: ScannedLink): string {
  const state = isArchive ? 'archive' : archived ? 'archived' : 'unarchived';
  return oneLine(
    `${file}: ${reference ? 'reference' : 'other    '} ${state.padEnd(10)} ${url}${media ? ` (${media.site} ${media.kind})` : ''}`,
  );
}

export const scan: Run<{ profile?: ProfileName | 'auto' }> = async (files, { json, profile = 'auto' }) => {
  const format = json ? asJson : asText;
  let total = 0;
  let unarchived = 0;
  for (const file of files) {
    const text = await readWikitext(file);
    const links = withMedia(text, listLinks(text, profile === 'auto' ? guessProfile(text) : resolveProfile(profile)));
    // One write for a file, since one for each link would take longer than the scan.
    process.stdout.write(links.map((link) => `${format(file, link)}\n`).join(''));
    total += links.length;
    unarchived += links.filter(({ reference, archived }) => reference && !archived).length;
  }
  if (!json) say(`${plural(total, 'link')}, among them ${plural(unarchived, 'reference')} with no archive.`);
  return 0;
};
