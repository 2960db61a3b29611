import { applyFixes, type Fix, workKey } from '../../lib/wikitext/fixes.ts';
import { scanLinks } from '../../lib/wikitext/links.ts';
import { type Profile, type ProfileSetting, resolveProfile } from '../../lib/wikitext/profile.ts';

export const STAMP = '20150304050607';
export const OPTIONS = { bot: 'Citekeeper', now: Date.UTC(2027, 0, 2), links: 'references' } as const;

export type Wish = (url: string) => Omit<Fix, 'url'>;

export const copyOf = (url: string) => `https://web.archive.org/web/${STAMP}/${url}`;

function archive(status: 'live' | 'dead' | 'usurped'): Wish {
  return (url) => ({ archive: { url: copyOf(url), time: Date.UTC(2015, 2, 4, 5, 6, 7), status } });
}

export const rescue = archive('dead');
export const preserve = archive('live');
export const hide = archive('usurped');
export const tag: Wish = () => ({ tagDead: true });
export const untag: Wish = () => ({ untag: true });
export const METADATA = { title: 'Tides', authors: ['Ann Lee'], date: '2009-05-06', site: 'Sea News' };
export const complete: Wish = () => ({ metadata: METADATA, convertBare: true });

export function everyLink(text: string, profile: Profile, wish: Wish): Fix[] {
  return scanLinks(text, profile)
    .filter(({ isArchive }) => !isArchive)
    .map((link) => ({ url: link.url, accessDate: link.accessDate, work: workKey(link), ...wish(link.url) }));
}

export function fixAll(text: string, wish: Wish, setting: ProfileSetting = 'en') {
  const profile = resolveProfile(setting);
  return applyFixes(text, everyLink(text, profile, wish), { ...OPTIONS, profile });
}

export const U = 'http://example.org/a';
export const A = copyOf(U);
export const ref = (body: string) => `<ref>${body}</ref>`;
