import { documentOf } from '../html/parse.ts';
import { isHtml, isPdf, type WebPage } from '../page.ts';
import { authorsOf } from './authors.ts';
import { dateOf } from './date.ts';
import { placementOf } from './placement.ts';
import { siteNamesOf } from './site.ts';
import { type FieldValue, sourcesOf } from './sources.ts';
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

/** Whether the page is the one that was cited, and not an access barrier or a soft 404, is for the caller to judge. */
export async function extractMetadata(page: WebPage, now: number): Promise<Extracted> {
  const { likely, certain } = await readMetadata(page, now);
  return { likely, certain };
}

/** The same, with the time from which any reading of the page gives this result. */
export async function readMetadata(page: WebPage, now: number): Promise<Extracted & { settledAt: number }> {
  const [likely, certain]: [PageMetadata, PageMetadata] = [{}, {}];
  const undated = { likely, certain, settledAt: Number.NEGATIVE_INFINITY };
  if (page.status >= 300) return undated;
  // One program writes all of a PDF's properties, so nothing independent confirms them.
  if (isPdf(page)) return { ...undated, likely: (await import('./pdf.ts')).pdfMetadata(page.bytes) };
  if (!isHtml(page)) return undated;
  const sources = sourcesOf(documentOf(page), page.url);
  const site = siteNamesOf(sources);
  const { title, headline, isBarrier } = titleOf(sources, site);
  if (isBarrier) return undated;
  const placement = placementOf(sources, headline);
  const { date, settledAt } = dateOf(sources, placement, now);
  const add = <Field extends keyof PageMetadata>(
    field: Field,
    found: FieldValue<PageMetadata[Field]> | undefined,
  ): void => {
    if (found) likely[field] = found.value;
    if (found?.certain) certain[field] = found.value;
  };
  add('title', title);
  add('authors', authorsOf(sources, site, placement));
  add('date', date);
  add('site', site.name);
  return { likely, certain, settledAt };
}
