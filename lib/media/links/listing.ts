import type { ListedLink } from '../../wikitext/links.ts';
import { findMedia } from './find.ts';
import type { MediaLink } from './media-link.ts';
import { recognise } from './recognise.ts';

export interface ScannedLink extends ListedLink {
  media?: Omit<MediaLink, 'url'>;
}

const REF_TAG = /<ref(?:\s[^<>]*)?>|<\/ref\s*>/gi;

/** Tells whether a place is in a footnote. Places must be asked about in order. */
function footnotes(text: string): (at: number) => boolean {
  const tags = text.matchAll(REF_TAG);
  let next: RegExpExecArray | undefined | null = null;
  let isInside = false;
  return (at) => {
    if (next === null) next = tags.next().value;
    for (; next && next.index < at; next = tags.next().value) isInside = !/^<\/|\/>$/.test(next[0]);
    return isInside;
  };
}

/** A page's links with their media named, and among them the media that is no link: embeds, bare ids, no scheme. */
export function withMedia(text: string, links: ListedLink[]): ScannedLink[] {
  const mentions = findMedia(text);
  if (mentions.length === 0) return links;
  const all: ScannedLink[] = [...links];
  const isInFootnote = footnotes(text);
  let place = 0;
  for (const { site, kind, id, url, start, end } of mentions) {
    while ((links[place]?.end ?? end) <= start) place++;
    const link = links[place];
    if (!link || link.start >= end) {
      const reference = isInFootnote(start);
      all.push({ url, start, end, reference, isArchive: false, archived: false, media: { site, kind, id } });
    } else {
      // A link can go on past a character at which plain text would end, or be a player that wraps the address.
      const whole = link.start < start || end < link.end ? recognise(link.url) : undefined;
      const shown = whole ?? (start <= link.start ? { site, kind, id } : undefined);
      if (shown) all[place] = { ...link, media: { site: shown.site, kind: shown.kind, id: shown.id } };
    }
  }
  return all.sort((a, b) => a.start - b.start);
}
