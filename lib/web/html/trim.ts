import type { TextSpan } from './document.ts';

/** A stretch of a page's source: markup for the parser, or what a script holds. */
export interface Piece extends TextSpan {
  kind: 'markup' | 'script' | 'linked-data';
}

/** The parser is given about this much at a time, so that it can stop soon after it has read enough. */
const PIECE = 1024;
/** Bylines and breadcrumbs are short lists of links. The rest of a longer one is a menu. */
const KEPT_MENU_ITEMS = 12;
const MENU_ITEM =
  /\s{0,200}<li(?: [^<>]*)?>\s*<a [^<>]*>[^<]*(?:<\/?(?:span|b|i|em|strong)\b[^<>]*>[^<]*){0,8}<\/a>\s*<\/li>/y;
const ENDS: Record<string, RegExp> = {
  comment: /-->/g,
  script: /<\/script[^<>]*>/gi,
  style: /<\/style[^<>]*>/gi,
  svg: /<\/svg[^<>]*>/gi,
};

/** Where the list items that hold only a link stop being kept, and where they end. */
function menuFrom(html: string, start: number): [kept: number, end: number] {
  let [kept, end] = [start, start];
  MENU_ITEM.lastIndex = start;
  for (let count = 0; MENU_ITEM.test(html); count++) {
    end = MENU_ITEM.lastIndex;
    if (count < KEPT_MENU_ITEMS) kept = end;
  }
  return [kept, end];
}

/** Each piece ends before a tag, and so never within a character or an entity. */
function* markupIn(html: string, from: number, to: number): Generator<Piece> {
  for (let start = from; start < to; ) {
    const next = start + PIECE < to ? html.indexOf('<', start + PIECE) : -1;
    const end = next < 0 ? to : Math.min(next, to);
    yield { kind: 'markup', start, end };
    start = end;
  }
}

/**
 * A page's source in pieces, without styles, drawings, comments and the tails of menus. With the scripts they are most
 * of a page, and a search skips them far faster than the parser does.
 */
export function* piecesOf(html: string): Generator<Piece> {
  const opening = /<(?:!--|(script|style|svg|ul)(?:\s[^<>]*)?(?<!\/)>)/gi;
  let from = 0;
  for (let open = opening.exec(html); open; open = opening.exec(html)) {
    const tag = open[1]?.toLowerCase() ?? 'comment';
    const ending = ENDS[tag];
    if (ending) {
      yield* markupIn(html, from, open.index);
      // "<!-->" is a whole comment.
      ending.lastIndex = open.index + 2;
      const close = ending.exec(html);
      // A drawing that is never closed ends with the element around it. The others take the rest of the page.
      if (!close) return tag === 'svg' ? yield* markupIn(html, open.index, html.length) : undefined;
      from = ending.lastIndex;
      const kind = /ld\+json/i.test(open[0]) ? 'linked-data' : 'script';
      if (tag === 'script') yield { kind, start: opening.lastIndex, end: close.index };
    } else {
      const [kept, end] = menuFrom(html, opening.lastIndex);
      yield* markupIn(html, from, kept);
      from = end;
    }
    opening.lastIndex = from;
  }
  yield* markupIn(html, from, html.length);
}
