import { parseArchiveUrl, toTimestamp } from '../../core/archive-urls.ts';
import { archivedLabelOf, looseUrl } from '../parse/binding.ts';
import { formatDate } from '../parse/dates.ts';
import { livingStatuses, showsOwnNotice } from '../parse/facts.ts';
import { textOf } from '../parse/markup.ts';
import { accountName } from '../parse/notices.ts';
import { labelOf } from '../parse/target.ts';
import { filled, isOneOf, rawValue } from '../parse/templates.ts';
import type { LinkNote } from '../profiles/profile.ts';
import { escapeText, escapeUrl } from './escape.ts';
import type { Archive, FixResult, FixTarget } from './fix-types.ts';
import { changeParams, formatTemplate, trimmedEnd, USUAL_LAYOUT } from './layout.ts';
import { replace, type Splice, splicedText } from './splices.ts';

/** Archive links and dead-link tags that stand by a link, or in its place. */

/** These say something of the tag, and nothing of the source. */
const TAG_PARAMS = ['date', 'data', 'fecha', 'bot', 'archivebot', 'fix-attempted'];

/** The link as its author wrote it, with its scheme. */
export function addressOf({ page, found }: Pick<FixTarget, 'page' | 'found'>): string {
  return (found.shown?.prefix ?? '') + textOf(page, found).replace(/^\/\//, 'https://');
}

/** Keeps the link's fragment, so that the archive opens at the same passage. */
export function archiveAddress({ found }: FixTarget, { url }: Archive): string {
  const keepsFragment = !url.includes('#') && /\/\d{14}\//.test(url);
  return escapeUrl(url + ((keepsFragment && /#.+/.exec(found.url)?.[0]) || ''));
}

/** A citation that is tagged as dead must not also say that its link works. */
function withoutLivingStatus({ page, citation }: FixTarget): Splice[] {
  const style = citation.template?.style;
  return style ? changeParams(page, citation.params, { remove: livingStatuses(page, citation, style) }) : [];
}

export function fillIn(pattern: string, target: FixTarget, archive?: Archive, formats?: string[]): string {
  const { page, citation, found, conventions, now } = target;
  const date = (time: number, format = conventions.dateFormat('accessDate', citation, formats)): string =>
    formatDate(time, format, page.profile);
  const values: Record<string, () => string | undefined> = {
    url: () => addressOf(target),
    label: () => labelOf(page, found),
    title: () => labelOf(page, found) || escapeText(looseUrl(found.url).replace(/[/?].*/, '')),
    original: () => splicedText(page, citation, withoutLivingStatus(target)),
    bot: () => escapeText(accountName(target.bot)),
    today: () => date(now),
    month: () => date(now, page.profile.monthFormat),
    isoMonth: () => date(now, 'YYYY-MM'),
    archive: () => archive && archiveAddress(target, archive),
    date: () => archive && date(archive.time),
    timestamp: () => archive && toTimestamp(archive.time),
  };
  return pattern.replace(/\$(\w+)/g, (placeholder, name) =>
    Object.hasOwn(values, name) ? (values[name]?.() ?? '') : placeholder,
  );
}

function uses({ write }: LinkNote, placeholder: string): string | undefined {
  return Object.entries(write).find(([, pattern]) => pattern === placeholder)?.[0];
}

function canWrite({ templates, write }: LinkNote): boolean {
  return templates.length > 0 && write !== false;
}

/** Whether a note would lose the link, its label or its archive without this parameter. */
export function isEssential(pattern: string): boolean {
  return /\$(url|original|archive|timestamp|title|label)\b/.test(pattern);
}

function formatNote(note: LinkNote, target: FixTarget, archive?: Archive): string {
  const fields = Object.entries(note.write)
    .filter(([name, pattern]) => isEssential(pattern) || target.keeps(name))
    .map(([name, pattern]): [string, string] => [name, fillIn(pattern, target, archive, note.dateFormats)]);
  const layout = { ...USUAL_LAYOUT, beforePipe: target.conventions.layout().beforePipe === '' ? '' : ' ' };
  return formatTemplate(
    target.conventions.spelling(note.templates[0] ?? ''),
    fields.filter(([, value]) => value !== ''),
    layout,
  );
}

/** After the link, and after the quotation marks, italics or possessive that belong to it. */
function follow({ page, citation }: FixTarget, text: string): Splice {
  const before = page.text.slice(Math.max(0, citation.start - 6), citation.start);
  const opening = /["'“„«]*$/.exec(before)?.[0] ?? '';
  const closing = /^[.,]?["'”“»]+/.exec(page.text.slice(citation.end, citation.end + 7))?.[0] ?? '';
  const possessive = /^['’]s\b/.test(page.text.slice(citation.end, citation.end + 3)) ? 2 : 0;
  const closed = opening && closing.replace(/^[.,]/, '').length === opening.length ? closing.length : 0;
  const at = citation.end + (closed || possessive);
  return replace(page, { start: at, end: at }, text);
}

export function addArchiveNote(target: FixTarget, archive: Archive): FixResult {
  const { page, citation, found } = target;
  const note = page.profile.archiveLink;
  const done = (splice: Splice): FixResult => ({
    actions: [archive.status === 'live' ? 'archived' : 'rescued'],
    splices: [splice],
  });
  if (note.replaces && archive.status === 'live') return 'the wiki’s archive template would hide a living link';
  // A template that takes only a timestamp builds a Wayback Machine address from the link itself.
  const original = archive.url.includes(`/web/${toTimestamp(archive.time)}/`) && parseArchiveUrl(archive.url)?.original;
  const fits = !uses(note, '$timestamp') || (original && looseUrl(original) === looseUrl(found.url));
  // A link template shows more than a note in its place could.
  if (canWrite(note) && fits && !(note.replaces && citation.template)) {
    const text = formatNote(note, target, archive);
    return done(note.replaces ? replace(page, citation, text) : follow(target, ` ${text}`));
  }
  const address = archiveAddress(target, archive);
  const inTemplate = (citation.template?.node ?? found).parent?.kind === 'template';
  const label = archivedLabelOf(page.profile, archive.url);
  return done(follow(target, ` ([${inTemplate ? address.replaceAll('=', '&#61;') : address} ${label}])`));
}

export function addDeadTag(target: FixTarget): FixResult {
  const { page, citation, found } = target;
  const note = page.profile.deadTag;
  if (!canWrite(note)) return 'the wiki has no dead-link template';
  if (showsOwnNotice(citation)) return 'a person has marked the link as dead';
  const label = labelOf(page, found);
  // A pipe in the label would end the parameter that holds the whole link.
  const canReplace = uses(note, '$original')
    ? label !== undefined && !label.includes('&#124;')
    : !citation.template && label !== undefined;
  if (note.replaces && !canReplace) return 'the dead-link template cannot stand for this citation';
  const text = formatNote(note, target);
  const gap = citation.template || found.brackets ? '' : ' ';
  const splices = note.replaces
    ? [replace(page, citation, text)]
    : [...withoutLivingStatus(target), follow(target, gap + text)];
  return { actions: ['tagged'], splices };
}

/** The citation that a dead-link tag took the place of, unless something would be lost. */
export function unwrapped(target: Pick<FixTarget, 'page' | 'citation' | 'found'>): string | undefined {
  const { page, citation, found } = target;
  const { deadTag, revivedTag } = page.profile;
  const { params } = citation;
  const field = (placeholder: string): string | undefined => {
    const param = filled(params, [uses(deadTag, placeholder) ?? '']);
    return param && rawValue(page, param).trim();
  };
  const original = field('$original');
  const hasMoreText = params.some(
    ({ named, name, value }) => !named && value !== '' && !Object.hasOwn(deadTag.write || {}, name),
  );
  if (original?.includes(textOf(page, found))) return hasMoreText ? undefined : original;
  const label = original ?? field('$label') ?? field('$title');
  if (label && revivedTag && params[0]) {
    return `{{${revivedTag}${textOf(page, { start: trimmedEnd(page, params[0].start - 1), end: citation.end })}`;
  }
  const isKept = (name: string): boolean => Object.hasOwn(deadTag.write || {}, name) || isOneOf(name, TAG_PARAMS);
  if (
    /[\n[\]]/.test(label ?? '') ||
    params.some((param) => param.value && param !== found.param && !isKept(param.name))
  )
    return undefined;
  if (!found.param) return undefined;
  const canStandBare = !label && !/[,;.:!?)]$/.test(found.url) && /[\s<]/.test(page.text[citation.end] ?? ' ');
  return canStandBare ? addressOf(target) : `[${[addressOf(target), label].join(' ').trim()}]`;
}
