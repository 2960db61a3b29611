import { type Document, metaValues, type Span } from '../html/document.ts';
import { documentOf } from '../html/parse.ts';
import { contentTypeOf, type Page } from '../page.ts';
import { type LinkedData, linkedDataOf } from './linked-data.ts';
import { MAX_TEXT, squeeze, tidy } from './words.ts';

/** All that the fields are read from. */
export interface Sources extends Document {
  linked: LinkedData;
  /** The address that the page gives itself, or else the one that it came from. */
  address: string;
}

export function isHtml(page: Page): boolean {
  return /^$|html|xml/i.test(contentTypeOf(page));
}

export function isPdf(page: Page): boolean {
  return page.bytes.toString('latin1', 0, 5) === '%PDF-';
}

/** The start of a span's text, on one line. */
export function textIn({ text }: Sources, { start, end }: Span): string {
  return squeeze(text.slice(start, Math.min(end, start + MAX_TEXT)));
}

/** The first value that a pattern finds in the data that scripts carry, if any. */
export function inScripts({ linkedData, scripts, decode }: Sources, pattern: RegExp): string[] {
  const script = [...linkedData, ...scripts].find((span) => pattern.test(decode(span)));
  return pattern.exec(script ? decode(script) : '')?.slice(1, 2) ?? [];
}

export function sourcesOf(page: Page): Sources {
  const document = documentOf(page);
  const own = [document.canonical, ...metaValues(document, 'og:url')].find((url) => url?.startsWith('http'));
  const [declared = ''] = metaValues(document, 'og:locale content-language language dc.language');
  return {
    ...document,
    title: tidy(document.title),
    language: (document.language || declared).trim().toLowerCase().replace('_', '-'),
    linked: linkedDataOf(document.linkedData.map(document.decode)),
    address: own ?? page.url,
  };
}
