import { digest } from '../../core/text.ts';

export const PLATFORMS = ['youtube', 'vimeo', 'dailymotion', 'soundcloud'] as const;

export type Platform = (typeof PLATFORMS)[number];

/** `custom` is a YouTube channel's chosen name. */
export type Kind = 'video' | 'track' | 'clip' | 'playlist' | 'channel' | 'user' | 'handle' | 'custom' | 'group';

export interface MediaLink {
  site: Platform;
  kind: Kind;
  id: string;
  /** Built by us from the parts that matter, so yt-dlp is never handed a stranger's text. */
  url: string;
}

/** An address on one of a site's hosts. */
export interface Address {
  host: string;
  /** The decoded, non-empty parts of the path. */
  path: string[];
  query: URLSearchParams;
  fragment: string;
}

export const PLATFORM_NAMES: Record<Platform, string> = {
  youtube: 'YouTube',
  vimeo: 'Vimeo',
  dailymotion: 'Dailymotion',
  soundcloud: 'SoundCloud',
};

export function isSingle({ kind }: Pick<MediaLink, 'kind'>): boolean {
  return kind === 'video' || kind === 'track' || kind === 'clip';
}

/** Names the job, the folder and the archive.org item. For a video it is the identifier that tubeup would give. */
export function itemName({ site, kind, id }: Omit<MediaLink, 'url'>): string {
  const isCaseless = kind === 'user' || kind === 'handle' || kind === 'custom' || site === 'soundcloud';
  const plain = (isCaseless ? id.toLowerCase() : id).replaceAll('/', '.').replace('@', '');
  const name = /^[\w.-]{1,70}$/.test(plain) ? plain : digest(plain);
  return kind === 'video' || kind === 'track' ? `${site}-${name}` : `${site}-${kind}-${name}`;
}

export function wordSet(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}
