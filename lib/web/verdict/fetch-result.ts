import { STATUS_CODES } from 'node:http';
import { digest } from '../../core/text.ts';
import { metaValues } from '../html/document.ts';
import { LITTLE_PROSE, type MainContent, openingContentOf, textOfBlocks } from '../html/main-content.ts';
import { formatOf, type WebPage } from '../page.ts';
import { shareFound, wordsOf } from './words.ts';

/** What one request showed, after its redirects. */
export interface FetchResult {
  requested: URL;
  final: URL;
  page: WebPage;
  /** Only a web page has one. */
  content?: MainContent;
  /** Where a page with nothing of its own sends the browser. */
  onward?: URL;
}

/** What is kept of a fetch result to compare it with others. */
export interface PageSignature {
  title: string;
  words: string[];
}

const PROMPT_REFRESH = /^\s*(?:\d|10)(?:\.\d+)? ?[;,] ?(?:url ?= ?)?['"]?([^'"]+)/i;
const SCRIPTED_REDIRECT =
  /^\s*(?:(?:window|document|top|self)\.)?location(?:(?:\.href)? ?= ?|\.(?:replace|assign)\()["']([^"']{1,2000})["']\)?;?\s*$/i;

function onwardFrom({ document, prose }: MainContent): string | undefined {
  if (prose >= LITTLE_PROSE) return undefined;
  const refresh = PROMPT_REFRESH.exec(metaValues(document, 'refresh')[0] ?? '')?.[1];
  if (refresh || document.parts.filter(({ tag }) => tag === 'a').length >= 3) return refresh;
  return document.scripts.map((script) => SCRIPTED_REDIRECT.exec(document.decode(script))?.[1]).find(Boolean);
}

export function fetchResultOf(requested: URL, page: WebPage): FetchResult {
  const final = page.url === requested.href ? requested : (URL.parse(page.url) ?? requested);
  if (formatOf(page) !== 'html') return { requested, final, page };
  const content = openingContentOf(page);
  const target = onwardFrom(content);
  const onward = target ? URL.parse(target, final.href) : undefined;
  return { requested, final, page, content, onward: onward?.protocol.startsWith('http') ? onward : undefined };
}

/** The page's own word for its address. */
export function canonicalOf({ final, content }: FetchResult): URL | undefined {
  const canonical = content && (content.document.canonical ?? metaValues(content.document, 'og:url')[0]);
  return (canonical && URL.parse(canonical, final.href)) || undefined;
}

export const statusLine = (status: number): string => `${status} ${STATUS_CODES[status] ?? ''}`.trim();

/** Leaves out numbers and the words of the address, which error pages like to repeat. */
export function signatureOf({ requested, page, content }: FetchResult): PageSignature {
  if (!content) return { title: digest(page.bytes.toString('latin1', 0, 4096)), words: [] };
  const echo = requested.pathname.split('/').findLast(Boolean) ?? '';
  const spoken = wordsOf(echo.replace(/\.\w+$/, '')).join(' ');
  const own = (text: string): string[] => {
    const words = wordsOf(text.replace(/\S{0,200}\/\S*/g, '')).join(' ');
    return wordsOf(spoken.length > 5 ? words.replaceAll(spoken, '') : words).filter((word) => !/\d/.test(word));
  };
  return { title: own(content.title).join(' '), words: [...new Set(own(textOfBlocks(content.blocks).slice(0, 3000)))] };
}

export function isSimilar(a: PageSignature, b: PageSignature): boolean {
  if (a.title !== b.title) return false;
  return (
    a.words.length + b.words.length === 0 ||
    Math.min(shareFound(a.words, b.words), shareFound(b.words, a.words)) >= 0.75
  );
}
