import { parseArchiveUrl } from '../../core/archive-urls.ts';
import type { CitationStyle, Profile } from '../profiles/profile.ts';
import { noteParam } from './archive-context.ts';
import { looseUrl } from './binding.ts';
import { parseDate, parseDay } from './dates.ts';
import { textOf } from './markup.ts';
import { accountName } from './notices.ts';
import { type ParsedCitation, type ParsedPage, shownBy } from './page.ts';
import { filled, isGuarded, isOneOf, normalName, type Param, paramsOf } from './templates.ts';

/** What a citation says of its source. */

type Field =
  'accessDate' | 'date' | 'title' | 'author' | 'site' | 'publisher' | 'status' | 'archiveUrl' | 'archiveDate';

/** Read where a wiki tells of no parameter for the field, since templates take more than they declare. */
const USUAL_NAMES: Partial<Record<Field, string[]>> = {
  title: ['title'],
  date: ['date', 'year'],
  site: ['website', 'work'],
};

export function fieldOf({ template, params }: ParsedCitation, field: Field): string | undefined {
  const names = template?.style?.[field];
  return names && filled(params, names.length > 0 ? names : (USUAL_NAMES[field] ?? []))?.value;
}

/** The status parameter that counts. A word of failure in a retired one outweighs the "live" that tools fill in. */
export function statusOf({ params }: ParsedCitation, { status, formerStatus, live }: CitationStyle): Param | undefined {
  const given = [filled(params, status), filled(params, formerStatus)].filter((param) => param !== undefined);
  return given.find(({ value }) => !meansLiving(value, live)) ?? given[0];
}

export function dateOf(
  page: ParsedPage,
  citation: ParsedCitation,
  field: 'accessDate' | 'date' | 'archiveDate',
): number | undefined {
  const written = fieldOf(citation, field);
  return written ? parseDate(written, page.profile) : undefined;
}

/** From its parameter, or from words such as "Retrieved on" after the link. */
export function accessDateOf(page: ParsedPage, citation: ParsedCitation): number | undefined {
  const time = statedAccessDate(page, citation);
  // A year so long ago is of the Persian or the Islamic calendar.
  return time !== undefined && time >= 0 ? time : undefined;
}

function statedAccessDate(page: ParsedPage, citation: ParsedCitation): number | undefined {
  const { profile } = page;
  const stated = fieldOf(citation, 'accessDate') ?? filled(citation.params, ['access-date', 'accessdate'])?.value;
  if (stated) return dateAfter(stated, profile);
  // Nested footnotes would each read the same long text.
  if (citation.limit === citation.end) return undefined;
  const after = page.text.slice(citation.end, Math.min(citation.limit, citation.end + 2000)).toLowerCase();
  for (const word of profile.accessWords) {
    const at = after.indexOf(word.toLowerCase());
    if (at >= 0) return dateAfter(after.slice(at + word.length), profile) ?? dateBefore(after.slice(0, at), profile);
  }
  return undefined;
}

/** Up to two short words, such as "on", may come first. */
function dateAfter(text: string, profile: Profile): number | undefined {
  let rest = text.replace(/^[\s:：]+/, '');
  for (let skipped = 0; skipped <= 2; skipped++) {
    const date = parseDate(rest, profile);
    if (date !== undefined) return date;
    rest = rest.replace(/^(?:[\p{L}\p{M}]{1,5}\s+|[于於])/u, '');
  }
  return undefined;
}

/** Japanese and others put the word last. */
function dateBefore(text: string, profile: Profile): number | undefined {
  return parseDay(/\d{4}(?:\D{1,2}\d\d?){2}[日일]?(?=[\sに에]*$)/.exec(text.slice(-30))?.[0] ?? '', profile);
}

/** Whether a status word says that the link works. */
export function meansLiving(status: string, live: string): boolean {
  return status === live || /^(live|no|n|false|nein|non|nee|não|nao|нет|ні|لا|0)$/i.test(status);
}

/** The status parameters that say that the link works. Editors' tools put one in every new citation, so it is no claim. */
export function livingStatuses(page: ParsedPage, { params }: ParsedCitation, style: CitationStyle): Param[] {
  const names = [...style.status, ...style.formerStatus];
  if (isGuarded(page, params, names)) return [];
  return params.filter(({ name, value }) => names.includes(name) && value !== '' && meansLiving(value, style.live));
}

function isSignedBy(params: Param[], bot: string): boolean {
  const name = normalName(accountName(bot));
  return params.some(
    (param) => /bot$/i.test(param.name) && normalName(param.value).replace(/^[\d: -]{10,} /, '') === name,
  );
}

