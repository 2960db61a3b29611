import { lengthOf, type Part } from '../html/document.ts';
import {
  AMPLE_PROSE,
  LITTLE_PROSE,
  type MainContent,
  proseIn,
  readingLength,
  textOfBlocks,
} from '../html/main-content.ts';
import type { Page } from '../page.ts';
import { namesDocument } from './address.ts';
import type { Message } from './messages.ts';
import { WALL_HINT, WAY_ON } from './phrases.ts';
import type { Found } from './signals.ts';
import { fold, isMostlyIn, keywordsOf } from './words.ts';

/** The signals that a page's shape gives, in any language. */

const APP_MOUNT = /^(?:root|app|__next|__nuxt|___gatsby)$/;
const ALIAS = /\b(\w+) ?= ?(?:window\.|document\.)?location\b(?!\.)/;
const SENDS_ON = /location(?:\.href|\.replace|\.assign)?\s*[=(][^;]{0,400}?\b(?:pathname|location\.href)/;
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
const MAX_LABEL = 300;
const MAX_SCRIPT = 3000;

export const countOf = (wanted: string, parts: Part[]): number =>
  parts.reduce((count, { tag }) => (tag === wanted ? count + 1 : count), 0);
const typeOf = ({ tag, attributes }: Part): string =>
  tag === 'input' ? (attributes.type ?? 'text').toLowerCase() : tag;

function labelOf({ document }: MainContent, { start, end, attributes }: Part): string {
  return attributes.value ?? document.text.slice(start, Math.min(end, start + MAX_LABEL));
}

/** A page for a report or a data set may hold little but the link to its file. */
function offersFile(content: MainContent): boolean {
  const name = keywordsOf(content.headline?.slice(0, MAX_LABEL) ?? '');
  return content.parts.some((part) => {
    const target = part.tag === 'a' && URL.parse(part.attributes.href ?? '', 'file:///');
    return target && namesDocument(target) && isMostlyIn(name, keywordsOf(labelOf(content, part)));
  });
}

/** An error page offers links. A wall offers a button, a password field or a script that lets the reader through. */
function isGate(content: MainContent, links: number, hasContent: boolean, isBare: boolean): boolean {
  const { document, blocks, parts } = content;
  if (links >= MENU_LINKS && !(isBare && blocks.length < FEW_BLOCKS)) return false;
  const buttons = document.parts.filter((part) => !part.aside && /^(?:button|submit|checkbox)$/.test(typeOf(part)));
  if (hasContent) return buttons.some((button) => WAY_ON.test(fold(labelOf(content, button))));
  const types = new Set(parts.map(typeOf));
  const isSearch = (types.has('text') || types.has('search')) && !types.has('password');
  if (links < MENU_LINKS / 2 && buttons.length > 0 && !isSearch) return true;
  if (links === 0 && document.scripts.length > 0 && !types.has('img')) return true;
  return types.has('password') || (!types.has('img') && WALL_HINT.test(fold(textOfBlocks(blocks))));
}

/** Whether a script sends the browser on, with the address that it was asked for. */
function passesOn(script: string): boolean {
  const alias = ALIAS.exec(script)?.[1];
  return SENDS_ON.test(alias ? script.replace(new RegExp(`\\b${alias}\\.`, 'g'), 'location.') : script);
}

/** Its scripts have an empty place to draw the page in, or take the browser to where they can. */
function isApp({ document }: MainContent): boolean {
  const { parts, scripts, decode } = document;
  const isMount = (part: Part): boolean => part.tag === 'app-root' || APP_MOUNT.test(part.attributes.id ?? '');
  if (scripts.length > 0 && parts.some((part) => isMount(part) && lengthOf(part) < 3 * FEW_WORDS)) return true;
  return scripts.some((script) => lengthOf(script) < MAX_SCRIPT && passesOn(decode(script)));
}

/** It shows a reader next to nothing, or nothing until its scripts have run. */
function isBlank(page: Page, content: MainContent, app: boolean): boolean {
  const { blocks, parts, document, teasers, prose } = content;
  if (page.truncated && prose === 0) return true;
  const pictures = countOf('img', parts);
  if (teasers.length > 0 || document.text.length >= MUCH_TEXT * 2 || pictures >= GALLERY || countOf('frame', parts) > 0)
    return false;
  const text = textOfBlocks(blocks);
  if (document.scripts.length === 0) return text === '' && countOf('a', parts) < 3 && pictures === 0;
  if (readingLength(text) < FEW_WORDS) return !/ \w+\.$|。$/.test(text);
  return prose === 0 && readingLength(text) < BARE_PROSE && (app || /javascript|\bloading/i.test(text));
}

/** Teasers, and no text of its own. They say more than the names in a list of countries or languages do. */
function isListing({ teasers, prose, longestRun }: MainContent): boolean {
  const told = teasers.reduce((total, length) => total + length, prose);
  return teasers.length >= TEASERS && longestRun < LITTLE_PROSE && told >= teasers.length * FEW_WORDS;
}

export function shapeOf(page: Page, content: MainContent, messages: Message[]): Found {
  const { blocks, parts, cells, document } = content;
  const own = blocks.filter((block) => !messages.some(({ text }) => text === block.text));
  const prose = proseIn(own);
  const hasContent =
    prose >= LITTLE_PROSE ||
    cells >= FACTS ||
    readingLength(textOfBlocks(own)) >= MUCH_TEXT ||
    parts.some(({ tag }) => PLAYER.test(tag)) ||
    offersFile(content);
  const bare = !hasContent && prose < BARE_PROSE;
  const app = !hasContent && isApp(content);
  const links = countOf('a', document.parts);
  return {
    blank: !hasContent && isBlank(page, content, app),
    app,
    bare,
    picture: !hasContent && countOf('img', parts) > 0,
    content: hasContent,
    ample: prose >= AMPLE_PROSE,
    listing: isListing(content),
    menu: links >= MENU_LINKS,
    gate: isGate(content, links, hasContent, bare),
  };
}
