import { shorten } from '../../core/text.ts';
import { parseLink } from '../../core/url.ts';
import { adoptDocument, offerDocument } from '../html/parse.ts';
import type { PageMetadata } from '../metadata/extract.ts';
import { hasMarkup, type WebPage } from '../page.ts';
import { fetchResultOf } from '../verdict/fetch-result.ts';
import { evidenceOf } from '../verdict/page-signals.ts';
import type { LinkEvidence } from '../verdict/signals.ts';
import { firstKeywordsOf, markOfKeyword } from '../verdict/words.ts';

/** What a living page or a snapshot showed. It is stored once, and each citation is judged against it. */
export interface Observation extends LinkEvidence {
  title?: string;
  headline?: string;
  /** The title in a file's properties. It is often left over from another file, so it only tells of a later edition. */
  fileTitle?: string;
  /** A short mark for each of the first keywords of its text. */
  keywords?: string;
  /** The day on which it says it was published. */
  published?: string;
  /** It names an author or a date, as an error message does not. */
  isSigned?: true;
}

const KEYWORDS = 80;
const MAX_HEADING = 140;

/** Loaded at first use, which spares most Lambdas' cold starts. */
let extractor: Promise<typeof import('../metadata/extract.ts')> | undefined;

export const headingsOf = ({ title = '', headline = '' }: Observation): string => `${title} ${headline}`;

/** `evidence` is a check's, with its probes. A snapshot has only what it shows by itself. */
export async function observe(
  link: string,
  page: WebPage,
  seenAt: number,
  evidence?: LinkEvidence,
): Promise<{ observation: Observation; certain: PageMetadata }> {
  extractor ??= import('../metadata/extract.ts');
  const { extractMetadata } = await extractor;
  if (!evidence && hasMarkup(page)) adoptDocument(page);
  const fetched = fetchResultOf(parseLink(link) ?? new URL('about:blank'), page);
  const { content, onward } = fetched;
  const { likely, certain } = await extractMetadata(page, seenAt);
  if (evidence && hasMarkup(page)) offerDocument(page);
  const found = evidence ?? evidenceOf(fetched);
  const keywords = firstKeywordsOf(content?.blocks.map(({ text }) => text) ?? [], KEYWORDS);
  const title = content?.title ? shorten(content.title, MAX_HEADING) : undefined;
  const observation: Observation = {
    // No snapshot of where it sends the browser was read.
    signals: onward && !evidence ? ['blank'] : found.signals,
    status: found.status,
    final: found.final,
    wall: found.wall,
    quote: found.quote === title ? undefined : found.quote,
    title,
    headline: content?.headline && shorten(content.headline, MAX_HEADING),
    fileTitle: !content && likely.title ? shorten(likely.title, MAX_HEADING) : undefined,
    keywords: keywords.map(markOfKeyword).join('') || undefined,
    published: likely.date,
    isSigned: certain.date || likely.authors ? true : undefined,
  };
  return { observation, certain };
}
