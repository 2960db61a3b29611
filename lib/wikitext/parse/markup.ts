/** The structure of wikitext, found in one pass by the rules of MediaWiki's preprocessor. */

export interface TextSpan {
  start: number;
  end: number;
}

/** Its span runs from after its pipe to the next pipe or the closing braces. */
export interface Param extends TextSpan {
  /** A number for an unnamed one. */
  name: string;
  named: boolean;
  valueStart: number;
  /** Trimmed, and without comments. */
  value: string;
}

export interface Node extends TextSpan {
  /** `hidden` is a comment, or a tag such as `nowiki` whose content is not wikitext. */
  kind: 'template' | 'argument' | 'ref' | 'tag' | 'hidden';
  /** What stands between the braces or the tags. */
  body: TextSpan;
  parent: Node | undefined;
  /** Something in this tag is never closed, so its author meant something other than what we read. */
  broken: boolean;
  /** Set by `paramsOf`. */
  params: Param[] | undefined;
}

export interface Markup {
  text: string;
  /** In the order of their starts, so a parent comes before its children. */
  nodes: Node[];
  /** From the start of each node, and of each wikilink in a template, to its end. */
  ends: Map<number, number>;
}

const PARSED_TAGS = ['ref', 'references', 'gallery', 'poem', 'imagemap', 'indicator'];
const HIDDEN_TAGS = [
  ...['nowiki', 'pre', 'syntaxhighlight', 'source', 'math', 'chem', 'ce', 'score', 'timeline', 'hiero', 'graph'],
  ...['templatedata', 'mapframe', 'maplink', 'inputbox', 'categorytree', 'includeonly'],
];
const TAGS = [...PARSED_TAGS, ...HIDDEN_TAGS];
const OPENING = `\\{\\{+|<!--|<(${TAGS.join('|')})(?=[\\s/>])`;
const OUTSIDE_BRACES = new RegExp(OPENING, 'gi');
const INSIDE_BRACES = new RegExp(`${OPENING}|\\}\\}+|\\[\\[|\\]\\]`, 'gi');
const CLOSING_TAGS = new Map(TAGS.map((name) => [name, new RegExp(`</${name}\\s*>`, 'gi')]));

interface Opening {
  start: number;
  /** Braces not yet matched; 0 for a wikilink. */
  braces: number;
}

/** The whole page, or a tag's body: braces never match across a tag's edge. */
class Region {
  private readonly text: string;
  private readonly open: Opening[] = [];
  private readonly neverClosed = new Set<string>();

  constructor(
    private readonly markup: Markup,
    private readonly span: TextSpan,
  ) {
    this.text = markup.text.slice(span.start, span.end);
  }

  /** Returns whether everything that opened was closed. */
  read(): boolean {
    for (let at = 0; ; ) {
      const pattern = this.open.length > 0 ? INSIDE_BRACES : OUTSIDE_BRACES;
      pattern.lastIndex = at;
      const match = pattern.exec(this.text);
      if (!match) return this.open.length === 0 && this.neverClosed.size === 0;
      const { 0: token, 1: tag, index } = match;
      at = index + token.length;
      if (tag) at = this.readTag(tag.toLowerCase(), index);
      else if (token === '<!--') at = this.readComment(index);
      else if (token === '[[') this.open.push({ start: index, braces: 0 });
      else if (token === ']]') this.closeWikilink(at);
      else if (token[0] === '{') this.open.push({ start: index, braces: token.length });
      else this.closeBraces(index, at);
    }
  }

  private add(kind: Node['kind'], start: number, bodyStart: number, bodyEnd: number, end: number): Node {
    const offset = this.span.start;
    const body = { start: offset + bodyStart, end: offset + bodyEnd };
    const node = {
      kind,
      start: offset + start,
      end: offset + end,
      body,
      parent: undefined,
      broken: false,
      params: undefined,
    };
    this.markup.nodes.push(node);
    this.markup.ends.set(node.start, node.end);
    return node;
  }

  private readComment(start: number): number {
    const close = this.text.indexOf('-->', start + 4);
    const end = close < 0 ? this.text.length : close + 3;
    this.add('hidden', start, start, end, end);
    return end;
  }

  private readTag(name: string, start: number): number {
    const bodyStart = this.neverClosed.has('>') ? 0 : this.text.indexOf('>', start) + 1;
    if (bodyStart === 0) {
      this.neverClosed.add('>');
      return start + 1;
    }
    const kind = name === 'ref' ? 'ref' : PARSED_TAGS.includes(name) ? 'tag' : 'hidden';
    if (this.text[bodyStart - 2] === '/') {
      this.add(kind, start, bodyStart, bodyStart, bodyStart);
      return bodyStart;
    }
    const closing = this.neverClosed.has(name) ? undefined : CLOSING_TAGS.get(name);
    if (closing) closing.lastIndex = bodyStart;
    const close = closing?.exec(this.text);
    if (!close) {
      this.neverClosed.add(name);
      return bodyStart;
    }
    const end = close.index + close[0].length;
    const node = this.add(kind, start, bodyStart, close.index, end);
    // A tag ends at its first closing tag, so none nests in itself and this recursion is shallow.
    if (kind !== 'hidden') node.broken = !new Region(this.markup, node.body).read();
    return end;
  }

  private closeWikilink(end: number): void {
    const top = this.open.at(-1);
    if (top?.braces !== 0) return;
    this.open.pop();
    this.markup.ends.set(this.span.start + top.start, this.span.start + end);
  }

  private closeBraces(from: number, to: number): void {
    for (let at = from, top = this.open.at(-1); top?.braces && to - at >= 2; top = this.open.at(-1)) {
      const count = Math.min(top.braces, to - at, 3);
      top.braces -= count;
      const start = top.start + top.braces;
      this.add(count === 3 ? 'argument' : 'template', start, start + count, at, at + count);
      at += count;
      if (top.braces < 2) this.open.pop();
    }
  }
}

export function readMarkup(text: string): Markup {
  const markup: Markup = { text, nodes: [], ends: new Map() };
  new Region(markup, { start: 0, end: text.length }).read();
  markup.nodes.sort((a, b) => a.start - b.start);
  let previous: Node | undefined;
  for (const node of markup.nodes) {
    node.parent = enclosing(previous, node.start);
    previous = node;
  }
  return markup;
}

/** The innermost node around a position, given the last node that starts before it. */
export function enclosing(latest: Node | undefined, at: number): Node | undefined {
  let node = latest;
  while (node && node.end <= at) node = node.parent;
  return node;
}

export function textOf({ text }: Pick<Markup, 'text'>, span: TextSpan): string {
  return text.slice(span.start, span.end);
}

export function withoutComments(text: string): string {
  return text.includes('<!--') ? text.replace(/<!--[\s\S]*?(-->|$)/g, '') : text;
}
