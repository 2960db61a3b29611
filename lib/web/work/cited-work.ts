import { DAY } from '../../core/time.ts';
import { isSpecific, parseLink, routeOf, slugOf } from '../verdict/address.ts';
import { expectsSpam } from '../verdict/page-signals.ts';
import { decide } from '../verdict/rules.ts';
import type { Signal } from '../verdict/signals.ts';
import type { Judgement } from '../verdict/verdict.ts';
import { isMostlyIn, wordsOf } from '../verdict/words.ts';
import type { Observation } from './observation.ts';
import { matchTitles, type TitleMatch } from './titles.ts';

/** What a citation says of its source. */
export interface Citation {
  /** As written, with its fragment. */
  url: string;
  titles?: readonly string[];
  /** When the work was published. */
  date?: number;
  accessDate?: number;
}

/** How well a page is shown to be the work. */
export interface Work {
  isWork: true;
  /** Its headline is the citation's title, or what the address names. */
  isNamed: boolean;
  /** Another capture could show more clearly that it is the work. */
  couldBeBettered: boolean;
  /** Values may be taken from it: it has no other title than was cited, and no later date. */
  givesMetadata: boolean;
}

export type Identification = Work | { isWork: false; reason: string };

/** Dates are written in local time, and archives keep UTC. */
const TIME_ZONES = DAY;
/** A citation's date may be only a year. */
const YEAR = 366 * DAY;

/** The link's verdict for one citation: the same table, with what the citation's title adds. */
export function verdictFor(observation: Observation, { titles = [] }: Pick<Citation, 'titles'>): Judgement {
  const [match] = matchTitles(titles, observation);
  const signals = new Set(observation.signals);
  if (match === 'shown') signals.add('named').delete('lacks-name');
  else if (match === 'absent' && !signals.has('named')) signals.add('lacks-name');
  if (titles.some(expectsSpam)) signals.add('expects-spam');
  return decide({ ...observation, signals: [...signals], quote: observation.quote ?? observation.title });
}

/** Whether a page has next to no word of the citation's title, and is not what its address names either. */
export function lacksTitle(observation: Observation, { titles = [] }: Pick<Citation, 'titles'>): boolean {
  return matchTitles(titles, observation)[0] === 'absent' && !observation.signals.includes('named');
}

/** No capture from before this time can show the work. */
export function earliestOf({ date, accessDate }: Pick<Citation, 'date' | 'accessDate'>): number {
  return date === undefined ? 0 : Math.min(date, accessDate ?? date) - TIME_ZONES;
}

/** All that the question turns on. */
interface Case {
  has(signal: Signal): boolean;
  match: TitleMatch | undefined;
  /** The page's headline is the citation's title, or what its address names. */
  isNamed: boolean;
  /** It has none of the words that the title or the address promise. */
  isDisputed: boolean;
  /** Its markup declares a dated work, or it has some text under a byline or a date. */
  isSignedText: boolean;
  /** The redirects ended at an address that names it. */
  isAtItsName: boolean;
  hasRoute: boolean;
  isOlderThanWork: boolean;
  isDatedAfterCiting: boolean;
}

type Objection = [applies: (facts: Case) => boolean, reason: string];

const OBJECTIONS: Objection[] = [
  [({ isOlderThanWork }) => isOlderThanWork, 'It is older than the work that is cited'],
  [({ match }) => match === 'other-edition', "It is another year's edition"],
  [
    ({ hasRoute, isNamed }) => hasRoute && !isNamed,
    "Only the site's scripts can show what the address names after its #",
  ],
  [({ has, match }) => has('bare') && has('error-hint') && match !== 'shown', 'It may be an error page'],
];

/** A web page that nothing names as the work must be a real text, where and when the work should be. */
const OBJECTIONS_IF_UNNAMED: Objection[] = [
  [({ has }) => has('gate'), 'It may be a wall or a portal'],
  [
    ({ has, match, isSignedText }) =>
      !has('content') && !isSignedText && match !== 'partly' && !(has('is-home') && (has('menu') || has('listing'))),
    'It has no real text, and nothing names it as the work',
  ],
  [
    ({ has, isDisputed }) => has('listing') && !has('is-home') && !has('declared') && (isDisputed || has('names-item')),
    'It is a list of other pages',
  ],
  [({ has, isDisputed }) => has('marked-home') && isDisputed && !has('ample'), 'It calls itself the home page'],
  [({ has }) => has('names-document') && !has('ample'), 'It is a web page in the place of a document'],
  [({ has, match }) => has('moved') && match === 'absent', 'It redirects to a page under another title'],
  [
    ({ has, isSignedText, isAtItsName }) => has('to-elsewhere') && !has('ample') && !isSignedText && !isAtItsName,
    'It redirects to a page that is not shown to be the work',
  ],
  [
    ({ has, isDatedAfterCiting }) => isDatedAfterCiting && !has('is-home'),
    'It is dated after it was cited, and does not bear the title',
  ],
];

function caseOf(observation: Observation, citation: Citation, seenAt: number, match: TitleMatch | undefined): Case {
  const { signals, title = '', headline = '', published = '', final = '', isSigned } = observation;
  const has = (signal: Signal): boolean => signals.includes(signal);
  const headings = wordsOf(`${title} ${headline}`);
  const names = (address: URL | null | undefined): boolean =>
    address ? slugOf(address).length > 1 && isMostlyIn(slugOf(address), headings) : false;
  const url = parseLink(citation.url);
  const route = url && routeOf(url);
  const landing = URL.parse(final);
  const citedBy = citation.accessDate ?? (citation.date ?? Number.POSITIVE_INFINITY) + YEAR;
  return {
    has,
    match,
    // One word of an address is soon found in a notice.
    isNamed: match === 'shown' || names(route ?? url) || (!route && has('named') && !has('bare')),
    isDisputed: match === 'absent' || has('lacks-name'),
    isSignedText: (has('declared') && published !== '') || (isSigned === true && !has('bare')),
    isAtItsName: landing !== null && isSpecific(landing) && names(landing),
    hasRoute: route !== undefined,
    isOlderThanWork: seenAt < earliestOf(citation),
    isDatedAfterCiting: Date.parse(published) > citedBy + 2 * TIME_ZONES,
  };
}

/**
 * Is this page the cited work? It is asked before any capture is cited and any value is written, and the answer is no
 * unless the page gives evidence. `seenAt` is when the page was fetched or captured.
 */
export function identify(observation: Observation, citation: Citation, seenAt: number): Identification {
  const { verdict, reason } = verdictFor(observation, citation);
  if (verdict !== 'alive') return { isWork: false, reason };
  const matches = matchTitles(citation.titles ?? [], observation);
  const facts = caseOf(observation, citation, seenAt, matches[0]);
  const { has, match, isNamed, isDisputed, isDatedAfterCiting } = facts;
  const objections = isNamed || has('file') ? OBJECTIONS : [...OBJECTIONS, ...OBJECTIONS_IF_UNNAMED];
  const objection = objections.find(([applies]) => applies(facts));
  if (objection) return { isWork: false, reason: objection[1] };
  return {
    isWork: true,
    isNamed,
    couldBeBettered: isNamed ? has('bare') : isDisputed || match === 'differs' || match === 'partly',
    givesMetadata: !isDatedAfterCiting && matches.every((each) => each === 'shown' || each === 'label'),
  };
}
