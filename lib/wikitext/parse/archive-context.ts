import { isArchiveUrl } from '../../core/archive-urls.ts';
import { archivedLabelOf } from './binding.ts';
import { type Node, textOf } from './markup.ts';
import type { ParsedCitation, ParsedPage } from './page.ts';
import { filled, type Param, paramsOf } from './templates.ts';
import type { FoundUrl } from './urls.ts';

/** What stands beside an archive link: the parameter for its date, and the link that it is a copy of. */

const ABOUT_ARCHIVE = /archiv|arquiv|archief|архив|архів/i;
const DATE_WORD = 'date|data|datum|fecha|дата';
const ABOUT_DATE = new RegExp(DATE_WORD, 'i');
const ONLY_DATE = new RegExp(`^(?:${DATE_WORD})$`, 'i');
const ABOUT_TITLE = /^(?:t[ií]t|text)/i;
const YEAR = /\b(?:19|20)\d\d/;
/** The label of a link that is a copy of the one before it, and no source of its own. */
const COPY_LABEL = /^(?:archive|archived(?: copy| version)?|archiv(?:version)?|archivado|archivé)$/i;

/** The parameter of the wiki's archive template that is written with this placeholder. */
export function noteParam({ profile }: ParsedPage, placeholder: string): string | undefined {
  return Object.entries(profile.archiveLink.write).find(([, pattern]) => pattern === placeholder)?.[0];
}

/** The parameter whose link a citation template's archive is a copy of. */
export function mainParamOf({ template, params }: ParsedCitation): Param | undefined {
  const style = template?.style;
  return style ? (filled(params, style.partUrl) ?? filled(params, style.url)) : filled(params, ['url', 'URL']);
}

/** From the profile, or else by the name of the address: `date2` goes with `url2`. */
function expectedDateNames(page: ParsedPage, holder: Node, param: Param): string[] {
  const { style, meaning } = page.roles.get(holder) ?? {};
  if (style?.archiveUrl.includes(param.name)) return style.archiveDate;
  const written = meaning === 'archive' && param.name === noteParam(page, '$archive') && noteParam(page, '$date');
  if (written) return [written];
  const twin = param.name.replace(/url/i, 'date').replace('-', '');
  const names = paramsOf(page, holder).map(({ name }) => name);
  return names.filter((name) => name !== param.name && name.replace('-', '') === twin);
}

/** The names of the parameter for an archive's date, or none. Nothing if there may be one that we cannot tell. */
export function dateNamesOf(page: ParsedPage, holder: Node, param: Param): string[] | undefined {
  const params = paramsOf(page, holder);
  const expected = expectedDateNames(page, holder, param);
  if (filled(params, expected)) return expected;
  // Wikis copy the English templates, and give them parameters in their own language too.
  const isNote = page.roles.get(holder)?.meaning === 'archive';
  const others = params.filter((other) => other !== param && other.value !== '');
  const suspects = others.filter(({ name, value }) =>
    isNote
      ? !ABOUT_TITLE.test(name) && YEAR.test(value)
      : ABOUT_ARCHIVE.test(name) && (expected.length === 0 || (ABOUT_DATE.test(name) && YEAR.test(value))),
  );
  const [suspect, another] = suspects;
  if (!suspect) return expected;
  const isDate = (isNote ? ONLY_DATE : ABOUT_DATE).test(suspect.name) && !/\d/.test(suspect.name + param.name);
  return isDate && !another ? [suspect.name] : undefined;
}

/** Whether a link straight after a citation says that it is an archive, and nothing else. */
function isPlainNote(page: ParsedPage, citation: ParsedCitation, found: FoundUrl): boolean {
  const { url, param, parent, brackets, end } = found;
  const note = param ? parent : brackets;
  if (!note) return false;
  const tags = citation.tags.filter((tag) => tag.end <= note.start).map((tag) => textOf(page, tag));
  const gap = textOf(page, { start: citation.end, end: note.start });
  if (!/^[\s.,(]*$/.test(tags.reduce((rest, tag) => rest.replace(tag, ''), gap))) return false;
  if (param && parent)
    return paramsOf(page, parent).every((each) => each === param || !each.value || ONLY_DATE.test(each.name));
  const label = textOf(page, { start: end, end: note.end - 1 }).trim();
  return label === archivedLabelOf(page.profile, url) || COPY_LABEL.test(label);
}

/** The link that an archive is given as the copy of. A short address has nothing else to go by, so no guess will do. */
export function sourceOf(page: ParsedPage, citation: ParsedCitation, found: FoundUrl): string | undefined {
  const { template, urls } = citation;
  const param = mainParamOf(citation);
  const main = template ? param && urls.find((each) => each.param === param) : urls[0];
  if (!main || isArchiveUrl(main.url)) return undefined;
  const isOwn = found.param !== undefined && found.parent === template?.node;
  if (isOwn && template?.style?.archiveUrl.includes(found.param?.name ?? '')) return main.url;
  const isOnlyLink = urls.every(({ url }) => url === main.url || url === found.url);
  const isBeside = isOwn || (found.start >= citation.end && isPlainNote(page, citation, found));
  return isOnlyLink && isBeside ? main.url : undefined;
}
