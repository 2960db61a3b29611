import { formatDate, parseDate } from '../parse/dates.ts';
import { accessDateOf, dateOf, fieldOf, readable } from '../parse/facts.ts';
import type { ParsedCitation, ParsedPage } from '../parse/page.ts';
import { isGuarded } from '../parse/templates.ts';
import type { CitationStyle, Profile } from '../profiles/profile.ts';
import { type PageConventions, wordsOf } from './conventions.ts';
import { escapeText, isAddress } from './escape.ts';
import type { ParamSetting } from './layout.ts';

/** A longer value is a quotation, which may name anything. */
const LONGEST_FIELD = 100;

export interface CitationMetadata {
  title?: string;
  authors?: string[];
  /** ISO: a day, a month or a year. */
  date?: string;
  site?: string;
  publisher?: string;
}

/** A publication date as precise as it was given, unless it is impossible. */
export function publicationDate(iso: string | undefined, format: string, profile: Profile, latest: number): string {
  const time = iso && /^\d{4}(-|$)/.test(iso) ? parseDate(iso, profile) : undefined;
  if (!iso || time === undefined || time > latest) return '';
  // Many templates refuse 2020-05, which could be a range of years.
  const monthFormat = profile.dateFormats.find((each) => /^D.*MMMM/.test(each))?.replace(/^D.*?(?=MMMM)/, '') ?? 'YYYY';
  return formatDate(time, iso.length >= 10 ? format : iso.length === 7 ? monthFormat : 'YYYY', profile);
}

function comparable(text: string): string {
  return readable(text)
    .toLowerCase()
    .replace(/^(the |www\.)|\.\w{2,3}$|[^\p{L}\p{N}]/gu, '');
}

/** The parameters for some metadata, given what the citation says already. No name is said twice. */
export function metadataSettings(
  style: CitationStyle,
  metadata: CitationMetadata,
  date: string,
  said: string[] = [],
): ParamSetting[] {
  const taken = new Set(['', ...said.map(comparable)]);
  const isNew = (text = ''): boolean => taken.size < taken.add(comparable(text)).size;
  const [sourceNames, source] = metadata.site ? [style.site, metadata.site] : [style.publisher, metadata.publisher];
  const title = metadata.title ?? '';
  isNew(title);
  const newSource = isNew(source) && !isAddress(source ?? '') ? source : '';
  const authors = (metadata.authors ?? []).filter(isNew).map(escapeText);
  const [author = ''] = style.author;
  const authorSettings: ParamSetting[] =
    style.maxAuthors > 1 && authors.length > 1
      ? authors.map((name, index) => [index === 0 ? [`${author}1`, author] : [`${author}${index + 1}`], name])
      : [[style.author.filter((name) => name.replace(/1$/, '') === author), authors.join(', ')]];
  const settings: ParamSetting[] = [
    [style.title.slice(0, 1), escapeText(title)],
    ...(author && authorSettings.length <= style.maxAuthors ? authorSettings : []),
    [style.date.slice(0, 1), date],
    [
      sourceNames === style.site
        ? sourceNames.filter((name) => !/^script-|^encyc|^journal/.test(name))
        : sourceNames.slice(0, 1),
      escapeText(newSource ?? ''),
    ],
  ];
  return settings.filter(([names, value]) => names.length > 0 && value !== '');
}

/** What a footnote says by hand around its template. */
function wordsAround(page: ParsedPage, { footnote, start, end, limit }: ParsedCitation): string {
  const before = page.text.slice(Math.max(footnote?.body.start ?? start, start - 200), start);
  const after = page.text.slice(end, Math.min(limit, end + 2000));
  return `${before.replace(/^.*\}\}/s, '')} ${after.replace(/\{\{[^{}]*\}\}/g, '')}`;
}

/** A parameter that the profile does not know may be another name for the very field that seems to be missing. */
function unknownValues({ params }: ParsedCitation, style: CitationStyle): string {
  const known = Object.values(style).flat();
  const unknown = params.filter(({ name, value }) => !known.includes(name) && !value.includes('//'));
  return unknown.map(({ value }) => (value.length <= LONGEST_FIELD ? value : '')).join(' ');
}

/** In lower case and without accents, with a space on both sides of each word. */
function spaced(text: string): string {
  return ` ${wordsOf(text.normalize('NFKD').replace(/\p{M}/gu, '')).join(' ')} `;
}

/** Whether the citation credits someone in any role, such as interviewer or translator. Roles are many, so all parameters are read. */
function credits({ params }: ParsedCitation, style: CitationStyle, name: string): boolean {
  const others = params.filter((param) => !style.title.includes(param.name) && !param.value.includes('//'));
  const said = spaced(others.map(({ value }) => value).join(' '));
  const words = spaced(name.replace(/,.*/, '')).trim().split(' ');
  const surname = words.at(-1) ?? '';
  // Some scripts put no space between one name and the next.
  return surname !== '' && said.includes(words.length > 1 || name.includes(',') ? ` ${surname} ` : surname);
}

/** Only what the person left out. `latest` is the last day on which the source can have appeared. */
export function missingMetadata(
  page: ParsedPage,
  citation: ParsedCitation,
  metadata: CitationMetadata,
  conventions: PageConventions,
  latest: number,
): ParamSetting[] {
  const style = citation.template?.style;
  if (!style) return [];
  const fields = ['title', 'author', 'date', 'site', 'publisher'] as const;
  const has = (field: (typeof fields)[number]): boolean =>
    fieldOf(citation, field) !== undefined || isGuarded(page, citation.params, style[field]);
  const people = citation.params
    .filter(
      ({ name, value }) => value !== '' && [name, name.replace(/\d+/, '1')].some((each) => style.author.includes(each)),
    )
    .map(({ value }) => value);
  const around = wordsAround(page, citation);
  const isIn = (said: string, text = ''): boolean => text !== '' && comparable(said).includes(comparable(text));
  const elsewhere = `${around} ${unknownValues(citation, style)}`;
  const isSaid = (text: string | undefined): boolean => isIn(elsewhere, text);
  const { title, authors = [], site, publisher } = metadata;

  // A short footnote finds its citation by surname and year, so neither may change.
  const isAnchor = [...people, ...authors].flatMap(wordsOf).some((word) => conventions.anchorWords().has(word));
  const hasAuthor =
    has('author') ||
    people.length > 0 ||
    authors.some((name) => isIn(around, wordsOf(name).at(-1)) || credits(citation, style, name));
  // One body often goes by two names, so a site never joins a publisher, nor the reverse.
  const source = comparable(site ?? publisher ?? '');
  const hasSource =
    has('site') ||
    has('publisher') ||
    isSaid(site ?? publisher) ||
    people.some((name) => source.startsWith(comparable(name)));
  const wanted: CitationMetadata = {
    title: has('title') || isSaid(title) ? undefined : title,
    authors: hasAuthor || isAnchor ? [] : authors,
    ...(!hasSource && { site, publisher }),
  };
  const seen = [latest, accessDateOf(page, citation), dateOf(page, citation, 'archiveDate')].filter(
    (time) => time !== undefined,
  );
  const takesDate = !has('date') && !isAnchor && !isSaid(metadata.date?.slice(0, 4));
  const date = takesDate
    ? publicationDate(metadata.date, conventions.dateFormat('date', citation), page.profile, Math.min(...seen))
    : '';
  return metadataSettings(
    { ...style, site: conventions.siteNames(citation) },
    wanted,
    date,
    fields.map((field) => fieldOf(citation, field) ?? ''),
  );
}
