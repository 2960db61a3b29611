import { memoize } from '../memoize.ts';

/** A stretch of the document's text. */
export interface Span {
  start: number;
  end: number;
}

/** The attributes that anything reads. */
export type Attributes = Readonly<
  Record<
    'id' | 'class' | 'rel' | 'href' | 'content' | 'title' | 'alt' | 'type' | 'value' | 'datetime' | 'data-date',
    string | undefined
  >
>;

/** An element. One whose end has not been read yet ends at infinity. */
export interface Part extends Span {
  tag: string;
  attributes: Attributes;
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
  /** What `perDocument` has worked out. */
  derived: Map<object, unknown>;
}

/** Makes a function of a document run once for each. */
export function perDocument<Result>(derive: (document: Document) => Result): (document: Document) => Result {
  return (document) => {
    if (!document.derived.has(derive)) document.derived.set(derive, derive(document));
    return document.derived.get(derive) as Result;
  };
}

const splitNames = memoize((names) => names.split(/\s+/));

export function metaValues({ meta }: Document, names: string): string[] {
  let values: string[] = [];
  if (meta.size === 0) return values;
  for (const name of splitNames(names)) {
    const found = meta.get(name);
    if (found) values = values.concat(found);
  }
  return values;
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function lengthOf(span: Span): number {
  return span.end - span.start;
}

/** A test of marks for one pass over a page, which uses the same few over and over. */
export function markTest(pattern: RegExp): (marks: string) => boolean {
  const results = new Map<string, boolean>();
  return (marks) => {
    let result = results.get(marks);
    if (result === undefined) {
      result = pattern.test(marks);
      results.set(marks, result);
    }
    return result;
  };
}

/** The marks of an element and of the few around it. */
export function marksAround(part: Part | undefined, levels: number): string {
  return part && levels > 0 ? `${part.marks} ${marksAround(part.parent, levels - 1)}` : '';
}
