import {
  type ArchiveLink,
  readArchiveLink,
  timeOfWebCiteId,
  usualForm,
  WAYBACK_MACHINE,
} from '../../core/archive-links.ts';
import { fromTimestamp, isArchiveUrl, isSnapshotUrl } from '../../core/archive-urls.ts';
import { dateNamesOf, noteParam, sourceOf } from './archive-context.ts';
import { ARCHIVE_PARAM, looseUrl } from './binding.ts';
import { parseDate } from './dates.ts';
import { type Node, textOf } from './markup.ts';
import type { ParsedCitation, ParsedPage } from './page.ts';
import { filled, normalName, type Param, paramsOf } from './templates.ts';
import type { FoundUrl } from './urls.ts';

/** Finds the archive links of a citation. */

export interface ArchiveUse {
  /** The address by which it is known. For `stamp`, that is the original's. */
  found: FoundUrl;
  link: ArchiveLink;
  /**
   * `param`: a template's parameter for an archive. `url`: its parameter for the source itself. `plain`: a link in the
   * text. `stamp`: a template builds the archive's address from a timestamp or an id.
   */
  place: 'param' | 'url' | 'plain' | 'stamp';
  /** The template that holds it, and that one's parameters. */
  holder?: Node;
  params: Param[];
  /** For `stamp`. */
  stamp?: Param;
  /** Those of the parameter for its date, or none. Nothing if there is one that we cannot tell. */
  dateNames?: string[];
  /** The link that the citation gives it as the copy of. */
  source?: string;
}

/** The parameters by which German Wikipedia's template names a snapshot of a deprecated archive. */
const OTHER_STAMPS = new Map([
  ['archive-is', 'archive.today'],
  ['archive-today', 'archive.today'],
  ['webciteID', 'WebCite'],
]);

/** Whether a template is the wiki's own for archives, and builds their addresses from a timestamp. */
function takesStamp(page: ParsedPage, holder: Node): boolean {
  const [own = ''] = page.profile.archiveLink.templates;
  return noteParam(page, '$timestamp') !== undefined && page.roles.get(holder)?.name === normalName(own);
}

function stampLink({ name, value }: Param, original: string): ArchiveLink | undefined {
  const archive = OTHER_STAMPS.get(name);
  const time = archive === 'WebCite' ? timeOfWebCiteId(value) : fromTimestamp(value.replace(/[.*-]/g, ''));
  if (archive) return { archive, time, original, flaw: 'deprecated' };
  if (!/^[\d*]+$/.test(value)) return undefined;
  return { archive: WAYBACK_MACHINE, time, original, flaw: time && /^\d{14}$/.test(value) ? undefined : 'undated' };
}

function stampUse(page: ParsedPage, found: FoundUrl, holder: Node): ArchiveUse | undefined {
  const params = paramsOf(page, holder);
  const own = noteParam(page, '$timestamp');
  const [stamp, another] = params.filter(({ name, value }) => value !== '' && (name === own || OTHER_STAMPS.has(name)));
  if (!stamp || another || found.param?.name !== noteParam(page, '$url') || isArchiveUrl(found.url)) return undefined;
  const link = stampLink(stamp, found.url);
  return link && { found, link, place: 'stamp', holder, params, stamp, dateNames: [] };
}

function useOf(page: ParsedPage, citation: ParsedCitation, found: FoundUrl): ArchiveUse | undefined {
  const { param, parent } = found;
  const role = page.roles.get(parent);
  // A wrapper such as {{usurped}} holds a snapshot that was chosen to be from before the takeover.
  if (role?.unfit) return undefined;
  // A dead-link tag would go on to call the new link dead.
  if (role?.meaning === 'dead') return undefined;
  const holder = param && parent;
  if (holder && takesStamp(page, holder)) return stampUse(page, found, holder);
  const link = readArchiveLink(found.url);
  if (!link) return undefined;
  const params = holder ? paramsOf(page, holder) : [];
  const isForArchive =
    param &&
    (role?.meaning === 'archive' || role?.style?.archiveUrl.includes(param.name) || ARCHIVE_PARAM.test(param.name));
  if (holder && isForArchive) {
    const dateNames = dateNamesOf(page, holder, param);
    return { found, link, place: 'param', holder, params, dateNames, source: sourceOf(page, citation, found) };
  }
  // Elsewhere, the calendar or the newest snapshot may be the very thing that is cited.
  if (link.flaw === 'undated') return undefined;
  if (holder) return { found, link, place: 'url', holder, params, dateNames: [] };
  return { found, link, place: 'plain', params, dateNames: [], source: sourceOf(page, citation, found) };
}

