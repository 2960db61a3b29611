import { type HtmlElement, holds, lengthOf, marksAround, markTest, metaValues } from '../html/document.ts';
import { SEPARATOR, type SiteNames } from './site.ts';
import { type FieldValue, type Sources, textIn } from './sources.ts';
import { alternationOf, isRealValue, keyOf, squeeze, tidy } from './words.ts';

export interface Title {
  title?: FieldValue<string>;
  /** The element that shows it, from which bylines and datelines are measured. */
  headline?: HtmlElement;
  /** The title is that of an error page or a challenge. */
  isBarrier?: boolean;
}

const KICKER_MARK =
  /kicker|dachzeile|topline|overline|roofline|eyebrow|supertitle|spitzmarke|sub-?(?:title|head|line)|label|badge|categor|hidden|sr-only/;
const BARRIER =
  /^(?:error|fehler|erreur)?\W*[45]\d\d(?:$|\W+(?:error|not|page|file|forbidden|bad|service|internal|seite|fehler))|^(?:error|(?:page |file )?not found|seite nicht gefunden|forbidden|access denied|just a moment|attention required|are you a (?:ro)?bot|captcha|wayback machine)\W*(?:cloudflare)?$/i;

export function titleOf(sources: Sources, site: SiteNames): Title {
  const scholarly = declare(metaValues(sources, 'citation_title bepress_citation_title eprints.title'), site);
  const declared = [
    ...scholarly,
    ...declare(sources.linked.headlines, site),
    ...declare(metaValues(sources, 'og:title'), site),
    ...declare(metaValues(sources, 'twitter:title dc.title dcterms.title parsely-title title'), site),
    ...declare([sources.title], site),
  ];
  if (declared.some(({ text }) => BARRIER.test(text))) return { isBarrier: true };
  const headline = headlineOf(sources, site, declared);
  const shown = headline && shownTitle(sources, headline, declared);
  const best = declared.find(({ text }) => !site.isNamed(text) && !GENERIC.test(text));
  const value = scholarly[0]?.text ?? shown ?? (best ? withoutSuffix(best.text) : declared[0]?.text);
  if (!value || BARRIER.test(value) || GENERIC.test(value)) return { isBarrier: BARRIER.test(value ?? '') };
  const key = keyOf(value);
  const agreed = shown && keyOf(shown) === key && declared.some((title) => isMostOf(title, key));
  const contested = sources.parts.some(
    (part) => part.tag === 'h1' && headline?.tag !== 'h1' && isRival(sources, part, site, key),
  );
  const certain = Boolean(agreed) && !contested && !site.isNamed(value) && !/\||(?:…|\.\.\.)$/.test(value);
  return { headline, title: { value, certain } };
}

function isRival(sources: Sources, heading: HtmlElement, site: SiteNames, key: string): boolean {
  const text = textIn(sources, heading);
  return text.split(' ').length > 3 && keyOf(text) !== key && !isLogo(heading) && !site.isNamed(text);
}

/** A short heading that matches one segment of the title may be the section's name. */
function isMostOf(title: Declared, key: string): boolean {
  return title.runs.has(key) && key.length * 2 >= title.key.length;
}

