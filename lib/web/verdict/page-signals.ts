import { unescape as decodePercents } from 'node:querystring';
import { shorten } from '../../core/text.ts';
import { metaValues, type Part } from '../html/document.ts';
import {
  AMPLE_PROSE,
  LITTLE_PROSE,
  type MainContent,
  proseIn,
  readingLength,
  textOfBlocks,
} from '../html/main-content.ts';
import { formatOf } from '../page.ts';
import { isErrorAddress, isHome, isSpecific, moveBetween, namesDocument, siteOf, slugOf, wallAt } from './address.ts';
import { isWall, isWallBeyondApology, type Message, messageIn, messagesOf } from './messages.ts';
import { CHALLENGE_CODE, DISMAY, DOMAIN_MARKETS, PARKING_CODE, SPAM, WALL_HINT } from './phrases.ts';
import { canonicalOf, type Sight } from './sight.ts';
import type { Evidence, Signal } from './signals.ts';
import type { Cause } from './verdict.ts';
import { fold, isMostlyIn, keywordsOf, shareAlphabet, shareFound, wordsOf } from './words.ts';

/** The signals that one reply gives by itself, with no further request and no citation. */

type Found = Partial<Record<Signal, boolean>>;

const STATUS_CAUSES: Record<number, Cause> = { 401: 'login', 402: 'paywall', 429: 'rate-limit', 451: 'legal' };
const CHALLENGE_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated'];
const SPAM_WORDS = new RegExp(SPAM.source, 'g');
const ERROR_CLASS = /(?:^|\s)(?:error-?404|page-404|(?:page-)?not-?found)(?:\s|$)/i;
const APP_MOUNT = /^(?:root|app|__next|__nuxt|___gatsby)$/;
const PLAYER = /^(?:video|audio|embed|object)$/;
const FEW_WORDS = 20;
/** An error message and a line of advice. */
const BARE_PROSE = 200;
/** Three rows of a name and a value. */
const FACTS = 6;
const TEASERS = 4;
/** Pages of headings, lists and captions have no paragraphs. */
const MUCH_TEXT = 800;
const GALLERY = 3;
const FEW_BLOCKS = 8;
/** A site's menus have more links than this, and most walls have fewer. */
const MENU_LINKS = 10;
const SPAM_TERMS = 3;
const MAX_QUOTE = 100;

export function isMarket(requested: URL, final: URL): boolean {
  return DOMAIN_MARKETS.test(final.hostname) && !DOMAIN_MARKETS.test(requested.hostname);
}

/** Whether an address or a title gives reason to expect gambling or pills. */
export function expectsSpam(text: string): boolean {
  const folded = fold(text);
  return SPAM.test(folded) || /(?<![a-z])(?:bets?(?![a-z])|gambl|bookmak|lotter|pharma)/.test(folded);
}

