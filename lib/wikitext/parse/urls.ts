import { decodeHTMLStrict } from 'entities/decode';
import { enclosing, type Markup, type Node, type TextSpan, textOf, withoutComments } from './markup.ts';
import { type Param, paramAt, paramsOf } from './templates.ts';

export interface FoundUrl extends TextSpan {
  /** As a reader's browser would get it. */
  url: string;
  /** The innermost template or tag around it. */
  parent: Node | undefined;
  /** The whole `[url label]`. */
  brackets: TextSpan | undefined;
  /** The parameter whose whole value it is. */
  param: Param | undefined;
  /** Set if `parent` is a link template that shows it. `prefix` is what that puts before it. */
  shown?: { prefix: string; label: string | undefined };
}

/** Whether the template that starts at a position is one of the wiki's notes. */
type IsNoteAt = (at: number) => boolean;

const SCHEME = /\b(?:https?|ftps?|sftp|gopher|ircs?|telnet|nntp|mms|git|svn|ssh):$/i;
const PLAIN_RUN = /[^\s\p{Cc}<>"[\]{}|'&\ufffd]*/uy;
const ENDING_ENTITY = /&(?:lt|gt|nbsp|#0*(?:60|62|160)|#x0*(?:3c|3e|a0));/iy;
const CHARACTER_TEMPLATE = /\{\{[!=]\}\}/y;
/** Notes that people butt against a link, besides the profile's. Any other template there is part of its address. */
const NOTE = /\{\{\s*(?:dead|broken|cbignore|webarchiv|wayback|bare|toter link|lien|enlace|\w\w icon|in lang|pdf)/iy;
const LABEL_STOP = /\[\[[^[\]\n]*\]\]|\[(?:\w+:)?\/\/|[\]\n{}<|]/g;

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** Where the address ends, and whether a template computes the rest of it. */
function extent({ text, ends }: Markup, from: number, limit: number, pipeEnds: boolean): [number, boolean] {
  let end = from;
  for (let at = from; at < limit; ) {
    matchesAt(PLAIN_RUN, text, at);
    if (PLAIN_RUN.lastIndex > at) end = at = PLAIN_RUN.lastIndex;
    if (at >= limit) break;
    const char = text[at];
    if (text.startsWith('<!--', at)) at = ends.get(at) ?? limit;
    else if (char === '{' && matchesAt(CHARACTER_TEMPLATE, text, at)) end = at = CHARACTER_TEMPLATE.lastIndex;
    else if (char === '{' && ends.has(at)) return [end, !matchesAt(NOTE, text, at)];
    else if (
      (char === '&' && !matchesAt(ENDING_ENTITY, text, at)) ||
      (char === '|' && !pipeEnds) ||
      ((char === "'" || char === '{' || char === '}') && text[at + 1] !== char)
    ) {
      end = ++at;
    } else break;
  }
  return [end, false];
}

function closingBracket({ text, ends }: Markup, from: number, limit: number, inTemplate: boolean): number | undefined {
  for (let at = from; ; ) {
    LABEL_STOP.lastIndex = at;
    const stop = LABEL_STOP.exec(text);
    if (!stop || stop.index >= limit) return undefined;
    const [token] = stop;
    if (token === ']') return stop.index + 1;
    if (token === '\n' || token.endsWith('//') || (token === '|' && inTemplate)) return undefined;
    at = ends.get(stop.index) ?? LABEL_STOP.lastIndex;
  }
}

/** In running text, punctuation after a link belongs to the sentence. */
function beforePunctuation(text: string, start: number, end: number): number {
  const raw = text.slice(start, end);
  const marks = raw.includes('(') ? ',;.:!?' : ',;.:!?)';
  let length = raw.length;
  while (marks.includes(raw[length - 1] ?? '/')) length--;
  const endsInEntity = raw[length] === ';' && /&#?\w+$/.test(raw.slice(Math.max(0, length - 12), length));
  return start + length + (endsInEntity ? 1 : 0);
}

function resolve(raw: string): string {
  const text = withoutComments(raw);
  const plain = text.includes('{{') ? text.replaceAll('{{!}}', '|').replaceAll('{{=}}', '=') : text;
  const url = plain.includes(';') ? decodeHTMLStrict(plain) : plain;
  return url.startsWith('//') ? `https:${url}` : url;
}

function wholeParam(markup: Markup, template: Node, span: TextSpan): Param | undefined {
  const param = paramAt(paramsOf(markup, template), span.start);
  return param && span.start >= param.valueStart && param.value === textOf(markup, span) ? param : undefined;
}

/** A parameter's value as an address, unless it holds anything else but comments. */
export function readValue(
  markup: Markup,
  param: Param,
  prefix: string,
): Pick<FoundUrl, 'url' | 'start' | 'end'> | undefined {
  const { text, ends } = markup;
  let start = param.valueStart;
  while (/\s/.test(text[start] ?? '') || text.startsWith('<!--', start)) start = ends.get(start) ?? start + 1;
  const [end] = extent(markup, start, param.end, true);
  const raw = text.slice(start, end);
  return withoutComments(raw) === param.value ? { url: resolve(prefix + raw), start, end } : undefined;
}

/** Reads the link whose `//` is at `slashes`, and says where to look for the next. */
function readUrl(
  markup: Markup,
  slashes: number,
  parent: Node | undefined,
  isNoteAt: IsNoteAt,
): [FoundUrl | undefined, number] {
  const { text } = markup;
  const scheme = text[slashes - 1] === ':' ? SCHEME.exec(text.slice(Math.max(0, slashes - 8), slashes))?.[0] : '';
  const start = slashes - (scheme?.length ?? 0);
  const opened = text[start - 1] === '[';
  const inTemplate = parent?.kind === 'template' || parent?.kind === 'argument';
  const isAddress = scheme || opened || (inTemplate && /url\s*=\s*$/i.test(text.slice(Math.max(0, start - 30), start)));
  if (!isAddress) return [undefined, slashes + 2];

  const limit = parent?.body.end ?? text.length;
  // Outside a footnote, a pipe after a bare link starts a table cell or an image's next option.
  const [rawEnd, computed] = extent(
    markup,
    slashes + 2,
    limit,
    inTemplate || (!opened && (parent?.kind !== 'ref' || parent.broken)),
  );
  if (computed && !isNoteAt(rawEnd)) return [undefined, rawEnd];
  const close = opened ? closingBracket(markup, rawEnd, limit, inTemplate) : undefined;
  const param = inTemplate && !opened ? wholeParam(markup, parent, { start, end: rawEnd }) : undefined;
  const end = close || param?.named ? rawEnd : beforePunctuation(text, start, rawEnd);
  if (end <= slashes + 2 || !(scheme || close || param)) return [undefined, rawEnd];
  const brackets = close ? { start: start - 1, end: close } : undefined;
  return [{ url: resolve(text.slice(start, end)), start, end, parent, brackets, param }, rawEnd];
}

/** Every external link that is written out, in order. */
export function findUrls(markup: Markup, isNoteAt: IsNoteAt = () => false): FoundUrl[] {
  const { text, nodes } = markup;
  const urls: FoundUrl[] = [];
  let parent: Node | undefined;
  let next = 0;
  for (let at = text.indexOf('//'); at >= 0; at = text.indexOf('//', at)) {
    while ((nodes[next]?.start ?? at) < at) parent = nodes[next++];
    parent = enclosing(parent, at);
    if (parent && (parent.kind === 'hidden' || at < parent.body.start)) {
      at = parent.kind === 'hidden' ? parent.end : parent.body.start;
      continue;
    }
    const [found, resume] = readUrl(markup, at, parent, isNoteAt);
    const previous = urls.at(-1);
    const isLabel = previous?.brackets && previous.parent === parent && at < previous.brackets.end;
    if (found && !isLabel) urls.push(found);
    at = resume;
  }
  return urls;
}
