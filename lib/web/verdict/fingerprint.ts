import { type Block, isParagraph, type MainContent, mainContentOf, readingLength } from '../html/main-content.ts';
import { formatOf, type WebPage } from '../page.ts';
import { joinedWordsOf, markOf, marksIn, shareFound, wordsOf } from './words.ts';

/** Short marks for the words of the title and for the first sentences, or for the first pieces of a file. */
export interface Fingerprint {
  title: string;
  body: string;
  file?: true;
  /** The page was cut short, so what it lacks says nothing. */
  cut?: true;
}

const TITLE_WORDS = 14;
const SENTENCES = 40;
const MIN_SENTENCE = 25;
const PROSE_TO_READ = 8000;
const MIN_PROSE_IF_CUT = 400;
const FILE_PIECES = 16;
const FILE_PIECE = 1024;

function articleOf({ blocks }: MainContent): Block[] {
  const headline = blocks.findIndex(({ level }) => level === 1);
  const choices = [blocks.slice(headline + 1).filter(isParagraph), blocks.filter(isParagraph)];
  return choices.find((paragraphs) => paragraphs.length > 0) ?? blocks;
}

/** The marks of the first texts that differ. */
function marksOf(texts: string[], limit: number, normalize: (text: string) => string = String): string {
  const seen = new Set<string>();
  for (const text of texts) if (seen.size < limit) seen.add(normalize(text));
  let marks = '';
  for (const text of seen) marks += markOf(text);
  return marks;
}

function sentencesOf(article: Block[]): string[] {
  const [long, short]: [string[], string[]] = [[], []];
  for (const { text } of article) {
    if (long.length >= 2 * SENTENCES) break;
    for (const sentence of text.split(/[.!?؟।] |[。！？]/))
      (readingLength(sentence) >= MIN_SENTENCE ? long : short).push(sentence);
  }
  return (long.length > 0 ? long : short).slice(0, 2 * SENTENCES);
}

const fingerprints = new WeakMap<WebPage, Fingerprint>();

/** Spares parsing a page whose fingerprint is known from an identical one. */
export function noteFingerprint(page: WebPage, fingerprint: Fingerprint): void {
  fingerprints.set(page, fingerprint);
}

export function fingerprintOf(page: WebPage): Fingerprint {
  const known = fingerprints.get(page);
  if (known) return known;
  const cut = page.truncated ? { cut: true as const } : {};
  if (formatOf(page) !== 'html') {
    const count = Math.min(FILE_PIECES, (page.truncated ? Math.floor : Math.ceil)(page.bytes.length / FILE_PIECE));
    const pieces = Array.from({ length: count }, (_, at) =>
      page.bytes.subarray(at * FILE_PIECE, (at + 1) * FILE_PIECE),
    );
    return { title: '', body: pieces.map((piece) => markOf(piece)).join(''), file: true, ...cut };
  }
  const content = mainContentOf(page, PROSE_TO_READ);
  // What comes before the article is the site's, and would match any of its pages or none.
  const isCutEarly = page.truncated && content.prose < MIN_PROSE_IF_CUT;
  return {
    title: marksOf(wordsOf(content.title), TITLE_WORDS),
    body: isCutEarly ? '' : marksOf(sentencesOf(articleOf(content)), SENTENCES, joinedWordsOf),
    ...cut,
  };
}

/** The share of one text that the other holds. Its opening counts most, since comments and teasers come last. */
function coverage(of: string[], within: string[]): number {
  const present = new Set(within);
  let [held, all] = [0, 0];
  for (const [at, mark] of of.entries()) {
    all += 1 / (at + 6);
    if (present.has(mark)) held += 1 / (at + 6);
  }
  return held / all;
}

/** Whether two fingerprints are of the same article or file. */
export function resembles(a: Fingerprint, b: Fingerprint): boolean {
  if (a.file || b.file) return a.file === b.file && (a.body.startsWith(b.body) || b.body.startsWith(a.body));
  const [titleA, titleB] = [marksIn(a.title), marksIn(b.title)];
  const sameTitle = a.title === b.title || shareFound(titleA, titleB) + shareFound(titleB, titleA) >= 1.4;
  const [shorter, longer] = a.body.length <= b.body.length ? [a, b] : [b, a];
  if (!shorter.body) return sameTitle && a.title !== '' && Boolean(shorter.cut || !longer.body);
  const [few, many] = [marksIn(shorter.body), marksIn(longer.body)];
  // A teaser is wholly within its article, and is no copy of it.
  if (!shorter.cut && coverage(many, few) < 0.25) return false;
  // Editors change headlines, but a few shared sentences under another headline may be the site's own small print.
  return sameTitle ? coverage(few, many) >= 0.55 : few.length >= 8 && coverage(few, many) >= 0.85;
}