function refusalOf({ page }: Sight, content: MainContent | undefined): Cause | undefined {
  const { status, headers } = page;
  if (CHALLENGE_HEADERS.some((name) => headers[name])) return 'challenge';
  if (content && content.prose === 0 && linksIn(content) < 5 && CHALLENGE_CODE.test(content.document.source))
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
    'to-error': move !== 'same' && isErrorAddress(final) && !/404|not.?found/i.test(requested.href),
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

function ofName({ requested, final }: Sight, content: MainContent): Found {
  const slug = slugOf(requested);
  const headings = `${content.title} ${content.headline ?? ''}`;
  // `example.org/atlas` may have grown into `atlas.example.org`, or into a site that is called Atlas.
  const names = fold(`${final.hostname} ${content.title}`);
  const isOwnSite = requested.host !== final.host && slug.length > 0 && slug.every((word) => names.includes(word));
  const named = isOwnSite || isMostlyIn(slug, wordsOf(slug.length > 1 ? headings : (content.headline ?? '')));
  const keywords = keywordsOf(slug.join(' '));
  if (named || keywords.length < 2 || slug.length < 3) return { named };
  const text = `${headings} ${textOfBlocks(content.blocks)}`;
  return { 'lacks-name': shareAlphabet(slug.join(''), headings) && shareFound(keywords, keywordsOf(text)) < 0.3 };
}

function ofWords(content: MainContent, messages: Message[]): Found {
  const says = (kind: Message['kind'], isHeading?: boolean): boolean =>
    messages.some((message) => message.kind === kind && (isHeading ?? message.isHeading) === message.isHeading);
  const headings = [content.title, content.headline ?? ''].map(fold);
  const isSpam =
    headings.some((text) => SPAM.test(text)) &&
    new Set(fold(`${content.title} ${textOfBlocks(content.blocks)}`).match(SPAM_WORDS)).size >= SPAM_TERMS;
  return {
    'error-message': says('missing'),
    'error-heading': says('missing', true),
    'error-text': says('missing', false),
    'absence-text': says('absent'),
    'error-number': says('number'),
    'error-hint': says('absent') || says('number') || says('hint') || headings.some((text) => DISMAY.test(text)),
    'parked-text': says('parked'),
    'host-text': says('site-gone'),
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

const linksIn = ({ document }: MainContent): number => countOf('a', document.parts);
const inputType = ({ tag, attributes }: Part): string => (tag === 'input' ? (attributes.type ?? 'text') : tag);

/** A page for a report or a data set may hold little but the link to its file. */
function offersFile({ parts, document, headline = '' }: MainContent): boolean {
  const name = keywordsOf(headline);
  return parts.some(({ tag, attributes, start, end }) => {
    const target = tag === 'a' && URL.parse(attributes.href ?? '', 'file:///');
    return target && namesDocument(target) && isMostlyIn(name, keywordsOf(document.text.slice(start, end)));
  });
}

const countOf = (wanted: string, parts: Part[]): number => parts.filter(({ tag }) => tag === wanted).length;

/** An error page offers links. A wall offers a button, a password field or a script that lets the reader through. */
function isGate(content: MainContent, hasContent: boolean, isBare: boolean): boolean {
  const { document, blocks, parts } = content;
  const links = linksIn(content);
  if (links >= MENU_LINKS && !(isBare && blocks.length < FEW_BLOCKS)) return false;
  const types = new Set(parts.map((part) => inputType(part).toLowerCase()));
  const hasButton = document.parts.some((part) => !part.aside && /^(?:button|submit|checkbox)$/i.test(inputType(part)));
  const isSearch = (types.has('text') || types.has('search')) && !types.has('password');
  if (links < MENU_LINKS / 2 && hasButton && !isSearch) return true;
  if (hasContent) return false;
  if (links === 0 && document.scripts.length > 0 && !types.has('img')) return true;
  return types.has('password') || (!types.has('img') && WALL_HINT.test(fold(textOfBlocks(blocks))));
}

/** It shows a reader next to nothing, or nothing until its scripts have run. */
function isBlank({ page }: Sight, content: MainContent): boolean {
  const { blocks, parts, document, teasers, prose } = content;
  if (page.truncated && prose === 0) return true;
  if (countOf('frame', parts) > 0) return false;
  if (teasers.length > 0 || document.text.length >= MUCH_TEXT * 2 || countOf('img', parts) >= GALLERY) return false;
  const text = textOfBlocks(blocks);
  if (document.scripts.length === 0) return text === '' && countOf('a', parts) < 3 && countOf('img', parts) === 0;
  if (readingLength(text) < FEW_WORDS) return !/ \w+\.$|。$/.test(text);
  const isApp = document.parts.some(({ tag, attributes }) => tag === 'app-root' || APP_MOUNT.test(attributes.id ?? ''));
  return prose === 0 && readingLength(text) < BARE_PROSE && (isApp || /javascript|\bloading/i.test(text));
}

/** Teasers, and no text of its own. They say more than the names in a list of countries or languages do. */
function isListing({ teasers, prose, longestRun }: MainContent): boolean {
  const told = teasers.reduce((total, length) => total + length, prose);
  return teasers.length >= TEASERS && longestRun < LITTLE_PROSE && told >= teasers.length * FEW_WORDS;
}

function ofShape(sight: Sight, content: MainContent, messages: Message[]): Found {
  const { blocks, parts, cells } = content;
  const own = blocks.filter((block) => !messages.some(({ text }) => text === block.text));
  const prose = proseIn(own);
  const hasContent =
    prose >= LITTLE_PROSE ||
    cells >= FACTS ||
    readingLength(textOfBlocks(own)) >= MUCH_TEXT ||
    parts.some(({ tag }) => PLAYER.test(tag)) ||
    offersFile(content);
  const bare = !hasContent && prose < BARE_PROSE;
  return {
    blank: !hasContent && isBlank(sight, content),
    bare,
    content: hasContent,
    ample: prose >= AMPLE_PROSE,
    listing: isListing(content),
    menu: linksIn(content) >= MENU_LINKS,
    gate: isGate(content, hasContent, bare),
  };
}

/** The message of a wall, if that is what the page has to say. A remark beside a work is none. */
function wallMessage(messages: Message[], content: MainContent, found: Found): Message | undefined {
  const saysMissing = found['error-message'] || found[404];
  const showsWork = found.described || found.declared || (content.headline && countOf('img', content.parts) > 0);
  return messages.find(({ kind, isHeading, text }) => {
    if (!isWall(kind) || (found.ample && !found.gate)) return false;
    // Error pages also apologise, offer a login and mention cookies.
    if (saysMissing) return kind !== 'consent' && kind !== 'login' && isWallBeyondApology(text);
    if (kind === 'paywall') return found.named || !found.listing;
    if (isHeading) return found.bare || !found.menu || messageIn(content.title) === kind;
    return !found.content && !found.listing && !showsWork && (found.bare || !found.menu);
  });
}

export function evidenceOf(sight: Sight): Evidence {
  const { requested, final, page, content } = sight;
  const isRedirected = final.href !== requested.href;
  const refusal = refusalOf(sight, content);
  const found: Found = {
    refused: refusal !== undefined,
    404: page.status === 404,
    410: page.status === 410,
    'retry-after': page.headers['retry-after'] !== undefined,
    ...ofAddress(sight),
    ...(isRedirected && ofRedirect(sight)),
  };
  let message: Message | undefined;
  let wall = refusal ?? (found['to-wall'] ? wallAt(final) : undefined);
  if (content) {
    const messages = messagesOf(content);
    Object.assign(found, ofName(sight, content), ofWords(content, messages), ofMarkup(sight, content));
    Object.assign(found, ofShape(sight, content, messages));
    const walled = wallMessage(messages, content, found);
    found['wall-text'] = walled !== undefined;
    if (walled && isWall(walled.kind) && (!wall || walled.kind === 'challenge')) wall = walled.kind;
    message = walled ?? messages.find(({ kind }) => kind === 'parked') ?? messages.find(({ kind }) => !isWall(kind));
  } else found[formatOf(page) === 'file' ? 'file' : 'unreadable'] = true;
  const signals = (Object.keys(found) as Signal[]).filter((signal) => found[signal]);
  const quote = message?.text ?? content?.title;
  return {
    signals,
    status: page.status,
    final: isRedirected ? shorten(final.href, 2 * MAX_QUOTE) : undefined,
    wall,
    quote: quote ? shorten(quote, MAX_QUOTE) : undefined,
  };
}
