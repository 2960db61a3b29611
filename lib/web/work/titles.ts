import { partsOfTitle } from '../html/main-content.ts';
import { messageIn } from '../verdict/messages.ts';
import { isMostlyIn, keywordsOf, markOf, marksIn, shareAlphabet, shareFound, wordsOf } from '../verdict/words.ts';
import { KEYWORD_MARK, type Observation } from './observation.ts';

/**
 * How a citation's title relates to a page, from the best to the worst. Editors shorten, translate and make up titles,
 * so only `shown` and `other-edition` decide anything by themselves.
 */
const MATCHES = ['shown', 'partly', 'label', 'differs', 'absent', 'other-edition'] as const;

export type TitleMatch = (typeof MATCHES)[number];

/** A shorter title, such as "Biography", may be the editor's own label, which no headline need match. */
const HEADLINE_WORDS = 4;
const YEAR = /^(?:19|20)\d\d$/;

const isPlaceholder = (title: string): boolean =>
  wordsOf(title).length <= HEADLINE_WORDS && messageIn(title) !== undefined;

function matchOf(
  title: string,
  { signals, title: pageTitle = '', headline = '', keywords = '' }: Observation,
): TitleMatch {
  const [cited, headings] = [wordsOf(title), wordsOf(`${pageTitle} ${headline}`)];
  const own = wordsOf(headline || (partsOfTitle(pageTitle)[0] ?? ''));
  const [years, shownYears] = [cited, headings].map((words) => words.filter((word) => YEAR.test(word)));
  const undated = cited.filter((word) => !YEAR.test(word));
  if (years?.length && shownYears?.length && shareFound(years, shownYears) === 0 && isMostlyIn(undated, headings))
    return 'other-edition';
  // A title may carry the site's name, which all of the site's pages show.
  const hasEveryPart = partsOfTitle(title).every((part) => !part || shareFound(wordsOf(part), headings) > 0);
  const isFrontPage = signals.some((signal) => /^(?:to-home|to-section|home-same|marked-home)$/.test(signal));
  const isShown =
    (cited.length > 1 ? isMostlyIn(cited, headings) && hasEveryPart : cited.join() === own.join()) ||
    (own.length > 2 && !isFrontPage && shareFound(own, cited) === 1);
  if (isShown) return 'shown';
  if (!shareAlphabet(title, `${pageTitle} ${headline}`)) return 'differs';
  const marks = (text: string): string[] => keywordsOf(text).map((word) => markOf(word, KEYWORD_MARK));
  const wanted = marks(title);
  const found = [...marks(`${pageTitle} ${headline}`), ...marksIn(keywords, KEYWORD_MARK)];
  const share = shareFound(wanted, found);
  if (wanted.length > 1 && share < 0.3) return 'absent';
  if (share > 0.5 && share * wanted.length >= 2) return 'partly';
  return cited.length < HEADLINE_WORDS ? 'label' : 'differs';
}

/** How each of the titles under which a page cites one link matches, the best first. */
export function matchTitles(titles: readonly string[], observation: Observation): TitleMatch[] {
  if (!observation.title && !observation.headline && !observation.keywords) return [];
  // Tools have copied the titles of error pages and walls into many citations.
  const real = titles.filter(
    (title) => wordsOf(title).length > 0 && !/^https?:\/\//i.test(title) && !isPlaceholder(title),
  );
  const matches = real.map((title) => matchOf(title, observation));
  return MATCHES.filter((match) => matches.includes(match));
}
