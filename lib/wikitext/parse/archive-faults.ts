import { type ArchiveLink, WAYBACK_MACHINE } from '../../core/archive-links.ts';
import { isArchiveUrl } from '../../core/archive-urls.ts';
import { DAY } from '../../core/time.ts';
import type { CitationStyle } from '../profiles/profile.ts';
import { mainParamOf } from './archive-context.ts';
import { type ArchiveUse, doublesOf } from './archive-uses.ts';
import { looseUrl } from './binding.ts';
import { parseDay } from './dates.ts';
import { meansLiving, statusOf } from './facts.ts';
import type { ParsedCitation, ParsedPage } from './page.ts';
import { filled, type Param } from './templates.ts';

/** What is wrong with the way in which a citation gives an archive link, as far as the text shows. */

export type ArchiveFault =
  NonNullable<ArchiveLink['flaw']> | 'in-url' | 'date' | 'double' | 'tagged' | 'title' | 'status';

/** What bots write where they do not know. */
const PLACEHOLDER_TITLE =
  /^(?:archived? copy|archivierte kopie|copie archivée|copia archivada|copia archiviata|cópia arquivada|gearchiveerde kopie|arkiverade kopian|zarchiwizowana kopia|архивированная копия|архівована копія|アーカイブされたコピー|存档副本|نسخة مؤرشفة)$/i;
const PLACEHOLDER_STATUS = /^bot: ?unknown$/i;

/** Whether an archive with no status takes the original's place. French templates only show it after the original. */
function showsArchiveFirst({ archivesLiving, status, statusTags }: CitationStyle): boolean {
  return !archivesLiving || (status.length > 0 && !statusTags);
}

/** Whether it is the archive of a citation template's own link, and not of a transcript or a review beside that. */
export function isMainArchive(citation: ParsedCitation, { found, holder }: ArchiveUse): boolean {
  const { template, params } = citation;
  if (!template?.style || holder !== template.node) return false;
  return found.param === (filled(params, template.style.archiveUrl) ?? mainParamOf(citation));
}

/** A date that cannot be read may be right. */
export function hasWrongDate(page: ParsedPage, { params, dateNames = [] }: ArchiveUse, time: number): boolean {
  const stated = filled(params, dateNames)?.value;
  if (!stated) return dateNames.length > 0;
  const day = parseDay(stated, page.profile);
  return day !== undefined && day !== time - (time % DAY);
}

/** Whether the citation could give the original and the archive each in its own parameter. */
export function canSplit(citation: ParsedCitation, use: ArchiveUse): boolean {
  const style = citation.template?.style;
  if (use.place !== 'url' || !use.link.original || !style?.archiveUrl.length) return false;
  return isMainArchive(citation, use) && showsArchiveFirst(style);
}

/** Not where the archive is of a chapter, whose title is not the book's. */
export function placeholderTitleOf({ template, params }: ParsedCitation): Param | undefined {
  const { title: names = [], partUrl = [] } = template?.style ?? {};
  const title = filled(params, names.slice(0, 1));
  return title && PLACEHOLDER_TITLE.test(title.value) && !filled(params, partUrl) ? title : undefined;
}

export function hasPlaceholderStatus(citation: ParsedCitation): boolean {
  const style = citation.template?.style;
  return PLACEHOLDER_STATUS.test((style && statusOf(citation, style)?.value) ?? '');
}

function showsAsLiving(citation: ParsedCitation, use: ArchiveUse): boolean {
  const style = citation.template?.style;
  if (!style || use.place === 'url') return false;
  const status = statusOf(citation, style)?.value;
  return status ? meansLiving(status, style.live) : isMainArchive(citation, use) && !showsArchiveFirst(style);
}

/** A tag beside an archive says nothing more, unless it may be about another link or the link is shown as living. */
export function hasIdleTag(citation: ParsedCitation, use: ArchiveUse): boolean {
  const { found, link, source = link.original ?? '' } = use;
  const isAboutIt = ({ url }: { url: string }): boolean =>
    url === found.url || (!isArchiveUrl(url) && looseUrl(url) === looseUrl(source));
  return citation.tags.length > 0 && citation.urls.every(isAboutIt) && !showsAsLiving(citation, use);
}

export function faultsOf(page: ParsedPage, citation: ParsedCitation, use: ArchiveUse): ArchiveFault[] {
  const { link } = use;
  const isMain = isMainArchive(citation, use);
  const faults: (ArchiveFault | false | undefined)[] = [
    link.flaw,
    canSplit(citation, use) && 'in-url',
    link.archive === WAYBACK_MACHINE && link.time !== undefined && hasWrongDate(page, use, link.time) && 'date',
    doublesOf(page, citation, use).length > 0 && 'double',
    hasIdleTag(citation, use) && 'tagged',
    isMain && placeholderTitleOf(citation) && 'title',
    isMain && hasPlaceholderStatus(citation) && 'status',
  ];
  return faults.filter((fault) => typeof fault === 'string');
}
