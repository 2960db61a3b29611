/** A stretch of the document's text. */
export interface Span {
  start: number;
  end: number;
}

/** An element. One whose end has not been read yet ends at infinity. */
export interface Part extends Span {
  tag: string;
  attributes: Record<string, string | undefined>;
  /** Its class, id, rel and microdata property, in lower case. */
  marks: string;
  parent?: Part;
  /** The nearest element, itself included, that looks like comments, a menu, a sidebar or a caption. */
  aside?: Part;
  article?: Part;
  heading?: Part;
  link?: Part;
  /** It or an element around it is hidden, or is a button. */
  isUnread: boolean;
}

export interface Line extends Span {
  /** The element in which the line's text begins. */
  part: Part;
  /** How much of its text is in links. */
  linked: number;
}

/** A web page flattened in one pass. Verdicts, fingerprints and metadata all read this. */
export interface Document {
  /** One character a byte, and so fit only for looking up ASCII. */
  source: string;
  /** Where in the source its scripts and its JSON-LD are. */
  scripts: Span[];
  linkedData: Span[];
  /** A stretch of the source as text. Decoding all of it would cost more than reading the parts that we need. */
  decode(span: Span): string;
  /** What a reader sees. Blocks end in a line break, and a tab stands between two elements that touch. */
  text: string;
  parts: Part[];
  lines: Line[];
  /** The values of `<meta>` tags, by name in lower case. */
  meta: Map<string, string[]>;
  title: string;
  language: string;
  canonical?: string;
}

export function metaValues({ meta }: Document, names: string): string[] {
  return names.split(/\s+/).flatMap((name) => meta.get(name) ?? []);
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function lengthOf(span: Span): number {
  return span.end - span.start;
}

/** The marks of an element and of the few around it. */
export function marksAround(part: Part | undefined, levels: number): string {
  return part && levels > 0 ? `${part.marks} ${marksAround(part.parent, levels - 1)}` : '';
}
