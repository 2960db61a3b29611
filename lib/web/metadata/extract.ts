import { type Document, perDocument } from '../html/document.ts';
import { documentOf } from '../html/parse.ts';
import { hasMarkup, isPdf, type Page } from '../page.ts';
import { authorsOf } from './authors.ts';
import { dateOf } from './date.ts';
import type { Finding, Metadata } from './metadata.ts';
import { type Placement, placementOf } from './placement.ts';
import { siteOf } from './site.ts';
import { type Sources, sourcesOf } from './sources.ts';
import { titleOf } from './title.ts';

export type { Metadata };

export interface Extracted {
  /** For a person to review. */
  likely: Metadata;
  /** For unattended edits: only what independent signals agree on. */
  certain: Metadata;
}

/** All that does not depend on when the page was seen. */
interface Undated {
  sources: Sources;
  placement: Placement;
  title?: Finding<string>;
  authors?: Finding<string[]>;
  site?: Finding<string>;
}

function undatedOf(document: Document, url: string): Undated | undefined {
  const sources = sourcesOf(document, url);
  const site = siteOf(sources);
  const { finding: title, headline, isWall } = titleOf(sources, site);
  if (isWall) return undefined;
  const placement = placementOf(sources, headline);
  return { sources, placement, title, authors: authorsOf(sources, site, placement), site: site.name };
}

const lastRead = perDocument((): { url?: string; undated?: Undated } => ({}));

/** Whether the page is the one that was cited, and not a wall or a soft 404, is for the caller to judge. */
export async function extractMetadata(page: Page, now: number): Promise<Extracted> {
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
  const add = <Field extends keyof Metadata>(field: Field, found: Finding<Metadata[Field]> | undefined): void => {
    if (found) extracted.likely[field] = found.value;
    if (found?.certain) extracted.certain[field] = found.value;
  };
  add('title', title);
  add('authors', authors);
  add('date', dateOf(sources, placement, now));
  add('site', site);
  return extracted;
}
