import { isArchiveUrl } from '../../core/archive-urls.ts';
import { type Node, textOf, withoutComments } from './markup.ts';
import { type ParsedCitation, type ParsedPage, shownBy } from './page.ts';
import { filled, paramAt, paramsOf } from './templates.ts';
import type { FoundUrl } from './urls.ts';

/** The one link of a citation that we know how to fix, and how. */
export interface Target {
  found: FoundUrl;
  /** By the template's parameters, by a note after or around it, or by taking it out of a dead-link tag. */
  way: 'params' | 'note' | 'unwrap';
}

const CHARACTER_TEMPLATES = /\{\{[!=]\}\}/g;

function inRunningText(page: ParsedPage, parent: Node | undefined): boolean {
  const meaning = page.roles.get(parent)?.meaning;
  return !meaning || meaning === 'footnote' || meaning === 'prose';
}

/** A link's label, if it can go into a template's parameter unharmed. */
export function labelOf(page: ParsedPage, { brackets, end }: FoundUrl): string | undefined {
  const label = brackets ? textOf(page, { start: end, end: brackets.end - 1 }).trim() : '';
  const rest = label.replace(/\{\{[^{}]*\}\}|\[\[[^[\]]*\]\]/g, '');
  if (/[{}[\]]|<(?!\/?(?:i|b|em|small|su[bp])>)/.test(rest) || /\/\/|<ref/i.test(label.replace(/^https?:\/\/\S+$/, '')))
    return undefined;
  if (!rest.includes('|')) return label;
  return rest === label ? label.replaceAll('|', '&#124;') : undefined;
}

function inHeading({ text }: ParsedPage, { footnote, limit }: ParsedCitation): boolean {
  return !footnote && text[limit - 1] === '=';
}

/** A template put in the citation's place would become part of an address that runs up to it, or cease to be. */
export function followsAddress({ text }: ParsedPage, { start }: ParsedCitation): boolean {
  const before = text.slice(Math.max(0, start - 200), start);
  return /\/\/[^\s\]<>|}]*$/.test(before.replace(CHARACTER_TEMPLATES, ''));
}

/** An outer template may take its parameter for an address, or compare it, so only running text takes a note. */
function isSoundLinkTemplate(page: ParsedPage, citation: ParsedCitation): boolean {
  const { start, template } = citation;
  const standsForAddress = /(?:\[|\blink *= *)$/.test(page.text.slice(Math.max(0, start - 10), start));
  if (standsForAddress || inHeading(page, citation)) return false;
  if (page.profile.deadTag.replaces && followsAddress(page, citation)) return false;
  return inRunningText(page, template?.node.parent);
}

function isSoundLink(page: ParsedPage, citation: ParsedCitation): boolean {
  const { text } = page;
  const [found] = citation.urls;
  const before = text.slice(Math.max(0, citation.start - 2), citation.start);
  // After a brace, a template in the link's place would be read as a `{{{parameter}}}`.
  const isStray = found.brackets
    ? /[[{]$/.test(before)
    : !/(^|[\s>(*#:;.,、。，：；（]|'')$/.test(before) || /= $/.test(before);
  // A bare link that runs into a bracket or a quotation mark was cut short there.
  const isCut = found.brackets ? /[["]/.test(text[found.end] ?? '') : /[[\]"}|]/.test(text[found.end] ?? '');
  const endsParam = found.parent?.kind === 'template' && /[|}]/.test(text[found.end] ?? '');
  if (isStray || (isCut && !endsParam) || inHeading(page, citation) || !inRunningText(page, found.parent)) return false;
  const raw = textOf(page, found).replace(CHARACTER_TEMPLATES, '');
  // An equals sign in an unnamed parameter has turned the link into the parameter's name.
  if (/[|{}<]/.test(raw) || (found.parent?.kind === 'template' && isInName(page, found.parent, found))) return false;
  if (page.profile.deadTag.replaces && followsAddress(page, citation)) return false;
  return !page.profile.archiveLink.replaces || labelOf(page, found) !== undefined;
}

function isInName(page: ParsedPage, template: Node, found: FoundUrl): boolean {
  return found.start < (paramAt(paramsOf(page, template), found.start)?.valueStart ?? Infinity);
}

function templateTarget(page: ParsedPage, citation: ParsedCitation): Target | undefined {
  const { template, params, urls, footnote } = citation;
  const style = template?.style;
  if (style?.archiveUrl.length) {
    const param = filled(params, style.partUrl) ?? filled(params, style.url);
    const found = param && urls.find((each) => each.param === param);
    const isRepeated = params.some((other) => other !== param && other.name === param?.name);
    return found && !isRepeated ? { found, way: 'params' } : undefined;
  }
  const [found] = urls;
  const own = urls.filter(({ start }) => start < citation.end);
  if (template?.meaning === 'dead') {
    const wrapsOneLink = page.profile.deadTag.replaces && own.every(({ url }) => url === found.url);
    return wrapsOneLink ? { found, way: 'unwrap' } : undefined;
  }
  if (shownBy(citation))
    return own.length === 1 && isSoundLinkTemplate(page, citation) ? { found, way: 'note' } : undefined;
  // We do not know this template's parameters, but a note after it does no harm.
  const isCitation = template?.meaning === 'citation' || (footnote && template?.meaning === 'other');
  const takesNote = isCitation && !page.profile.archiveLink.replaces && inRunningText(page, template?.node.parent);
  const holdsLink = own.length === 1 && (style?.url ?? ['url', 'URL']).includes(found.param?.name ?? '');
  return takesNote && holdsLink ? { found, way: 'note' } : undefined;
}

export function targetOf(page: ParsedPage, citation: ParsedCitation): Target | undefined {
  if (citation.footnote?.broken) return undefined;
  const target: Target | undefined = citation.template
    ? templateTarget(page, citation)
    : isSoundLink(page, citation)
      ? { found: citation.urls[0], way: 'note' }
      : undefined;
  return target && /^(https?|ftp):/i.test(target.found.url) && !isArchiveUrl(target.found.url) ? target : undefined;
}

/** Whether the footnote is only an address, tags aside. */
export function isBare(page: ParsedPage, citation: ParsedCitation): boolean {
  const { footnote, template, urls, tags, bareTag } = citation;
  const [{ brackets, end }] = urls;
  if (template || footnote?.kind !== 'ref' || citation.limit !== footnote.body.end) return false;
  if (brackets && textOf(page, { start: end, end: brackets.end - 1 }).trim() !== '') return false;
  let rest = textOf(page, { start: citation.end, end: footnote.body.end });
  for (const note of [tags[0], bareTag]) if (note) rest = rest.replace(textOf(page, note), '');
  const lead = textOf(page, { start: footnote.body.start, end: citation.start });
  return /^\s*$/.test(lead) && /^\.?$/.test(withoutComments(rest).trim());
}
