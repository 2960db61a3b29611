import { type HtmlDocument, perDocument } from '../html/document.ts';
import { documentOf } from '../html/parse.ts';
import { hasMarkup, isPdf, type WebPage } from '../page.ts';
import { authorsOf } from './authors.ts';
import { dateOf } from './date.ts';
import { type Placement, placementOf } from './placement.ts';
import { siteNamesOf } from './site.ts';
import { type FieldValue, type Sources, sourcesOf } from './sources.ts';
import { titleOf } from './title.ts';

export interface PageMetadata {
  title?: string;
  authors?: string[];
  /** `YYYY-MM-DD`. */
  date?: string;
  site?: string;
}

export interface Extracted {
  /** For a person to review. */
  likely: PageMetadata;
  /** For unattended edits: only what independent signals agree on. */
  certain: PageMetadata;
}

/** All that does not depend on when the page was seen. */
interface Undated {
  sources: Sources;
  placement: Placement;
  title?: FieldValue<string>;
  authors?: FieldValue<string[]>;
  site?: FieldValue<string>;
}

function undatedOf(document: HtmlDocument, url: string): Undated | undefined {
  const sources = sourcesOf(document, url);
  const site = siteNamesOf(sources);
  const { title, headline, isBarrier } = titleOf(sources, site);
  if (isBarrier) return undefined;
  const placement = placementOf(sources, headline);
  return { sources, placement, title, authors: authorsOf(sources, site, placement), site: site.name };
}

const lastRead = perDocument((): { url?: string; undated?: Undated } => ({}));

/** Whether the page is the one that was cited, and not an access barrier or a soft 404, is for the caller to judge. */
export async function extractMetadata(page: WebPage, now: number): Promise<Extracted> {
  if (page.status >= 300) return { likely: {}, certain: {} };
  if (isPdf(page)) {
    // One program writes all of a PDF's properties, so nothing independent confirms them.
    return { likely: (await import('./pdf.ts')).pdfMetadata(page.bytes), certain: {} };
  }
  const extracted: Extracted = { likely: {}, certain: {} };
  if (!hasMarkup(page)) return extracted;
  const document = documentOf(page);
  const read = lastRead(document);
  if (read.url !== page.url) [read.undated, read.url] = [undatedOf(document, page.url), page.url];
  if (!read.undated) return extracted;
  const { sources, placement, title, authors, site } = read.undated;
  const add = <Field extends keyof PageMetadata>(
    field: Field,
    found: FieldValue<PageMetadata[Field]> | undefined,
  ): void => {
    if (found) extracted.likely[field] = found.value;
    if (found?.certain) extracted.certain[field] = found.value;
  };
  add('title', title);
  add('authors', authors);
  add('date', dateOf(sources, placement, now));
  add('site', site);
  return extracted;
}
