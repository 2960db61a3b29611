import { type HtmlElement, holds, lengthOf, marksAround, markTest, type TextSpan } from '../html/document.ts';
import { datesIn } from './calendar.ts';
import { hasCommonGivenName } from './given-names.ts';
import { distinct, isPersonal, LATER_LEAD_IN, LEAD_IN, nameKey, namesIn, ROLE } from './names.ts';
import type { Place, Placement } from './placement.ts';
import { type Sources, textIn } from './sources.ts';
import { tidy, wordPattern } from './words.ts';

export interface AuthorClue {
  names: string[];
  /** Clues of one kind are not independent. A guess has only its shape to go by. */
  kind: 'declared' | 'shown' | 'guess';
  weight: number;
}

interface Byline extends TextSpan {
  part: HtmlElement;
  names: string[];
}

const MAX_BYLINE = 250;
const MAX_WORDED = 160;
const MAX_BYLINES = 200;
const POSTING =
  /^\W*(?:posted|written|geschrieben|verfasst|veröffentlicht|erstellt|aut(?:ho|o)r(?:in)?:|text(?: (?:und|&) \S+)?:|dieser (?:bei|ein)trag wurde|this entry was)/i;
const AUTHOR_MARK =
  /author(?!it|iz)|autor(?!i[dtz])|auteur|by-?line|writer|verfasser|redakteur|creator|contributor|(?:posted|written|created)[-_]?by|forfatter|szerzo|yazar|journalist|signature|(?:^| )(?:by|firma|fn)(?= |$)/;
const NOT_AUTHOR_MARK =
  /photo|foto|credit|copyright|quote|affiliation|job|role|position|date|time|social|twitter|descr|follow|review/;
