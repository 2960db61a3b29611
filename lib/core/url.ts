import { unescape as decodePercents } from 'node:querystring';

/** The one identity of a link. Whatever pages and wikis share is keyed by its `resource`. */
export interface UrlIdentity {
  asWritten: string;
  /** What a server is asked for: absolute, in its normal spelling, with no fragment. */
  resource: string;
  /** With its `#`, or empty. It goes back on only when wikitext is written. */
  fragment: string;
  host?: string;
}

export function identityOf(asWritten: string): UrlIdentity {
  const fragment = fragmentOf(asWritten);
  const plain = asWritten.slice(0, asWritten.length - fragment.length);
  const url = parseLink(plain) ?? URL.parse(plain);
  return { asWritten, resource: url?.href ?? plain, fragment, host: url?.host ? hostOf(url) : undefined };
}

export function fragmentOf(url: string): string {
  const at = url.indexOf('#');
  return at < 0 ? '' : url.slice(at);
}

/** The page that a fragment names, on a site that routes by script. */
export function routeIn(fragment: string): string | undefined {
  return /^#(?:!\/?|\/|(?=[a-z]+\/\w))(.+)/i.exec(fragment)?.[1];
}

/** What a host's flags and limits are kept under. Each port is a site of its own. */
export function hostOf(url: URL): string {
  return url.host.replace(/^www\.|\.(?=$|:)/g, '');
}

/** A wiki shows `//host/path` with its own scheme, which is HTTPS nearly everywhere. */
export function absolute(url: string): string {
  return url.startsWith('//') ? `https:${url}` : url;
}

/** A cited address as a URL, or nothing if it is no web address. */
export function parseLink(written: string): URL | undefined {
  const text = written.trim();
  const plain = /^https?%3a/i.test(text) ? decodePercents(text) : absolute(text);
  // `new URL` would silently fix "https:/example.org".
  return (/^https?:\/\/[^/]/i.test(plain) && URL.parse(plain)) || undefined;
}
