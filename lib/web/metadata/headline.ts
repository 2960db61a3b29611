import { lengthOf, marksAround, markTest, type Part } from '../html/document.ts';
import { type Declared, GENERIC, likeness, MAX_TITLE, withoutSuffix } from './declared-titles.ts';
import type { Site } from './site.ts';
import { type Sources, textIn } from './sources.ts';
import { isRealValue, keyOf } from './words.ts';

const MAX_HEADINGS = 300;
const MIN_SCORE = 0.62;
const TITLE_MARK =
  /headline|(?:entry|post|article|page|news|story|blog|single|content)[-_]*(?:title|titel|heading)|(?:^| )(?:title|titel|titre|titulo|ueberschrift|h1)(?= |$)/;
const ENTRY_MARK = /entry-title|post-title|^headline/;
const LOGO_MARK = /logo|brand|masthead|site[-_]?(?:title|name|description)|blog-?name/;

export function isLogo(heading: Part): boolean {
  return LOGO_MARK.test(marksAround(heading, 2));
}

/** The heading that shows the page's title. */
export function headlineOf(sources: Sources, site: Site, declared: Declared[]): Part | undefined {
  const specific = declared.filter(({ text }) => !site.isNamed(text) && !GENERIC.test(text));
  const allTitles = specific.map(({ text }) => text.toLowerCase()).join(' ');
  const echoesTitle = (text: string): boolean => {
    const words = text.toLowerCase().split(' ');
    return words.filter((word) => allTitles.includes(word)).length * 2 >= words.length;
  };
  const homeLinks = sources.parts
    .filter(({ tag, attributes }) => tag === 'a' && /^(?:https?:\/\/[^/]+\/?|\/)$/.test(attributes.href ?? ''))
    .slice(0, MAX_HEADINGS);
  const isTitleMark = markTest(TITLE_MARK);
  const headings = sources.parts
    .filter(
      (part) =>
        lengthOf(part) > 1 &&
        lengthOf(part) <= MAX_TITLE &&
        ((part.heading === part && part.tag <= 'h4') || isTitleMark(part.marks)),
    )
    .filter((part, at) => at < MAX_HEADINGS || part.tag === 'h1')
    .slice(0, 2 * MAX_HEADINGS)
    .map((part) => ({ part, text: textIn(sources, part) }))
    .filter(({ part, text }) => part.tag === 'h1' || ENTRY_MARK.test(part.marks) || echoesTitle(text))
    .filter(({ text }) => isRealValue(text) && !site.isNamed(text) && !GENERIC.test(text))
    .filter(
      ({ part, text }) =>
        !homeLinks.some((link) => link.start <= part.start + 1 && link.end >= part.start + text.length),
    );
  const isBeside = ({ aside }: Part): boolean => aside !== undefined && lengthOf(aside) < sources.text.length / 3;
  const prominent = headings.filter(({ part }) => !isLogo(part) && !isBeside(part));
  const firstRank = prominent.filter(({ part }) => part.tag === 'h1');
  const mains = firstRank.length ? firstRank : prominent.filter(({ part }) => ENTRY_MARK.test(part.marks));
  const sole = mains.length === 1 ? mains[0]?.part : undefined;
  // In "Blog: Post" and "Kicker: Headline", the first part may be the higher heading.
  const isPrefix = (text: string): boolean =>
    specific.some(
      (title) =>
        title.text.startsWith(`${text}: `) && headings.some((other) => title.text === `${text}: ${other.text}`),
    );
  let best: Part | undefined;
  let top = MIN_SCORE;
  for (const { part, text } of headings) {
    const isMain = part.tag === 'h1' || part === sole;
    const key = keyOf(text);
    const isQuoted = specific.some((title) => title.key.includes(key));
    const score =
      likeness(text, specific) +
      (isMain ? 0.4 : /^h\d$/.test(part.tag) ? 0.05 : -0.05) +
      (part === sole && (text.split(' ').length > 3 || !specific.length) ? 0.3 : 0) +
      (ENTRY_MARK.test(part.marks) ? 0.1 : 0) -
      (isLogo(part) || isPrefix(text) ? 0.6 : 0) -
      (isBeside(part) ? 0.4 : 0) -
      (isMain || isQuoted ? 0 : 0.25);
    if (score > top) [best, top] = [part, score];
  }
  return best ?? lineShowing(sources, specific);
}

/** Page builders often have no heading elements. Of the first lines that say the title, a breadcrumb comes earlier. */
function lineShowing(sources: Sources, declared: Declared[]): Part | undefined {
  const titles = declared.flatMap(({ text }) => [text, withoutSuffix(text)]).filter((text) => text.length > 12);
  const showing = sources.lines.filter((line) =>
    titles.some((title) => Math.abs(title.length - lengthOf(line)) < 3 && textIn(sources, line) === title),
  );
  const line = showing.findLast(
    ({ start, part }) => start - (showing[0]?.start ?? 0) < 500 && !/crumb/.test(marksAround(part, 4)),
  );
  return line && { ...line.part, start: line.start, end: line.end };
}
