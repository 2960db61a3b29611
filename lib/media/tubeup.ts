import { escapeText } from 'entities/escape';
import type { ArchiveItem } from '../archives/uploads/item.ts';
import { VERSION } from '../core/version.ts';
import { type Copy, folderOf } from './copies.ts';
import { itemName, type MediaLink } from './links/media-link.ts';

const MAX_SUBJECT_BYTES = 255;

/** By the names that YouTube, Vimeo and SoundCloud use. A site does not say which version of a licence it means. */
function licenceUrl(name = ''): string | undefined {
  if (/^cc0$/i.test(name)) return 'https://creativecommons.org/publicdomain/zero/1.0/';
  const terms = /^Creative Commons Attribution license/.test(name)
    ? 'by'
    : /^(?:cc-)?(by(?:-nc)?(?:-sa|-nd)?)$/.exec(name)?.[1];
  return terms && `https://creativecommons.org/licenses/${terms}/3.0/`;
}

function subjectOf({ extractor_key, categories = [], tags = [] }: Copy['facts']): string {
  let subject = '';
  for (const word of [extractor_key, 'video', ...categories, ...tags].filter(Boolean)) {
    if (Buffer.byteLength(`${subject}${word};`) > MAX_SUBJECT_BYTES) break;
    subject += `${word};`;
  }
  return subject;
}

/** A copy as an archive.org item, named and described as tubeup's are, so that each finds the other's. */
export function itemOf(link: MediaLink, { facts, files, savedAt, url }: Copy): ArchiveItem {
  const identifier = itemName(link);
  const isSound = link.site === 'soundcloud';
  const date = facts.upload_date?.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3') ?? savedAt.slice(0, 10);
  return {
    identifier,
    files: files.map(({ name, size, md5 }) => ({ name, size, md5, key: folderOf(identifier) + name })),
    metadata: {
      mediatype: isSound ? 'audio' : 'movies',
      collection: isSound ? 'opensource_audio' : 'opensource_movies',
      title: facts.title ?? identifier,
      creator: facts.uploader ?? facts.uploader_url,
      // The Archive shows this field as HTML.
      description: escapeText(facts.description ?? '').replace(/\r?\n/g, '<br>'),
      date,
      year: date.slice(0, 4),
      subject: subjectOf(facts),
      originalurl: facts.webpage_url ?? url,
      channel: facts.uploader_url ?? facts.channel_url,
      licenseurl: licenceUrl(facts.license),
      scanner: `Citekeeper ${VERSION}`,
    },
  };
}
