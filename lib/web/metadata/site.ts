import { parse } from 'tldts';
import { identityOf } from '../../core/url.ts';
import { isAddress } from '../../wikitext/edit/escape.ts';
import { lengthOf, markTest, metaValues } from '../html/document.ts';
import { memoize } from '../memoize.ts';
import { carriesManyPublications } from './shared-hosts.ts';
import { type FieldValue, type Sources, textIn } from './sources.ts';
import { isRealValue, keyOf, tidy } from './words.ts';

export interface SiteNames {
  name?: FieldValue<string>;
  /** Whether a text is one of the names that the site goes by. */
  isNamed(text: string): boolean;
  /** Whether the site's own tags give it that name, as a domain alone does not. */
  declares(text: string): boolean;
}

const MAX_NAME = 80;
const MASTHEAD_MARK = /(?:^| )site-?(?:title|name)(?: |$)/;

/** What stands between a headline and a site's or section's name. It captures, so that parts can be rejoined. */
export const SEPARATOR: RegExp = /( (?:[-–—·•»«›‹>/~:*⋆♥]|::|--|>>|\/\/) | ?[|｜│]+ ?)/;

export function segmentsOf(title: string): string[] {
  return title.split(SEPARATOR).filter((segment, at) => at % 2 === 0 && segment);
}

const keysOfHost = memoize((host): readonly string[] => {
  const { domain, domainWithoutSuffix, subdomain } = parse(host, { allowPrivateDomains: true });
  return domain ? [host, domain, domainWithoutSuffix ?? '', subdomain ?? ''].map(siteKey) : [];
});

export function siteNamesOf(sources: Sources): SiteNames {
  const host = identityOf(sources.address).host ?? '';
  const hostKeys = keysOfHost(host);
  const isHost = (text: string): boolean => siteKey(text) !== '' && hostKeys.includes(siteKey(text));
  const usable = (values: string[]): string[] =>
    values
      .slice(0, 5)
      .map(tidy)
      .map((value) => segmentsOf(value).find(isHost) ?? segmentsOf(value)[0] ?? '')
      .filter((name) => isRealValue(name) && name.length <= MAX_NAME && !isAddress(name));
  const journals = usable(metaValues(sources, 'citation_journal_title prism.publicationname'));
  const tagged = metaValues(sources, 'og:site_name application-name apple-mobile-web-app-title');
  const named = usable(tagged);
  const linked = usable([...sources.linked.sites, ...sources.linked.publishers]);
  const declared = [...journals, ...named, ...linked];
  const segments = segmentsOf(sources.title);
  const isMastheadMark = markTest(MASTHEAD_MARK);
  const mastheads = sources.parts
    .filter((part) => lengthOf(part) <= MAX_NAME && (part.attributes.rel === 'home' || isMastheadMark(part.marks)))
    .slice(0, 3)
    .map((part) => textIn(sources, part));
  const confirmed = declared.find((name) => segments.includes(name));
  const value =
    journals[0] ??
    confirmed ??
    declared[0] ??
    usable(segments.filter((segment) => isHost(segment) || mastheads.includes(segment)))[0];
  const slogans = [...tagged, ...sources.linked.sites].slice(0, 5).map(tidy);
  const keys = new Set([...hostKeys, ...[...declared, ...slogans, ...mastheads].map(siteKey)].filter(Boolean));
  const isNamed = (text: string): boolean => keys.has(siteKey(text));
  const declares = (text: string): boolean => declared.some((name) => siteKey(name) === siteKey(text));
  if (!value) return { isNamed, declares };
  const signals = [journals, named, linked, segments.length > 1 ? segments : []].filter((names) =>
    names.some((name) => keyOf(name) === keyOf(value)),
  );
  const agreed = signals.length + Number(isHost(value)) >= 2;
  return { isNamed, declares, name: { value, certain: agreed && !carriesManyPublications(host) } };
}

const siteKey = memoize((name): string => {
  const bare = name.toLowerCase().replace(/^(?:the |www\.)|\.[a-z]{2,4}(?:\.[a-z]{2})?$| (?:online|blog)$/g, '');
  return keyOf(bare.replace(/ä/g, 'ae').replace(/ö/g, 'oe').replace(/ü/g, 'ue').replace(/ß/g, 'ss'));
});
