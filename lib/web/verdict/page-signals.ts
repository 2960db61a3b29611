import { unescape as decodePercents } from 'node:querystring';
import { shorten } from '../../core/text.ts';
import { metaValues, type Part } from '../html/document.ts';
import { AMPLE_PROSE, type MainContent, textOfBlocks } from '../html/main-content.ts';
import { formatOf, suitsAddress } from '../page.ts';
import { isErrorAddress, isHome, isSpecific, moveBetween, namesDocument, siteOf, slugOf, wallAt } from './address.ts';
import { isWall, isWallBeyondApology, type Message, messageIn, messagesOf } from './messages.ts';
import { CHALLENGE_CODE, DISMAY, DOMAIN_MARKETS, PARKING_CODE, SPAM, SPAM_TOPIC } from './phrases.ts';
import { countOf, shapeOf } from './shape.ts';
import { canonicalOf, type Sight } from './sight.ts';
import type { Evidence, Found, Signal } from './signals.ts';
import type { Cause } from './verdict.ts';
import { fold, isMostlyIn, keywordsOf, shareAlphabet, shareFound, wordsOf } from './words.ts';

/** The signals that one reply gives by itself, with no further request and no citation. */

const STATUS_CAUSES: Record<number, Cause> = { 401: 'login', 402: 'paywall', 429: 'rate-limit', 451: 'legal' };
const CHALLENGE_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated'];
const SPAM_WORDS = new RegExp(SPAM.source, 'g');
const ERROR_CLASS = /(?:^|\s)(?:error-?404|page-404|(?:page-)?not-?found)(?:\s|$)/i;
/** A term in a heading counts twice. */
const SPAM_TERMS = 5;
const MAX_QUOTE = 100;

export function isMarket(requested: URL, final: URL): boolean {
  return DOMAIN_MARKETS.test(final.hostname) && !DOMAIN_MARKETS.test(requested.hostname);
}

/** Whether an address or a title gives reason to expect gambling or pills. */
export function expectsSpam(text: string): boolean {
  return SPAM_TOPIC.test(fold(text));
}

function refusalOf({ page }: Sight, content: MainContent | undefined): Cause | undefined {
  const { status, headers } = page;
  if (CHALLENGE_HEADERS.some((name) => headers[name])) return 'challenge';
  if (
    content &&
    content.prose === 0 &&
    countOf('a', content.document.parts) < 5 &&
    CHALLENGE_CODE.test(content.document.source)
  )
    return 'challenge';
  if (status === 202 || status === 204) return 'doubtful';
  if (status < 300 || status === 404 || status === 410) return undefined;
  return STATUS_CAUSES[status] ?? (status >= 500 ? 'server-error' : status >= 400 ? 'blocked' : 'bad-redirect');
}

const depthOf = (url: URL): number => url.pathname.split('/').filter(Boolean).length;

function ofAddress({ requested }: Sight): Found {
  const namesItem = isSpecific(requested) || namesDocument(requested);
  return {
    'is-home': isHome(requested),
    // `/news` or `/?campaign=x` may be another name for the home page.
    deep: namesItem || (!isHome(requested) && (depthOf(requested) > 1 || /\.\w+$/.test(requested.pathname))),
    'names-item': namesItem,
    'names-document': namesDocument(requested),
    'expects-spam': expectsSpam(decodePercents(requested.href)),
  };
}

