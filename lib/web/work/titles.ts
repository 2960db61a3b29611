import { partsOfTitle } from '../html/main-content.ts';
import { messageIn } from '../verdict/messages.ts';
import {
  isMostlyIn,
  joinedWordsOf,
  KEYWORD_MARK,
  keywordsOf,
  markOfKeyword,
  marksIn,
  shareAlphabet,
  shareFound,
  wordsOf,
} from '../verdict/words.ts';
import { headingsOf, type Observation } from './observation.ts';

/**
 * How a citation's title relates to a page, from the best to the worst. Editors shorten, translate and make up titles,
 * so only `shown` decides anything by itself.
 */
const MATCHES = ['shown', 'partly', 'label', 'differs', 'absent'] as const;

export type TitleMatch = (typeof MATCHES)[number];

/** A shorter title, such as "Biography", may be the editor's own label, which no headline need match. */
const HEADLINE_WORDS = 4;
/** A season counts by its first year. */
const YEARS = /(?<!\d)(?:19|20)\d\d(?:[-–/]\d{2,4})?(?!\d)/g;

/** Tools have copied addresses, and the titles of error pages and access barriers, into many citations. */
function isPlaceholder(title: string): boolean {
  const words = wordsOf(title);
  const isTerse = words.length < HEADLINE_WORDS || (words.length === HEADLINE_WORDS && words.includes('404'));
  return words.length === 0 || /^https?:\/\//i.test(title) || (isTerse && messageIn(title) !== undefined);
}

const ownHeadline = ({ headline, title = '' }: Observation): string => headline || (partsOfTitle(title)[0] ?? '');

function isShown(title: string, observation: Observation): boolean {
  const [cited, own] = [wordsOf(title), wordsOf(ownHeadline(observation))];
  const headings = wordsOf(headingsOf(observation));
  if (cited.length === 1) return cited.join() === own.join();
  // A title may carry the site's name, which all of the site's pages show, and its home page little else.
  const [first = 0, ...others] = partsOfTitle(title)
    .filter(Boolean)
    .map((part) => shareFound(wordsOf(part), headings));
  const hasEveryPart = first > 0 && !others.includes(0);
  if (observation.signals.some((signal) => /^(?:is-home|to-home|to-section|home-same|marked-home)$/.test(signal)))
    return first === 1 && hasEveryPart;
  return (isMostlyIn(cited, headings) && hasEveryPart) || (own.length > 2 && shareFound(own, cited) === 1);
}

function matchOf(title: string, observation: Observation): TitleMatch {
  if (isShown(title, observation)) return 'shown';
  const headings = headingsOf(observation);
  if (!shareAlphabet(title, headings)) return 'differs';
  const marks = (text: string): string[] => keywordsOf(text).map(markOfKeyword);
  const wanted = marks(title);
  const share = shareFound(wanted, [...marks(headings), ...marksIn(observation.keywords ?? '', KEYWORD_MARK)]);
  if (wanted.length > 1 && share < 0.3) return 'absent';
  if (share > 0.5 && share * wanted.length >= 2) return 'partly';
  return wordsOf(title).length < HEADLINE_WORDS ? 'label' : 'differs';
}

/** The best match among the titles. Nothing, if there is none to compare. */
export function matchTitles(titles: readonly string[], observation: Observation): TitleMatch | undefined {
  if (!observation.title && !observation.headline && !observation.keywords) return undefined;
  const matches = titles.filter((title) => !isPlaceholder(title)).map((title) => matchOf(title, observation));
  return MATCHES.find((match) => matches.includes(match));
}

const yearsIn = (text: string): number[] => text.match(YEARS)?.map((span) => Number(span.slice(0, 4))) ?? [];
const withoutYears = (text: string): string => joinedWordsOf(text.replace(YEARS, '0'));

/** Whether the title names a year, and the page is of another. `citedAt` sets apart titles that look ahead. */
export function isOtherEdition(title: string, observation: Observation, seenAt: number, citedAt: number): boolean {
  const cited = yearsIn(title);
  if (cited.length === 0) return false;
  const headline = ownHeadline(observation);
  const shown = yearsIn(`${headline} ${partsOfTitle(observation.title ?? '')[0]}`);
  if (cited.some((year) => shown.includes(year))) return false;
  const [seen = 0, read = 0] = [seenAt, citedAt].map((time) => new Date(time).getUTCFullYear());
  const isSeenTooEarly = cited.every((year) => year > seen + 1 && year <= read);
  const isSameSeries = shown.length > 0 && partsOfTitle(title).map(withoutYears).includes(withoutYears(headline));
  const isCurrentEdition = shown.some((year) => Math.abs(year - seen) <= 1);
  const [ofFile = 0] = yearsIn(observation.fileTitle ?? '');
  const isLaterFile = ofFile > Math.max(...cited) + 1 && ofFile <= seen + 1;
  return isSeenTooEarly || isSameSeries || isCurrentEdition || isLaterFile;
}
