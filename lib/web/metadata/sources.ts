import { type HtmlDocument, metaValues, type TextSpan } from '../html/document.ts';
import { type LinkedData, linkedDataOf } from './linked-data.ts';
import { MAX_TEXT, squeeze, tidy } from './words.ts';

/** All that the fields are read from. */
export interface Sources extends HtmlDocument {
  linked: LinkedData;
  /** The address that the page gives itself, or else the one that it came from. */
  address: string;
}

/** The best reading of one field. It is certain when independent signals agree on it. */
export interface FieldValue<Value> {
  value: Value;
  certain: boolean;
}

/** The start of a span's text, on one line. */
export function textIn({ text }: Sources, { start, end }: TextSpan): string {
  return squeeze(text.slice(start, Math.min(end, start + MAX_TEXT)));
}

/** The first value that a pattern finds in the data of scripts. Only those that hold the ASCII `key` are decoded. */
export function inScripts({ source, linkedData, scripts, decode }: Sources, key: RegExp, pattern: RegExp): string[] {
  for (const span of [...linkedData, ...scripts]) {
    if (!key.test(source.slice(span.start, span.end))) continue;
    const match = pattern.exec(decode(span));
    if (match) return match.slice(1, 2);
  }
  return [];
}

export function sourcesOf(document: HtmlDocument, url: string): Sources {
  const own = [document.canonical, ...metaValues(document, 'og:url')].find((each) => each?.startsWith('http'));
  const [declared = ''] = metaValues(document, 'og:locale content-language language dc.language');
  return {
    ...document,
    title: tidy(document.title),
    language: (document.language || declared).trim().toLowerCase().replace('_', '-'),
    linked: linkedDataOf(document.linkedData.map(document.decode)),
    address: own ?? url,
  };
}