function ofRedirect({ requested, final }: Sight): Found {
  const move = moveBetween(requested, final);
  const isOtherSite = siteOf(requested) !== siteOf(final);
  const depth = depthOf(requested);
  // An article may be number 404, but not at the top of its site.
  const isErrorPage =
    isErrorAddress(final) && (/^\/[^/]*\/?$/.test(final.pathname) || !/\/404\/?$/.test(final.pathname));
  const hasLeft = move !== 'same' && move !== 'kept';
  // `/story/the-name` may be the short form of `/story/the-name/a-slug-that-is-ignored`.
  const isItem = hasLeft && move !== 'home' && isSpecific(final) && !isErrorPage;
  return {
    'to-market': isMarket(requested, final),
    'to-wall': move !== 'kept' && !wallAt(requested) && wallAt(final) !== undefined,
    'to-error':
      move !== 'same' && isErrorAddress(final) && !/404|not.?found/i.test(requested.pathname + requested.search),
    'to-home': move === 'home',
    'to-section': (move === 'section' || move === 'parent') && !isItem,
    'to-elsewhere': move === 'elsewhere' || isItem,
    'to-item': isItem,
    'to-other-site': isOtherSite,
    moved: move !== 'same',
    'carries-address':
      hasLeft &&
      depth > 0 &&
      decodePercents(final.search + final.hash).includes(decodePercents(requested.pathname).slice(1)),
    // Short links and advertised addresses lead to home pages on purpose.
    'short-link': isOtherSite && depth === 1 && !requested.search && slugOf(requested).length < 3,
  };
}

function ofName({ requested, final }: Sight, content: MainContent, messages: Message[]): Found {
  const slug = slugOf(requested);
  const headings = `${content.title} ${content.headline ?? ''}`;
  // `example.org/atlas` may have grown into `atlas.example.org`, or into a site that is called Atlas.
  const names = fold(`${final.hostname} ${content.title}`);
  const isOwnSite = requested.host !== final.host && slug.length > 0 && slug.every((word) => names.includes(word));
  // "Page not found: /old-mill" only echoes the address. A story that is called "Not found" has that in its address.
  const isEcho = messages.some(({ kind, isHeading }) => kind === 'missing' && isHeading) && !messageIn(slug.join(' '));
  const named =
    isOwnSite || (!isEcho && isMostlyIn(slug, wordsOf(slug.length > 1 ? headings : (content.headline ?? ''))));
  const keywords = keywordsOf(slug.join(' '));
  if (named || keywords.length < 2 || slug.length < 3) return { named };
  const text = `${headings} ${textOfBlocks(content.blocks)}`;
  return { 'lacks-name': shareAlphabet(slug.join(''), headings) && shareFound(keywords, keywordsOf(text)) < 0.3 };
}

/** A server's own index is all that is left of a site only if it is empty. */
function indexesFiles({ title, document }: MainContent): boolean {
  const isEntry = ({ tag, attributes }: Part): boolean =>
    tag === 'a' && !/^(?:[?/.]|cgi-bin|$)/.test(attributes.href ?? '');
  return title.startsWith('Index of /') && document.parts.some(isEntry);
}

function ofWords(content: MainContent, messages: Message[]): Found {
  const says = (kind: Message['kind'], isHeading?: boolean): boolean =>
    messages.some((message) => message.kind === kind && (isHeading ?? message.isHeading) === message.isHeading);
  const headings = [content.title, content.headline ?? ''].map(fold);
  const termsIn = (text: string): number => new Set(text.match(SPAM_WORDS)).size;
  const inHeadings = termsIn(headings.join(' '));
  // A news story has one such word in its headline, and a few in its text.
  const isSpam =
    inHeadings > 0 && inHeadings + termsIn(fold(`${content.title} ${textOfBlocks(content.blocks)}`)) >= SPAM_TERMS;
  return {
    'error-message': says('missing'),
    'error-heading': says('missing', true),
    'error-text': says('missing', false),
    'absence-text': says('absent'),
    'error-number': says('number'),
    'error-hint': says('absent') || says('number') || says('hint') || headings.some((text) => DISMAY.test(text)),
    'parked-text': says('parked'),
    'host-text': says('site-gone') && !indexesFiles(content),
    spam: isSpam,
  };
}

