import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { type Handler, Parser } from 'htmlparser2';
import { encodingOf, type Page, textOf } from '../page.ts';
import { type Document, type Line, lengthOf, type Part, type Span } from './document.ts';
import { type Piece, piecesOf } from './trim.ts';

const MAX_BYTES = 3_000_000;
const MAX_ELEMENTS = 20_000;
// Each tag can cost the parser a search of those that are open. Old pages leave hundreds unclosed.
const MAX_DEPTH = 1500;
const MAX_MARKS = 600;
/** A line this long reads as a paragraph. */
export const PARAGRAPH = 70;

const INLINE = new Set(
  'a abbr b bdi big cite code em font i img mark meta q s small span strong sub sup time tt u wbr'.split(' '),
);
/** What these hold is not for reading. */
const OPAQUE = new Set('script style svg select textarea iframe noscript'.split(' '));
const ASIDE_TAGS = new Set('nav figcaption blockquote dialog'.split(' '));
const ASIDE_MARK =
  /comment(?!ary)|kommentare|disqus|replies|sidebar|related|recommend|popular|trending|most-?read|latest|recent|similar|read-?next|more-(?:stories|articles|posts|news)|(?:next|prev|previous)[-_]+(?:post|article)|navigation|navbar|cookie|consent|newsletter-|caption|testimonial|ticker|(?:site|page|main|global)[-_]?footer|colophon|top-?bar|(?:^| )(?:widget|menu|footer|teaser|reviewer)(?= |$)/;
// Blog software lists a post's categories and state among its classes.
const STATE_CLASS = /(?:^| )(?:category|tag|has|no|with)-\S+/g;
const HIDING_CLASS = /(?:^| )(?:hid|hide|hidden|d-none|modal|sr-only|screen-reader-text)(?: |$)/;
const UTF8 = new TextDecoder();
/** In these, a byte that looks like `<` may be part of another character. */
const UNLIKE_ASCII = /^(?:utf-16|iso-2022)/i;
/** The attributes that are read as text or as an address. */
const READ_ATTRIBUTES = ['href', 'content', 'title', 'alt'];
const HEADING = /^h[1-6]$/;

const readers = new WeakMap<Buffer, DocumentReader>();

/**
 * A page's document. It is parsed once, and only as far as callers have asked: with `prose`, parsing rests after about
 * that many characters of paragraphs.
 */
export function documentOf(page: Pick<Page, 'headers' | 'bytes'>, prose: number = Number.POSITIVE_INFINITY): Document {
  const reader = readers.get(page.bytes) ?? new DocumentReader(sourceOf(page));
  readers.set(page.bytes, reader);
  return reader.read(prose);
}

function sourceOf(page: Pick<Page, 'headers' | 'bytes'>): Pick<Document, 'source' | 'decode'> {
  const encoding = encodingOf(page);
  const isRecoded = UNLIKE_ASCII.test(encoding);
  const bytes = (isRecoded ? Buffer.from(textOf(page)) : page.bytes).subarray(0, MAX_BYTES);
  const decoder = isRecoded || encoding === 'UTF-8' ? UTF8 : new TextDecoder(encoding);
  const decode = ({ start, end }: Span): string => decoder.decode(bytes.subarray(start, end));
  return { source: bytes.toString('latin1'), decode };
}

function partOf(tag: string, attributes: Part['attributes'], parent: Part, start: number): Part {
  const { id, rel, itemprop, property, class: classes, style, hidden } = attributes;
  let marks = '';
  if (tag !== 'body' && tag !== 'html') {
    for (const mark of [itemprop, property, rel, attributes['data-testid'], id, classes]) if (mark) marks += ` ${mark}`;
    marks &&= marks.slice(1, MAX_MARKS).toLowerCase().replace(STATE_CLASS, '');
  }
  const isHidden = hidden !== undefined || /display: ?none/i.test(style ?? '') || HIDING_CLASS.test(marks);
  // Pages that guard against being framed hide their body until a script has run.
  const isUnread = parent.isUnread || tag === 'button' || tag === 'template' || (isHidden && tag !== 'body');
  const { aside, article, heading, link } = parent;
  const end = Number.POSITIVE_INFINITY;
  const part: Part = { tag, attributes, marks, parent, start, end, aside, article, heading, link, isUnread };
  if (tag === 'article') part.article = part;
  else if (tag === 'a') part.link = attributes.href === undefined ? undefined : part;
  else if (tag === 'p') part.heading = undefined;
  else if (HEADING.test(tag)) part.heading = part;
  if (looksAside(part)) part.aside = part;
  return part;
}

function looksAside({ tag, marks, article }: Part): boolean {
  // Themes put an article's own byline in its margin or foot.
  if (tag === 'footer' || tag === 'aside' || (article && marks.includes('footer'))) {
    const isOwn = /entry|post|article/.test(marks) && tag === 'footer';
    if (isOwn || (article && (tag !== 'aside' || /meta|author|byline|info/.test(marks)))) return /comment/.test(marks);
    return true;
  }
  return ASIDE_TAGS.has(tag) || (marks !== '' && ASIDE_MARK.test(marks));
}