export function deadTagOf(page: ParsedPage, citation: ParsedCitation, bot: string): 'ours' | 'theirs' | undefined {
  const { tags, template, params, archived } = citation;
  const status = template?.style?.statusTags && !archived ? fieldOf(citation, 'status') : undefined;
  const isOwnTag = template?.meaning === 'dead' || (status && !meansLiving(status, template?.style?.live ?? ''));
  if (!archived && filled(params, template?.style?.deadSince ?? [])) return 'theirs';
  if (tags.length === 0 && !isOwnTag) return undefined;
  // Some tags have no place for a signature.
  if (citation.ours?.action === 'tagged' && tags.length + Number(Boolean(isOwnTag)) === 1) return 'ours';
  return tags.every((tag) => isSignedBy(paramsOf(page, tag), bot)) && (!isOwnTag || isSignedBy(params, bot))
    ? 'ours'
    : 'theirs';
}

/** A field as a reader sees it, near enough to compare and to learn from. */
export function readable(wikitext: string): string {
  if (!/['[{]/.test(wikitext)) return wikitext;
  return wikitext
    .replace(/\[\[(?:[^[\]|]*\|)?([^[\]|]*)\]\]/g, '$1')
    .replace(/''+/g, '')
    .replaceAll('{{!}}', '|')
    .trim();
}

/** Of a template's titles, the one that the linked page would bear: a chapter's own, in its own script, untranslated. */
function ownTitleOf(page: ParsedPage, { template, params }: ParsedCitation): string | undefined {
  if (template?.meaning === 'archive') return filled(params, [noteParam(page, '$title') ?? ''])?.value;
  if (!template?.style) return undefined;
  const { title, partUrl } = template.style;
  const [own = 'title', ...others] = title;
  const part = filled(params, partUrl)?.name.replace(/-?url-?/, '');
  for (const name of [...(part ? [`script-${part}`, part] : []), 'script-title', own, ...others]) {
    const value = filled(params, [name])?.value;
    if (value) return name.startsWith('script-') ? value.replace(/^[a-z]{2,3}: ?/, '') : value;
  }
  return undefined;
}

export function titleOf(page: ParsedPage, citation: ParsedCitation): string | undefined {
  const [{ brackets, end }] = citation.urls;
  if (citation.template || !brackets) return shownBy(citation)?.label ?? ownTitleOf(page, citation);
  return textOf(page, { start: end, end: Math.min(brackets.end - 1, end + 1000) }).trim();
}

/** Also in templates whose parameters the profile does not know. */
const USUAL_STATUS = /^(url[-_ ]?status|dead-?url)$/i;

/** The English status means nothing without an archive. Another wiki's may put a notice beside the link by itself. */
export function showsOwnNotice(citation: ParsedCitation): boolean {
  const style = citation.template?.style;
  const stated = style && statusOf(citation, style);
  return stated !== undefined && !USUAL_STATUS.test(stated.name) && !meansLiving(stated.value, style?.live ?? '');
}

/** Whether a status word says that the address no longer shows the work. */
export function isUnfitWord(word: string, { unfitWords }: Profile, style?: CitationStyle): boolean {
  return isOneOf(normalName(word), unfitWords) || (word === style?.usurped && word !== style.dead);
}

/** Such a word, if a person has given it to a citation for its status. */
export function unfitStatusOf({ profile }: ParsedPage, { template, params, ours }: ParsedCitation): string | undefined {
  const style = template?.style;
  if (ours?.action === 'rescued' && (ours.ownsStatus || ours.change.statusOnly) && style?.archiveUrl.length)
    return undefined;
  return params.find(
    ({ name, value }) =>
      value !== '' &&
      (USUAL_STATUS.test(name) || style?.status.includes(name) || style?.formerStatus.includes(name)) &&
      isUnfitWord(value, profile, style),
  )?.value;
}

function isMarked(page: ParsedPage, citation: ParsedCitation): boolean {
  const isWrapped = citation.urls.some(({ parent }) => page.roles.get(parent)?.unfit);
  return citation.unfit || isWrapped || unfitStatusOf(page, citation) !== undefined;
}

/** Tells whether a person has said, at any use of a link, that its address no longer shows the work. */
export function unfitLinks(page: ParsedPage): (url: string) => boolean {
  const marked = page.citations.filter((citation) => isMarked(page, citation)).flatMap(({ urls }) => urls);
  const unfit = new Set(marked.map(({ url }) => looseUrl(parseArchiveUrl(url)?.original ?? url)));
  return (url) => unfit.size > 0 && unfit.has(looseUrl(url));
}