/** A heading often holds a kicker or a subtitle too. The declared titles tell whether that belongs. */
function shownTitle(sources: Sources, headline: HtmlElement, declared: Declared[]): string {
  const whole = textIn(sources, headline);
  const inner = sources.parts.filter((part) => part !== headline && holds(headline, part)).slice(0, 50);
  const extra = inner.find(
    (part) => KICKER_MARK.test(part.marks) && lengthOf(part) > 2 && lengthOf(part) < 0.7 * whole.length,
  );
  const main = extra ? squeeze(whole.replace(textIn(sources, extra), '')).replace(/^[:\s–-]+/, '') : whole;
  const pieces = sources.text
    .slice(headline.start, headline.end)
    .split(/[\n\t]/)
    .map(squeeze);
  const insides = inner.map((part) => textIn(sources, part));
  const major = [main, ...pieces, ...insides, ...insides.map((text) => whole.replace(text, '').trim())].filter(
    (text) => text.length > whole.length * (text === main || pieces.includes(text) ? 0.4 : 0.6),
  );
  for (const text of [...major.filter((piece) => piece !== whole), whole]) {
    const key = keyOf(text);
    const match = declared.map((title) => title.runs.get(key)).find(Boolean);
    if (match) return match;
  }
  return main.replace(/ ?[¶#]$/, '');
}

/** A title that the page gives to machines, without the site's name. */
interface Declared {
  text: string;
  key: string;
  /** The keys of what it would be with leading or trailing segments left off. */
  runs: Map<string, string>;
  words: Set<string>;
}

const MAX_TITLE = 350;
const GENERIC: RegExp = new RegExp(
  `^${alternationOf(`home home_?page start(?:seite)? index welcome (?:herzlich_)?willkommen accueil inicio blog news aktuelles
    nachrichten menu menü (?:haupt)?navigation search suche article artikel details? pressemitteilung(?:en)? presse
    press_releases? archive? loading redirecting log_?in sign_in`)}\\W*$`,
  'i',
);

function declare(values: string[], site: SiteNames): Declared[] {
  return values
    .slice(0, 4)
    .map((value) => withoutSite(tidy(value), site))
    .filter((text) => isRealValue(text) && text.length <= MAX_TITLE)
    .map((text) => ({ text, key: keyOf(text), runs: runsOf(text), words: wordsOf(text) }));
}

function withoutSite(title: string, site: SiteNames): string {
  const pieces = title.split(SEPARATOR);
  const at = pieces.findIndex((_, from) => {
    return (
      from % 2 === 0 && from > 0 && (site.isNamed(pieces[from] ?? '') || site.isNamed(pieces.slice(from).join('')))
    );
  });
  const kept = at > 0 ? pieces.slice(0, at - 1) : pieces;
  const rest = (kept.length > 2 && site.isNamed(kept[0] ?? '') ? kept.slice(2) : kept).join('');
  return rest.replace(/^[\s|–—-]+|[\s|–—-]+$/g, '');
}

/** With no heading to go by, what follows a bar, or a short tail after a dash, is taken for the site's. */
function withoutSuffix(title: string): string {
  const [longest = title] = title.split(/ ?[|｜»«] | :: /).sort((a, b) => b.length - a.length);
  const [, head, tail] = /^(.+) [-–—] (.+)$/.exec(longest) ?? [];
  return head && tail && head.length > tail.length && tail.split(' ').length <= 3 ? head : longest;
}

function runsOf(title: string): Map<string, string> {
  const pieces = title.split(SEPARATOR).slice(0, 13);
  const runs = new Map([[keyOf(title), title]]);
  if (pieces.length === 1) return runs;
  for (let from = 0; from < pieces.length; from += 2) {
    for (let to = from + 1; to <= pieces.length; to += 2) {
      const run = pieces.slice(from, to).join('');
      runs.set(keyOf(run), run);
    }
  }
  return runs;
}

/** Scripts without spaces are compared by character. */
function wordsOf(text: string): Set<string> {
  const word = /^[ -~]*$/.test(text) ? /[a-z\d]{3,}/g : /[\p{sc=Han}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]{3,}/gu;
  const words = text.toLowerCase().match(word) ?? [];
  return new Set(words.map((word) => word.slice(0, 6)));
}

/** From 0 to 1.2, for a text that is one of the titles, whole. */
function similarity(text: string, declared: Declared[]): number {
  const key = keyOf(text);
  const words = [...wordsOf(text)];
  const scores = declared.map((title) => {
    if (title.runs.has(key)) return 0.3 + (0.9 * key.length) / title.key.length;
    const shared = words.filter((word) => title.words.has(word)).length;
    return (2 * shared) / (words.length + title.words.size || 1);
  });
  return Math.max(0, ...scores);
}

const MAX_HEADINGS = 300;
const MIN_SCORE = 0.62;
const TITLE_MARK =
  /headline|(?:entry|post|article|page|news|story|blog|single|content)[-_]*(?:title|titel|heading)|(?:^| )(?:title|titel|titre|titulo|ueberschrift|h1)(?= |$)/;
const ENTRY_MARK = /entry-title|post-title|^headline/;
const LOGO_MARK = /logo|brand|masthead|site[-_]?(?:title|name|description)|blog-?name/;

function isLogo(heading: HtmlElement): boolean {
  return LOGO_MARK.test(marksAround(heading, 2));
}

/** The heading that shows the page's title. */
function headlineOf(sources: Sources, site: SiteNames, declared: Declared[]): HtmlElement | undefined {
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
  const isBeside = ({ aside }: HtmlElement): boolean =>
    aside !== undefined && lengthOf(aside) < sources.text.length / 3;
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
  let best: HtmlElement | undefined;
  let top = MIN_SCORE;
  for (const { part, text } of headings) {
    const isMain = part.tag === 'h1' || part === sole;
    const key = keyOf(text);
    const isQuoted = specific.some((title) => title.key.includes(key));
    const score =
      similarity(text, specific) +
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
function lineShowing(sources: Sources, declared: Declared[]): HtmlElement | undefined {
  const titles = declared.flatMap(({ text }) => [text, withoutSuffix(text)]).filter((text) => text.length > 12);
  const showing = sources.lines.filter((line) =>
    titles.some((title) => Math.abs(title.length - lengthOf(line)) < 3 && textIn(sources, line) === title),
  );
  const line = showing.findLast(
    ({ start, part }) => start - (showing[0]?.start ?? 0) < 500 && !/crumb/.test(marksAround(part, 4)),
  );
  return line && { ...line.part, start: line.start, end: line.end };
}
