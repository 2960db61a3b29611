import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { shorten } from '../../core/text.ts';
import { parseLink } from '../../core/url.ts';
import type { PageMetadata } from '../metadata/extract.ts';
import { contentTypeOf, type WebPage } from '../page.ts';
import { fetchResultOf } from '../verdict/fetch-result.ts';
import { type Fingerprint, fingerprintOf, noteFingerprint } from '../verdict/fingerprint.ts';
import { evidenceOf, hasSignalHeader } from '../verdict/page-signals.ts';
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

/** What a snapshot gives if it is identical to a living page, and was made from `settledAt` on. */
interface Analysis {
  observation: Observation;
  certain: PageMetadata;
  fingerprint: Fingerprint;
  settledAt: number;
}

/**
 * A snapshot of a static page has the very bytes that the check has just analysed. Entries are JSON, which has a known
 * size and keeps no part of the page alive. About 7,000 fit.
 */
const analyses = new LRUCache<string, string>({
  maxSize: 6_000_000,
  sizeCalculation: (json, key) => json.length + key.length + 100,
});

/** Covers all that an analysis depends on, apart from the time. */
function keyOf(requested: URL, page: WebPage): string | undefined {
  if (page.status !== 200 || hasSignalHeader(page)) return undefined;
  const content = hash('sha256', page.bytes, 'base64');
  return hash(
    'sha256',
    JSON.stringify([content, requested.href, page.url, contentTypeOf(page), page.truncated]),
    'base64',
  );
}

function earlierAnalysis(requested: URL, page: WebPage, seenAt: number): Analysis | undefined {
  const key = analyses.size > 0 && keyOf(requested, page);
  const json = key && analyses.get(key);
  const analysis: Analysis | undefined = json ? JSON.parse(json) : undefined;
  return analysis && seenAt >= analysis.settledAt ? analysis : undefined;
}

export const headingsOf = ({ title = '', headline = '' }: Observation): string => `${title} ${headline}`;

/** `evidence` is a check's, with its probes. A snapshot has only what it shows by itself. */
export async function observe(
  link: string,
  page: WebPage,
  seenAt: number,
  evidence?: LinkEvidence,
): Promise<{ observation: Observation; certain: PageMetadata }> {
  const requested = parseLink(link) ?? new URL('about:blank');
  const earlier = evidence ? undefined : earlierAnalysis(requested, page, seenAt);
  if (earlier) {
    noteFingerprint(page, earlier.fingerprint);
    return { observation: earlier.observation, certain: earlier.certain };
  }
  const fetched = fetchResultOf(requested, page);
  const { content, onward } = fetched;
  extractor ??= import('../metadata/extract.ts');
  const { likely, certain, settledAt } = await (await extractor).readMetadata(page, seenAt);
  const keywords = firstKeywordsOf(content?.blocks.map(({ text }) => text) ?? [], KEYWORDS)
    .map(markOfKeyword)
    .join('');
  const title = content?.title ? shorten(content.title, MAX_HEADING) : undefined;
  const observationOf = ({ signals, status, final, wall, quote }: LinkEvidence): Observation => ({
    signals,
    status,
    final,
    wall,
    quote: quote === title ? undefined : quote,
    title,
    headline: content?.headline && shorten(content.headline, MAX_HEADING),
    fileTitle: !content && likely.title ? shorten(likely.title, MAX_HEADING) : undefined,
    keywords: keywords || undefined,
    published: likely.date,
    isSigned: certain.date || likely.authors ? true : undefined,
  });
  // No snapshot of where it sends the browser was read.
  const asSnapshot = (): Observation =>
    observationOf(onward ? { ...evidenceOf(fetched), signals: ['blank'] } : evidenceOf(fetched));
  if (!evidence) return { observation: asSnapshot(), certain };
  const key = content && seenAt >= settledAt && keyOf(requested, page);
  if (key) {
    const analysis: Analysis = {
      observation: asSnapshot(),
      certain,
      fingerprint: fingerprintOf(page),
      settledAt: Math.max(settledAt, 0),
    };
    noteFingerprint(page, analysis.fingerprint);
    analyses.set(key, JSON.stringify(analysis));
  }
  return { observation: observationOf(evidence), certain };
}