function ofMarkup(sight: Sight, { document, prose }: MainContent): Found {
  const canonical = canonicalOf(sight);
  const body = document.parts.find(({ tag }) => tag === 'body');
  const [type = ''] = metaValues(document, 'og:type');
  const described = canonical && !isHome(canonical) && metaValues(document, 'og:title').length > 0;
  const isOwnAddress = described && /^(?:same|kept)$/.test(moveBetween(sight.final, canonical));
  const isDated = metaValues(document, 'article:published_time citation_title').length > 0;
  return {
    'marked-error':
      ERROR_CLASS.test(body?.attributes.class ?? '') ||
      /404|410/.test(metaValues(document, 'prerender-status-code').join()) ||
      (canonical && isErrorAddress(canonical) && !isErrorAddress(sight.requested)),
    'parking-code': prose < AMPLE_PROSE && PARKING_CODE.test(document.source),
    'marked-home': canonical && isHome(canonical) && !isHome(sight.final),
    described,
    declared: isDated || (isOwnAddress && !/^(?:website|)$/i.test(type)),
    scripted: document.scripts.length > 0,
  };
}

/** The message of a wall, if that is what the page has to say. A remark beside a work is none. */
function wallMessage(messages: Message[], content: MainContent, has: (signal: Signal) => boolean): Message | undefined {
  const saysMissing = has('error-message') || has('404');
  const showsWork = has('described') || has('declared') || (content.headline && has('picture'));
  return messages.find(({ kind, isHeading, text }) => {
    if (!isWall(kind) || (has('ample') && !has('gate'))) return false;
    // Error pages also apologise, offer a login and mention cookies.
    if (saysMissing) return kind !== 'consent' && kind !== 'login' && isWallBeyondApology(text);
    if (kind === 'paywall') return has('named') || !has('listing');
    if (isHeading) return !has('listing') && (!has('content') || !has('menu') || messageIn(content.title) === kind);
    return has('bare') && !has('listing') && !showsWork;
  });
}

/** A password field stands where the text should. Error pages offer a login too. */
function asksPassword({ parts }: MainContent, has: (signal: Signal) => boolean): boolean {
  const saysMissing = has('error-message') || has('error-hint') || has('404') || has('410');
  return has('named') && has('bare') && !saysMissing && parts.some(({ attributes }) => attributes.type === 'password');
}

export function evidenceOf(sight: Sight): Evidence {
  const { requested, final, page, content } = sight;
  const isRedirected = final.href !== requested.href;
  const refusal = refusalOf(sight, content);
  const signals: Signal[] = page.status === 404 || page.status === 410 ? [`${page.status}`] : [];
  const has = (signal: Signal): boolean => signals.includes(signal);
  const add = (found: Found): void => {
    for (const signal of Object.keys(found) as Signal[]) if (found[signal]) signals.push(signal);
  };
  add({ refused: refusal !== undefined, 'retry-after': page.headers['retry-after'] !== undefined });
  add(ofAddress(sight));
  if (isRedirected) add(ofRedirect(sight));
  let message: Message | undefined;
  let wall = refusal ?? (has('to-wall') ? wallAt(final) : undefined);
  if (content) {
    const messages = messagesOf(content);
    const shape = shapeOf(page, content, messages);
    // A 404 is not followed, but the browser would be sent on.
    if (sight.onward && decodePercents(sight.onward.href).includes(decodePercents(final.pathname))) shape.app = true;
    for (const found of [ofName(sight, content, messages), ofWords(content, messages), ofMarkup(sight, content), shape])
      add(found);
    const walled = wallMessage(messages, content, has);
    if (walled) signals.push(walled.isHeading && walled.kind !== 'paywall' ? 'wall-heading' : 'wall-text');
    else if (asksPassword(content, has)) {
      signals.push('wall-text');
      wall ??= 'login';
    }
    if (walled && isWall(walled.kind) && (!wall || walled.kind === 'challenge')) wall = walled.kind;
    message = walled ?? messages.find(({ kind }) => kind === 'parked') ?? messages.find(({ kind }) => !isWall(kind));
  } else signals.push(formatOf(page) === 'file' && suitsAddress(page) ? 'file' : 'unreadable');
  const quote = message?.text ?? content?.title;
  return {
    signals,
    status: page.status,
    final: isRedirected ? shorten(final.href, 2 * MAX_QUOTE) : undefined,
    wall,
    quote: quote ? shorten(quote, MAX_QUOTE) : undefined,
  };
}