class DocumentReader implements Partial<Handler> {
  private readonly document: Document;
  private readonly pieces: Iterator<Piece>;
  // Left to decode entities, the parser would look at every character.
  private readonly parser = new Parser(this, { decodeEntities: false });
  private open: Part = { tag: '', attributes: {}, marks: '', start: 0, end: 0, isUnread: false };
  /** The element whose content is not text, and how deep in it the parser is. */
  private opaque?: { tag: string; depth: number; text: string };
  private line?: Line;
  private isSpaced = true;
  private followsElement = false;
  private prose = 0;
  private depth = 0;
  private isOver = false;

  constructor({ source, decode }: Pick<Document, 'source' | 'decode'>) {
    const nothingYet = { scripts: [], linkedData: [], text: '', parts: [], lines: [], title: '', language: '' };
    this.document = { source, decode, meta: new Map(), ...nothingYet };
    this.pieces = piecesOf(source);
  }

  read(prose: number): Document {
    const { document } = this;
    while (!this.isOver && this.prose < prose) {
      const { done, value: piece } = this.pieces.next();
      this.isOver = done || document.parts.length >= MAX_ELEMENTS || this.depth > MAX_DEPTH;
      if (this.isOver) this.parser.end();
      else if (piece.kind === 'markup') this.parser.write(document.decode(piece));
      else document[piece.kind === 'script' ? 'scripts' : 'linkedData'].push(piece);
    }
    return document;
  }

  onopentag(tag: string, attributes: Record<string, string>): void {
    this.depth++;
    if (this.opaque) {
      this.opaque.depth++;
      return;
    }
    const { document } = this;
    for (const name of READ_ATTRIBUTES) {
      if (attributes[name]?.includes('&')) attributes[name] = decodeHTMLAttribute(attributes[name]);
    }
    if (tag === 'html') document.language ||= attributes.lang ?? attributes['xml:lang'] ?? '';
    else if (tag === 'link' && attributes.rel === 'canonical') document.canonical ??= attributes.href;
    else if (tag === 'meta') this.noteMeta(attributes);
    const isUnseen = tag === 'title' || tag === 'link' || (tag === 'meta' && !attributes.itemprop);
    if (isUnseen || OPAQUE.has(tag)) {
      this.opaque = { tag, depth: 1, text: '' };
      const at = document.text.length;
      if (tag === 'iframe') document.parts.push({ ...partOf(tag, attributes, this.open, at), end: at });
      return;
    }
    if (!INLINE.has(tag)) this.endLine();
    else if (this.followsElement && !this.isSpaced) this.add('\t', true);
    this.open = partOf(tag, attributes, this.open, document.text.length);
    this.followsElement = false;
    document.parts.push(this.open);
  }

  onclosetag(): void {
    this.depth--;
    this.followsElement = true;
    if (this.opaque) {
      if (--this.opaque.depth > 0) return;
      if (this.opaque.tag === 'title') this.document.title ||= this.opaque.text.trim();
      this.opaque = undefined;
      return;
    }
    this.open.end = this.document.text.length;
    if (!INLINE.has(this.open.tag)) this.endLine();
    this.open = this.open.parent ?? this.open;
  }

  ontext(written: string): void {
    const raw = written.includes('&') ? decodeHTML(written) : written;
    if (this.opaque) {
      if (this.opaque.tag === 'title') this.opaque.text += raw;
      return;
    }
    this.followsElement = false;
    if (!/\S/.test(raw)) {
      if (!this.isSpaced) this.add(' ', true);
      return;
    }
    const { text, lines } = this.document;
    if (!this.line) {
      this.line = { start: text.length, end: text.length, part: this.open, linked: 0 };
      lines.push(this.line);
    }
    const piece = raw.replace(/\s{2,}|[^\S ]/g, ' ');
    this.add(this.isSpaced ? piece.trimStart() : piece, piece.endsWith(' '));
    this.line.end = this.document.text.length;
    if (this.open.link) this.line.linked += piece.length;
  }

  private noteMeta(attributes: Record<string, string>): void {
    const { meta } = this.document;
    for (const label of new Set([attributes.name, attributes.property, attributes['http-equiv']])) {
      if (!label || !attributes.content) continue;
      const key = label.toLowerCase().replace(/^(dc|dcterms):/, '$1.');
      meta.get(key)?.push(attributes.content) ?? meta.set(key, [attributes.content]);
    }
  }

  private endLine(): void {
    const { line } = this;
    if (!line) return;
    const length = lengthOf(line) - line.linked;
    if (length >= PARAGRAPH && !line.part.aside && !line.part.isUnread) this.prose += length;
    this.add('\n', true);
    this.line = undefined;
  }

  private add(piece: string, isSpaced: boolean): void {
    this.document.text += piece;
    this.isSpaced = isSpaced;
  }
}
