import { type HtmlDocument, type HtmlElement, holds, lengthOf, type TextSpan } from '../html/document.ts';
import { keyOf } from './words.ts';

/** `head`: by the headline. `body`: further down the article. `outside`: in a menu, a comment or another story. */
export type Place = 'head' | 'body' | 'outside';

export interface Placement {
  /** The text just above and below the headline, as a key. */
  headText(): string;
  placeOf(part: HtmlElement, span?: TextSpan): Place;
  /** From 1 at the headline towards 0 far from it, to rank what is otherwise equal. */
  closeness(span: TextSpan): number;
}

// In characters of visible text: room for a standfirst and a caption below, and for a kicker above.
const HEAD_BELOW = 700;
const HEAD_ABOVE = 160;
const MAX_TEASER = 900;

export function placementOf(document: HtmlDocument, headline: HtmlElement | undefined): Placement {
  const isApart = (box: HtmlElement | undefined): boolean =>
    box !== undefined &&
    !(headline && holds(box, headline)) &&
    lengthOf(box) < document.text.length * (headline ? 0.9 : 0.5);
  const isTeaser = (article: HtmlElement | undefined): boolean =>
    article !== undefined && isApart(article) && lengthOf(article) < MAX_TEASER;
  const distance = ({ start, end }: TextSpan): number => {
    if (!headline) return HEAD_BELOW + 1 + start;
    return start >= headline.start
      ? Math.max(0, start - headline.end)
      : (Math.max(0, headline.start - end) * HEAD_BELOW) / HEAD_ABOVE;
  };
  const above = headline ? document.text.slice(Math.max(0, headline.start - HEAD_ABOVE), headline.start) : '';
  const below = headline ? document.text.slice(headline.end, headline.end + HEAD_BELOW) : '';
  let headText: string | undefined;
  return {
    headText: () => (headText ??= keyOf(above + below)),
    closeness: (span) => HEAD_BELOW / (HEAD_BELOW + distance(span)),
    placeOf(part, span = part) {
      if (isApart(part.aside) || isTeaser(part.article)) return 'outside';
      if (distance(span) <= HEAD_BELOW) return 'head';
      const isAbove = headline && span.start < headline.start && !(headline.article && holds(headline.article, span));
      return isAbove ? 'outside' : 'body';
    },
  };
}