export function archiveUsesOf(page: ParsedPage, citation: ParsedCitation): ArchiveUse[] {
  return citation.footnote?.broken ? [] : citation.urls.flatMap((found) => useOf(page, citation, found) ?? []);
}

export function statedDateOf(page: ParsedPage, { params, dateNames = [] }: ArchiveUse): number | undefined {
  return parseDate(filled(params, dateNames)?.value ?? '', page.profile);
}

function isSameSnapshot(one: ArchiveUse, other: ArchiveUse): boolean {
  const key = ({ link }: ArchiveUse): string =>
    [link.archive, link.flaw, link.time, looseUrl(link.original ?? '')].join(' ');
  if (one.link.time !== undefined) return key(one) === key(other);
  return !one.stamp && usualForm(one.found.url) === usualForm(other.found.url);
}

const starts = new WeakMap<ParsedPage, Map<number, ParsedCitation>>();

function startingAt(page: ParsedPage, at: number): ParsedCitation | undefined {
  const byStart = starts.get(page) ?? new Map(page.citations.map((citation) => [citation.start, citation]));
  starts.set(page, byStart);
  return byStart.get(at);
}

/** Whether a citation is an archive template that gives nothing but this snapshot. */
function repeats(page: ParsedPage, note: ParsedCitation, use: ArchiveUse): boolean {
  const { template, params, urls, ignored, unfit, tags } = note;
  if (template?.meaning !== 'archive' || ignored || unfit || tags.length > 0 || urls.length > 1) return false;
  const isPlain = params.every(({ name, value }) => !value || name === 'url' || name === 'date');
  const other = useOf(page, note, urls[0]);
  return isPlain && !textOf(page, note).includes('<!--') && other !== undefined && isSameSnapshot(use, other);
}

/** Archive templates straight after the citation that give nothing but the same snapshot again. */
export function doublesOf(page: ParsedPage, citation: ParsedCitation, use: ArchiveUse): Node[] {
  const role = page.roles.get(use.holder);
  // A template may not show a parameter that we do not know it to have.
  const isShown = role?.meaning === 'archive' || role?.style?.archiveUrl.includes(use.found.param?.name ?? '');
  if (use.place === 'param' && !isShown) return [];
  const doubles: Node[] = [];
  const { found, holder } = use;
  let end = Math.max(citation.end, ...citation.tags.map((tag) => tag.end), (holder ?? found.brackets ?? found).end);
  for (let next = startingAt(page, citation.limit); next?.template; next = startingAt(page, next.limit)) {
    const follows = next.start >= end && /^[ .,;]*$/.test(textOf(page, { start: end, end: next.start }));
    if (!follows || !repeats(page, next, use)) break;
    doubles.push(next.template.node);
    end = next.end;
  }
  return doubles;
}

/** The one archive template that stands straight after a plain link, if it gives only that link's snapshot and its date. */
export function archiveNoteOf(
  page: ParsedPage,
  { template, urls, end }: ParsedCitation,
): (FoundUrl & { parent: Node }) | undefined {
  const [own, note, another] = urls;
  const parent = note?.param && note.parent;
  if (template || !parent || another || page.roles.get(parent)?.meaning !== 'archive' || !isSnapshotUrl(note.url))
    return undefined;
  if (looseUrl(readArchiveLink(note.url)?.original ?? '') !== looseUrl(own.url)) return undefined;
  const isPlain = paramsOf(page, parent).every(
    (param) => param === note.param || param.name === 'date' || !param.value,
  );
  const follows = /^ ?$/.test(textOf(page, { start: end, end: parent.start }));
  return isPlain && follows && !textOf(page, parent).includes('<!--') ? { ...note, parent } : undefined;
}
