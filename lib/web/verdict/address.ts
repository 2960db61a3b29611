import { unescape as decodePercents } from 'node:querystring';
import { getDomain } from 'tldts';
import type { Random } from '../../core/time.ts';
import { routeIn } from '../../core/url.ts';
import { memoize } from '../memoize.ts';
import { shareFound, wordsOf } from './words.ts';

/** What an address says about the page that it names. */

const EXTENSION = /\.[a-z]\w{1,4}$/i;
const FILLER_SEGMENT =
  /^(?:index|default|home|homepage|main|start|startseite|accueil|inicio|welcome|portal|amp|print|(?:en|[a-z]{2}[-_][a-z]{2}))$/i;
const LANGUAGE = /^[a-z]{2}$/i;
const TRACKING = /^(?:utm_.*|.*clid|ref|referrer|source|src|from|lang|locale|hl|mobile|_.*|.*sess.*|sid|redirect.*)$/i;
const SECTION =
  /^(?:news|blogs?|articles|stories|posts|archives?|search|latest|products|shop|press|world|politics|sports?|business|culture|nachrichten|aktuelles|actualites?|noticias|notizie|nieuws|novosti)$/i;
const INDEXES = /^(?:category|categories|sections?|topics?|tags?|rubrik|rubrique|seccion)$/i;
/** Parameters that pick out a page. Sites invent endless others to count their visitors. */
const NAMING =
  /^(?:[fnpqtv]|title|name|page|slug|key|file|doc\w*|art\w*|story\w*|news\w*|item|(?!(?:c|cm|cmp|oc|sm|nc|mb|x)id$)\w*id|id\w*|\w*n[or])$/i;
const LOGIN =
  /(?:^|[./_-])(?:log-?[io]n|sign-?in|sign_in|sso|o?auth\w*|idp|subscribe|paywall|register|captcha|challenge|unblock|blocked|sorry|denied)(?:$|[./_-])/i;
const CONSENT = /consent|cookie|gdpr|privacy-?(?:gate|wall)|age-?(?:gate|check|verif)|(?:^|\.)guce\./i;
const CLOSED = /maintenance|unavailable|unsupported|offline|geo-?block|restricted/i;
const ERROR_SEGMENT =
  /^(?:(?:error|err|page|custom|http|fehler|erreur)?[-_]?404(?:[-_]?(?:error|page))?|(?:404[-_]?)?(?:page|file)?[-_]?not[-_]?found)$/i;

const segmentsIn = memoize((path): readonly string[] => {
  const all = path
    .replace(/\/page\/1\/?$/, '')
    .split('/')
    .map((segment) => decodePercents(segment).replace(/;.*/, '').replace(EXTENSION, ''));
  return all.filter((text, at) => text && !FILLER_SEGMENT.test(text) && !(at === 1 && LANGUAGE.test(text)));
});

const segmentsOf = (url: URL): readonly string[] => segmentsIn(url.pathname);

function parametersOf(url: URL): [name: string, value: string][] {
  return url.search ? [...url.searchParams].filter(([name]) => !TRACKING.test(name)) : [];
}

function queryValuesOf(url: URL): string[] {
  return parametersOf(url).flatMap(([name, value]) =>
    // Number 1 is the home page, or the first page of a list, and what a site falls back on.
    NAMING.test(name) && !FILLER_SEGMENT.test(value) && !/^[01]$/.test(value) ? [value] : [],
  );
}

/** The numbers and codes that can pick out one page. Dates cannot. */
function identifiersOf(url: URL): string[] {
  const text = [...segmentsOf(url), ...queryValuesOf(url)].join('/');
  const undated = text.replace(/(?<![a-z\d])(?:19|20)\d\d(?:[/-]\d\d?(?!\d)){0,2}(?![a-z\d])/gi, '');
  const tokens = undated.match(/(?<=^|\/)\d+(?=$|\/)|[a-z\d]+(?:[-_.])?/gi) ?? [];
  return tokens.flatMap((token) => token.match(/^\d+$|\d{3,}|^(?=.*\d)[a-z\d]{5,}/i) ?? []);
}

const namesIn = memoize((text): readonly string[] => wordsOf(text).filter((word) => !/\d|^[a-z]{1,2}$/.test(word)));

/** The words of the part that names the page: the last part that has several, or else the last. */
export function slugOf(url: URL): readonly string[] {
  const parts = [...segmentsOf(url), ...queryValuesOf(url)].map(namesIn).filter((words) => words.length > 0);
  return parts.findLast((words) => words.length > 1) ?? parts.at(-1) ?? [];
}

export function isHome(url: URL): boolean {
  return segmentsOf(url).length === 0 && parametersOf(url).length === 0;
}

/** Whether it names one article or item, and not a part of the site. */
export function isSpecific(url: URL): boolean {
  return slugOf(url).length >= 3 || identifiersOf(url).length > 0;
}

