import { shorten } from '../../core/text.ts';
import { parseLink } from '../../core/url.ts';
import { textOfBlocks } from '../html/main-content.ts';
import type { Metadata } from '../metadata/extract.ts';
import type { Page } from '../page.ts';
import { evidenceOf } from '../verdict/page-signals.ts';
import { sightOf } from '../verdict/sight.ts';
import type { Evidence } from '../verdict/signals.ts';
import { keywordsOf, markOf } from '../verdict/words.ts';

/** What a living page or a capture showed. It is stored once, and each citation is judged against it. */
export interface Observation extends Evidence {
  title?: string;
  headline?: string;
  /** The title in a file's properties. It is often left over from another file, so it only tells of a later edition. */
  fileTitle?: string;
  /** A short mark for each of the first keywords of its text. */
  keywords?: string;
  /** The day on which it says it was published. */
  published?: string;
  /** It names an author or a date, as a notice does not. */
  isSigned?: true;
}

export const KEYWORD_MARK = 2;
const KEYWORDS = 80;
const MAX_HEADING = 140;

export const headingsOf = ({ title = '', headline = '' }: Observation): string => `${title} ${headline}`;

/** `evidence` is a check's, with its controls. A capture has only what it shows by itself. */
export async function observe(
  link: string,
  page: Page,
  seenAt: number,
  evidence?: Evidence,
): Promise<{ observation: Observation; certain: Metadata }> {
  const sight = sightOf(parseLink(link) ?? new URL('about:blank'), page);
  const { content, onward } = sight;
  // Loaded at first use, which spares most Lambdas' cold starts.
  const { extractMetadata } = await import('../metadata/extract.ts');
  const { likely, certain } = await extractMetadata(page, seenAt);
  const found = evidence ?? evidenceOf(sight);
  const keywords = keywordsOf(textOfBlocks(content?.blocks ?? [])).slice(0, KEYWORDS);
  const title = content?.title ? shorten(content.title, MAX_HEADING) : undefined;
  const observation: Observation = {
    ...found,
    // No capture of where it sends the browser was read.
    ...(onward && !evidence && { signals: ['blank'] }),
    quote: found.quote === title ? undefined : found.quote,
    title,
    headline: content?.headline && shorten(content.headline, MAX_HEADING),
    fileTitle: !content && likely.title ? shorten(likely.title, MAX_HEADING) : undefined,
    keywords: keywords.map((word) => markOf(word, KEYWORD_MARK)).join('') || undefined,
    published: likely.date,
    isSigned: certain.date || likely.authors ? true : undefined,
  };
  return { observation, certain };
}
