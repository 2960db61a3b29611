import { readArchiveLink, usualForm, WAYBACK_MACHINE } from '../../core/archive-links.ts';
import {
  canSplit,
  hasPlaceholderStatus,
  hasWrongDate,
  isMainArchive,
  placeholderTitleOf,
} from '../parse/archive-faults.ts';
import type { ArchiveUse } from '../parse/archive-uses.ts';
import { formatDate, formatUsedIn, parseDate } from '../parse/dates.ts';
import { isUnfitWord, livingStatuses, meansLiving, statusOf, unfitLinks } from '../parse/facts.ts';
import type { ParsedPage } from '../parse/page.ts';
import { filled, isGuarded } from '../parse/templates.ts';
import { ISO } from '../profiles/plain.ts';
import type { CitationStyle } from '../profiles/profile.ts';
import { escapeText, escapeUrl } from './escape.ts';
import type { ArchiveRepair, FixContext, LinkStatus } from './fix-types.ts';
import type { ParamChanges, ParamSetting } from './layout.ts';
import { withStatus } from './status.ts';

/** What a template must say of a repaired archive link: its date, its original, that one's status, and the title. */

/** The snapshot that the citation will give. */
interface Cited {
  url: string;
  time?: number;
  /** It takes another's place. */
  isNew: boolean;
}

/** A date keeps its format. One in a language that the profile lacks gives way to digits. */
function dateSetting(
  { page, citation, conventions }: FixContext,
  use: ArchiveUse,
  names: string[],
  time: number,
): ParamSetting[] {
  const { profile } = page;
  const stated = filled(use.params, names)?.value ?? '';
  const own = formatUsedIn(stated, profile);
  const isForeign = stated !== '' && !stated.includes('{{') && parseDate(stated, profile) === undefined;
  const format = own ?? (isForeign ? ISO : conventions.dateFormat('accessDate', citation));
  return names.length > 0 ? [[names, formatDate(time, format, profile)]] : [];
}

function repairedDate(target: FixContext, use: ArchiveUse, { time, isNew }: Cited): ParamSetting[] {
  const { dateNames = [], link } = use;
  if (time === undefined) return [];
  const isWrong = link.archive === WAYBACK_MACHINE && !link.flaw && hasWrongDate(target.page, use, time);
  return isNew || isWrong ? dateSetting(target, use, dateNames, time) : [];
}

function repairedTitle({ page, citation }: FixContext, title: string | undefined): ParamSetting[] {
  const { name } = placeholderTitleOf(citation) ?? {};
  const text = escapeText(title ?? '');
  return name && text && !isGuarded(page, citation.params, [name]) ? [[[name], text]] : [];
}

/** Empty where the template has no way to say it. */
function wordFor(page: ParsedPage, style: CitationStyle, status: LinkStatus | undefined): string {
  if (!status || style.status.length === 0 || style.statusTags) return '';
  const canShow = {
    live: style.archivesLiving && page.profile.archivesLiving,
    dead: true,
    usurped: style.archivesUsurped,
  };
  return canShow[status] ? style[status] : '';
}

/** Nothing if the original is better not shown: the template can neither hide a squatter nor show a living link. */
function split(
  target: FixContext,
  style: CitationStyle,
  use: ArchiveUse,
  cited: Cited,
  status?: LinkStatus,
): ParamChanges | undefined {
  const { page, citation } = target;
  // The Wayback Machine adds the port to many an address.
  const original = readArchiveLink(cited.url)?.original?.replace(/^(http:\/\/[^/]+):80(?=\/|$)/i, '$1') ?? '';
  if (!canSplit(citation, use) || !/^https?:/i.test(original) || cited.time === undefined) return undefined;
  const word = wordFor(page, style, status);
  if ((use.link.flaw && !cited.isNew) || (!word && (status === 'usurped' || status === 'live'))) return undefined;
  const { set = [], ...rest } = statusAfterSplit(target, style, word, status);
  const addresses: ParamSetting[] = [
    [[use.found.param?.name ?? ''], escapeUrl(original)],
    [style.archiveUrl, escapeUrl(usualForm(cited.url))],
  ];
  return { ...rest, set: [...addresses, ...dateSetting(target, use, style.archiveDate, cited.time), ...set] };
}

/** A word of life that stood beside the archive alone was about the archive. A person's word of failure stands. */
function statusAfterSplit(
  { page, citation }: FixContext,
  style: CitationStyle,
  word: string,
  status?: LinkStatus,
): ParamChanges {
  const stated = statusOf(citation, style)?.value;
  const isOpen = !stated || meansLiving(stated, style.live) || hasPlaceholderStatus(citation);
  const mustHide = status === 'usurped' && !isUnfitWord(stated ?? '', page.profile, style);
  return word && (isOpen || mustHide)
    ? withStatus(citation, style, word)
    : { remove: livingStatuses(page, citation, style) };
}

const unfitOn = new WeakMap<ParsedPage, (url: string) => boolean>();

function isUnfit(page: ParsedPage, { link, source }: ArchiveUse): boolean {
  const test = unfitOn.get(page) ?? unfitLinks(page);
  unfitOn.set(page, test);
  return [link.original, source].some((url) => url && test(url));
}

/** Both a split and a settled status can show a link that was hidden. */
function originalChanges(
  target: FixContext,
  style: CitationStyle,
  use: ArchiveUse,
  cited: Cited,
  seen?: LinkStatus,
): ParamChanges {
  const { page, citation } = target;
  if (isGuarded(page, citation.params, [...style.status, ...style.formerStatus])) return {};
  const status = isUnfit(page, use) ? 'usurped' : seen;
  if (use.place === 'url') return split(target, style, use, cited, status) ?? {};
  const word = seen && hasPlaceholderStatus(citation) && wordFor(page, style, status);
  return word ? withStatus(citation, style, word) : {};
}

/** All but the archive's address, unless that moves to another parameter. */
export function paramRepairs(
  target: FixContext,
  use: ArchiveUse,
  { replacement, title, status }: ArchiveRepair,
): ParamChanges {
  const style = target.citation.template?.style;
  const cited: Cited = { url: use.found.url, time: use.link.time, ...replacement, isNew: replacement !== undefined };
  const date = repairedDate(target, use, cited);
  if (!style || !isMainArchive(target.citation, use)) return { set: date };
  const { set = [], ...rest } = originalChanges(target, style, use, cited, status);
  return { ...rest, set: [...repairedTitle(target, title), ...date, ...set] };
}