const registeredDomainOf = memoize((hostname) => getDomain(hostname, { allowPrivateDomains: true }));

/** Who runs it: one name for all the hosts of a domain. */
export function domainOf(url: URL): string {
  return registeredDomainOf(url.hostname) ?? url.host;
}

/** `#!/story/12` and `#/story/12` name a page that only the site's scripts can find. The server never sees them. */
export function routeOf(url: URL): URL | undefined {
  const route = routeIn(url.hash);
  const routed = route ? URL.parse(`${url.origin}/${route}`) : undefined;
  return routed && !isHome(routed) ? routed : undefined;
}

export function namesDocument(url: URL): boolean {
  return /\.(?:pdf|docx?|xlsx?|pptx?|zip)$/i.test(url.pathname);
}

export function isErrorAddress(url: URL): boolean {
  return (
    segmentsOf(url).some((segment) => ERROR_SEGMENT.test(segment)) ||
    /(?:^|[?&])\w*(?:err|code|status)\w*=404\b|^\?404\b/i.test(url.search)
  );
}

/** The kind of access barrier that a redirect to this address leads to. */
export function barrierAt(url: URL): 'login' | 'consent' | 'server-error' | undefined {
  if (slugOf(new URL(url.pathname, url.origin)).length > 3) return undefined;
  const place = url.hostname.split('.').slice(0, -2).join('.').concat('.', url.pathname);
  if (CONSENT.test(place)) return 'consent';
  if (LOGIN.test(place)) return 'login';
  return CLOSED.test(place) ? 'server-error' : undefined;
}

export type RedirectKind = 'same' | 'kept' | 'home' | 'parent' | 'section' | 'elsewhere';

/** How the end of a redirect relates to its start. `kept` means that it still carries the page's name or number. */
export function redirectKindOf(from: URL, to: URL): RedirectKind {
  const [before, after] = [segmentsOf(from), segmentsOf(to)];
  const whole = (url: URL): string => [...segmentsOf(url), ...queryValuesOf(url)].join('/').toLowerCase();
  if (whole(from) === '' || whole(from) === whole(to)) return 'same';
  const [identifiers, slug] = [identifiersOf(from), slugOf(from)];
  const longest = identifiers.reduce((best, next) => (next.length >= best.length ? next : best), '');
  const path = [...after, ...queryValuesOf(to), to.hash].join('/');
  const keepsNumber = identifiersOf(to).includes(longest);
  // `/news/123` to `/news` keeps its only word, but the number was what named the page.
  const keepsName = (slug.length > 1 || !longest) && shareFound(slug, wordsOf(path)) >= 0.6;
  const isParent = after.length < before.length && after.every((segment, at) => segment === before[at]);
  const dropsName =
    isParent && before.slice(after.length).some((part) => /\d{3}/.test(part) || namesIn(part).length > 1);
  if (keepsNumber || (keepsName && !dropsName)) return 'kept';
  if (parametersOf(to).length > 0) return 'elsewhere';
  if (after.length === 0) return 'home';
  if (isParent) return 'parent';
  const isSection = SECTION.test(after.at(-1) ?? '') || after.some((part) => INDEXES.test(part));
  return isSection && !isSpecific(to) ? 'section' : 'elsewhere';
}

/**
 * An address of the same shape that cannot exist. Every identifier changes along with the last part, since many
 * sites find a page by its number and ignore the rest.
 */
export function nonexistentSibling(url: URL, random: Random): URL {
  const pick = (alphabet: string, length: number): string =>
    Array.from({ length }, () => alphabet[Math.floor(random() * alphabet.length)]).join('');
  const invent = (text: string): string =>
    /^\d+$/.test(text) ? `9${pick('0123456789', 8)}` : pick('bcdfghjkmnpqrstvwxz', 12);
  const identifiers = identifiersOf(url);
  const segments = url.pathname.split('/');
  const last = segments.findLastIndex(
    (segment) => segment !== '' && !FILLER_SEGMENT.test(segment.replace(EXTENSION, '')),
  );
  // A script that ignores its query would show the same page for any.
  const hasQuery = queryValuesOf(url).length > 0;
  const sibling = new URL(url.origin);
  sibling.pathname = segments
    .map((segment, at) => {
      const isScript = hasQuery && /\.(?:php|aspx?|jsp|cfm|cgi|do)$/i.test(segment);
      const names = at === last || namesIn(segment).length > 2 || identifiers.some((id) => segment.includes(id));
      const extension = EXTENSION.exec(segment)?.[0] ?? '';
      return names && !isScript ? invent(segment.slice(0, segment.length - extension.length)) + extension : segment;
    })
    .join('/');
  for (const [name, value] of url.searchParams)
    if (!TRACKING.test(name) && value) sibling.searchParams.append(name, invent(value));
  if (last < 0 && !sibling.search) sibling.pathname = `/${invent('')}`;
  return sibling;
}