const AUTHOR_PAGE =
  /\/(?:authors?|autor(?:en|es|e|in)?|auteurs?|by|contributors?|writers?|journalists?|journalistes?|columnists?|redakteure?)\/[^/?#]|[?&]author=\d/i;
const PROFILE_PAGE = /\/(?:profile?s?|users?|members?|staff|team)\/[^/?#]|\/@\w/i;
const PORTRAIT_WORDS =
  /^(?:(?:profile )?(?:avatar|picture|photo|image|headshot|profilbild|foto|bild)) (?:of|for|von) |['’]s (?:avatar|profile|photo).*| (?:avatar|headshot)$/i;
const BIOGRAPHY = / (?:is|ist|est|es) /;
const TEAM = /(?:team|staff|redaktion)$/i;
const OTHER_CREDIT = wordPattern(`fotos? photos? photographs? photography images? bild(?:er)? illustrations? illustriert
  powered designed design theme hosted sponsored presented edited reviewed checked translated übersetzt übersetzung`);

/** The bylines that a reader sees, weighed by their place on the page. */
export function shownAuthors(sources: Sources, placement: Placement): AuthorClue[] {
  const clue = ({ part, names, ...span }: Byline, kind: AuthorClue['kind'], strength: number): AuthorClue => {
    const base = { head: 2.8, body: 1.4, outside: 0 }[placement.placeOf(part, span)];
    return { names, kind, weight: (base + 0.6 * placement.closeness(span)) * strength };
  };
  const { worded, guessed } = bylinesInText(sources, placement);
  return [
    ...joined(sources, markedBylines(sources, placement)).map((byline) => clue(byline, 'shown', 1)),
    ...worded.map((byline) => clue(byline, 'shown', 0.95)),
    ...[...guessed, ...profiledNames(sources)].map((byline) => clue(byline, 'guess', 0.55)),
  ];
}

function namesAuthor(
  { tag, marks, parent, attributes }: HtmlElement,
  isAuthorMark: (marks: string) => boolean,
): boolean {
  if (marks === '' && tag !== 'a') return false;
  const isName = marks.includes('name') && !/(?:first|last|given|family|sur|site)-?name/.test(marks);
  const isMarked =
    isAuthorMark(marks) ||
    (tag === 'a' && AUTHOR_PAGE.test(attributes.href ?? '')) ||
    (isName && isAuthorMark(marksAround(parent, 3))) ||
    (tag === 'a' && isAuthorMark(parent?.marks ?? '') && !/categor|tag/.test(`${marks} ${attributes.href}`));
  return (
    isMarked && !NOT_AUTHOR_MARK.test(marks.replace(/(?:author|byline)[-_](?:and-)?date|date[-_](?:author|byline)/, ''))
  );
}

/** Names in elements marked as an author's, from the innermost one that has them all. */
function markedBylines(sources: Sources, placement: Placement): Byline[] {
  const isAuthorMark = markTest(AUTHOR_MARK);
  const marked = sources.parts
    .filter((part) => lengthOf(part) > 0 && lengthOf(part) <= MAX_BYLINE && namesAuthor(part, isAuthorMark))
    .filter((part) => placement.placeOf(part) !== 'outside')
    .slice(0, MAX_BYLINES);
  let found: Byline[] = [];
  for (const part of marked.reverse()) {
    const names = isOtherCredit(sources, part.start) ? [] : namesOfBox(sources, part);
    const inner = found.filter((byline) => holds(part, byline));
    const innerKeys = new Set(inner.flatMap((byline) => byline.names.map(nameKey)));
    const keys = names.map(nameKey);
    const addsPeople = keys.length > innerKeys.size && [...innerKeys].every((key) => keys.includes(key));
    const completes = names.some(isPersonal) && !inner.some((byline) => byline.names.some(isPersonal));
    if (!addsPeople && !completes) continue;
    found = [{ part, names, start: part.start, end: part.end }, ...found.filter((byline) => !inner.includes(byline))];
  }
  return found;
}

function namesOfBox(sources: Sources, part: HtmlElement): string[] {
  const lines = sources.text.slice(part.start, part.end).split('\n');
  const readings = lines
    .slice(0, 3)
    .map((line) => (creditsOther(line.slice(0, 14)) ? [] : namesIn(fromLeadIn(line) ?? line)));
  return readings.find((names) => names.some(isPersonal)) ?? readings.find((names) => names.length) ?? [];
}

/** Whether what stands here is credited for pictures, editing or the site's design. */
function isOtherCredit({ text }: Sources, start: number): boolean {
  const before =
    text
      .slice(Math.max(0, start - 24), start)
      .split(/[\n|]/)
      .at(-1) ?? '';
  return creditsOther(before);
}

function creditsOther(label: string): boolean {
  return OTHER_CREDIT.test(label) && !/text|words/i.test(label);
}

/** Joins the elements of co-authors, which follow one another. */
function joined(sources: Sources, bylines: Byline[]): Byline[] {
  const result: Byline[] = [];
  for (const byline of bylines) {
    const last = result.at(-1);
    const gap = last ? byline.start - last.end : Number.POSITIVE_INFINITY;
    const alike =
      last?.part.tag === byline.part.tag &&
      last.part.marks === byline.part.marks &&
      last.part.article === byline.part.article;
    const between = last && gap <= 40 ? sources.text.slice(last.end, byline.start) : undefined;
    const listed =
      between !== undefined && (/^[\s\d,&/*]*(?:and|und|et|y|e)?\s*$/.test(between) || (alike && ROLE.test(between)));
    if (last && listed && [...last.names, ...byline.names].every(isPersonal)) {
      last.names = distinct([...last.names, ...byline.names]);
      last.end = byline.end;
    } else result.push({ ...byline });
  }
  return result;
}

function fromLeadIn(line: string): string | undefined {
  const text = line.replaceAll('\t', ' ').trim();
  const lead = LEAD_IN.exec(text) ?? LATER_LEAD_IN.exec(text);
  if (!lead || OTHER_CREDIT.test(text.slice(Math.max(0, lead.index - 14), lead.index))) return undefined;
  return text.slice(lead.index + lead[0].length);
}

/** Bylines that only their words give away. */
function wordedNames(text: string, following: string, place: Place): string[] {
  const rest = fromLeadIn(text);
  if (rest === undefined) return [];
  const names = namesIn(rest || following);
  const nameLength = names.join(', ').length;
  const opens = LEAD_IN.test(text);
  const isDateline = POSTING.test(text) || (/\d{4}/.test(text) && datesIn(text, '').length > 0);
  const isBare =
    text.length - nameLength < 16 || (opens && text.length < 80 && text.trimEnd().endsWith(names.at(-1) ?? ''));
  if (!opens && !isDateline && (place !== 'head' || rest.length > nameLength + 40)) return [];
  const isKnown = names.some(hasCommonGivenName);
  // "By" opens little else, while German capitalises the nouns after "von".
  const isPlain = place === 'head' && (isBare || (/^\W*by\b/i.test(text) && text.length < 100));
  if (names.every(isPersonal)) return isKnown || isDateline || isPlain || (opens && isBare) ? names : [];
  const isHandle =
    !names[0]?.includes(' ') && (isDateline ? text.length < 120 : isBare && (isKnown || /^\W*by\b/i.test(text)));
  return isHandle || (place === 'head' && isBare && TEAM.test(names[0] ?? '')) ? names : [];
}

/** Names that stand where a byline would: by the headline, above a biography, or in brackets after the last sentence. */
function guessedNames(text: string, following: string, place: Place): string[] {
  const signature = text.includes('(') && /[.!?“"»«] ?\(([^()]{6,70})\)\s*$/.exec(text)?.[1];
  if (signature) return wholeNames(signature).filter(hasCommonGivenName);
  if (place === 'head' ? text.length > MAX_WORDED : text.length > 40 || !following.startsWith(text.slice(0, 3)))
    return [];
  // Away from the headline, only a biography tells of an author.
  if (place !== 'head' && !BIOGRAPHY.test(following)) return [];
  if (place === 'head' && text.length < 40 && TEAM.test(text.trim()) && datesIn(following, '').length)
    return namesIn(text);
  const fields = text.split(/[|•·\t]| [–—/-] |(?<=\d{4}|Uhr),? /, 5);
  const names = fields.map(wholeNames).find((found) => found.length) ?? [];
  const [first] = names;
  if (!first) return [];
  const biography = following.slice(0, first.length + 6);
  const hasBiography = biography.startsWith(first.split(' ')[0] ?? '') && BIOGRAPHY.test(biography);
  const isLikely = hasCommonGivenName(first)
    ? place === 'head'
    : place === 'head' && ROLE.test(`${text} ${following.slice(0, 30)}`);
  return isLikely || (hasBiography && (hasCommonGivenName(first) || ROLE.test(following))) ? names : [];
}

function bylinesInText(sources: Sources, placement: Placement): { worded: Byline[]; guessed: Byline[] } {
  const worded: Byline[] = [];
  const guessed: Byline[] = [];
  for (const [at, line] of sources.lines.entries()) {
    if (worded.length + guessed.length > MAX_BYLINES) break;
    const place = placement.placeOf(line.part, line);
    if (place === 'outside' || line.part.tag === 'h1') continue;
    const next = sources.lines[at + 1];
    const following = next ? sources.text.slice(next.start, Math.min(next.end, next.start + 100)) : '';
    // A standfirst can end in its byline.
    const text = sources.text.slice(Math.max(line.start, line.end - MAX_BYLINE), line.end);
    const isShort = lengthOf(line) <= MAX_WORDED;
    const mayBeWorded =
      place === 'head' || POSTING.test(text) || (isShort && (/\d{4}/.test(text) || LEAD_IN.test(text)));
    const names = mayBeWorded ? wordedNames(text, following, place) : [];
    const guesses = names.length ? [] : guessedNames(text, following, place);
    if (!(names.length || guesses.length) || /credit|copyright|\btags?\b/.test(marksAround(line.part, 2))) continue;
    if (names.length) worded.push({ ...line, names });
    else guessed.push({ ...line, names: guesses });
  }
  return { worded, guessed };
}

/** People named by a portrait's description or by a link to their profile. */
function profiledNames(sources: Sources): Byline[] {
  return sources.parts
    .filter(({ tag, marks, parent, attributes }) =>
      tag === 'img'
        ? /avatar|author/.test(`${marks} ${parent?.marks}`)
        : tag === 'a' && PROFILE_PAGE.test(attributes.href ?? ''),
    )
    .slice(0, MAX_BYLINES)
    .map((part) => {
      const text =
        part.tag === 'img' ? tidy(part.attributes.alt ?? '').replace(PORTRAIT_WORDS, '') : textIn(sources, part);
      return { part, start: part.start, end: part.end, names: wholeNames(text) };
    })
    .filter(({ names }) => names.length);
}

/** The people in a field that holds little else. */
function wholeNames(field: string): string[] {
  if (!/^ ?\p{Lu}\S* (?:\p{Ll}{2,3} )?\p{Lu}/u.test(field)) return [];
  const names = namesIn(field).filter(isPersonal);
  const rest = field.slice(field.indexOf(names.at(-1) ?? '') + (names.at(-1)?.length ?? 0));
  return /^\W*$|^\W*(?:on |am )?(?:\p{L}+\.? )?\d|^,/u.test(rest) ? names : [];
}
