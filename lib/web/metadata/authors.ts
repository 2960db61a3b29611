import { marksAround, metaValues } from '../html/document.ts';
import { type AuthorClue, shownAuthors } from './bylines.ts';
import { hasCommonGivenName, showsPerson } from './given-names.ts';
import { COLLECTIVE, distinct, isPersonal, nameKey, namesIn } from './names.ts';
import type { Placement } from './placement.ts';
import { type SiteNames, segmentsOf } from './site.ts';
import { type FieldValue, inScripts, type Sources } from './sources.ts';
import { isRealValue, keyOf, tidy } from './words.ts';

const MAX_AUTHORS = 100;
const MIN_SCORE = 0.8;
// The least that a byline by the headline weighs.
const BY_HEADLINE = 2.6;
const SCHOLARLY = ['citation_author', 'citation_authors', 'bepress_citation_author', 'eprints.creators_name'];
const TAGS = `article:author og:article:author og:author article:author_name parsely-author sailthru.author
  cxenseparse:author byl dc.creator dcterms.creator author authors`.split(/\s+/);
const SCRIPT_KEY = /["'](?:author|byline)/i;
const IN_SCRIPT =
  /["'](?:author_?(?:names?)?|authors|byline)["'] ?: ?(?:\[ ?)?(?:\{[^{}]{0,120}?"name" ?: ?)?["']([^"'\\]{5,80})["']/i;
const OWNER = /(?:©|\(c\)|copyright)[\s\d©,–-]{0,16}(?:by )?(\p{Lu}[\p{L}-]+ \p{Lu}[\p{L}-]+)(?! ?\p{L})/giu;

interface Candidate extends AuthorClue {
  keys: string[];
}

const hasNames = ({ names }: AuthorClue): boolean => names.length > 0;

export function authorsOf(sources: Sources, site: SiteNames, placement: Placement): FieldValue<string[]> | undefined {
  const scholars = scholarlyAuthors(sources);
  if (scholars) return scholars;
  const clues = [...declaredAuthors(sources, site), ...shownAuthors(sources, placement)];
  const candidates = clues
    .filter(hasNames)
    .map((clue) => candidateOf(clue, sources, site))
    .filter(hasNames);
  if (candidates.length === 0) return undefined;
  const isSeen = ({ names }: Candidate): boolean =>
    names.every((name) => isPersonal(name) && placement.headText().includes(keyOf(name)));
  const scoreOf = (candidate: Candidate): number => {
    const backers = candidates.filter((other) => includes(candidate, other));
    const strongest = (kind: AuthorClue['kind']): number =>
      Math.max(0, ...backers.filter((other) => other.kind === kind).map(({ weight }) => weight));
    const declared = strongest('declared');
    const visible = Math.max(strongest('shown'), strongest('guess'), declared && isSeen(candidate) ? 2 : 0);
    const shouts = candidate.names.some((name) => name === name.toUpperCase());
    // A longer list wins only on its own merits, not by holding a name that others back.
    const tieBreak = 0.1 * candidate.weight + (candidate.names.length > 1 ? 0.2 : 0) - (shouts ? 0.15 : 0);
    return declared + visible + tieBreak;
  };
  const [top] = candidates
    .map((candidate) => ({ candidate, score: scoreOf(candidate) }))
    .sort((a, b) => b.score - a.score);
  // Where the site signs the article itself, a name found far down is somebody else's.
  const isSiteSigned = clues.some(
    (clue) => clue.kind === 'shown' && clue.weight >= BY_HEADLINE && clue.names.every(site.isNamed),
  );
  if (!top || top.score < (isSiteSigned ? 1.85 : MIN_SCORE)) return undefined;

  const best = top.candidate;
  const backs = (kind: AuthorClue['kind'], weight: number): boolean =>
    candidates.some(
      (other) => other.kind === kind && other.weight >= weight && includes(best, other) && includes(other, best),
    );
  const contested = candidates.some(
    (other) =>
      !includes(best, other) &&
      (includes(other, best) || other.weight >= (other.kind === 'declared' ? 2 : BY_HEADLINE)),
  );
  const arePeople =
    best.names.length <= MAX_AUTHORS &&
    best.names.every((name) => isPersonal(name) && showsPerson(name, sources.language) && !site.isNamed(name));
  const isCutShort = ['etal', 'andothers'].some((more) =>
    placement.headText().includes(keyOf(best.names.at(-1) ?? '') + more),
  );
  const isShown = backs('shown', 1.4) || backs('guess', 1.5);
  const certain = arePeople && !contested && !isCutShort && backs('declared', 2) && isShown;
  return { value: best.names.slice(0, MAX_AUTHORS), certain };
}

function includes(list: Candidate, other: Candidate): boolean {
  return other.keys.every((key) => list.keys.includes(key));
}

function candidateOf(clue: AuthorClue, sources: Sources, site: SiteNames): Candidate {
  const isSigned = clue.kind === 'shown' && clue.weight >= BY_HEADLINE;
  const { people, publishers } = sources.linked;
  // A personal site bears its author's name.
  const isOwner = (name: string): boolean =>
    isPersonal(name) &&
    (hasCommonGivenName(name) ||
      (isSigned && !site.declares(name)) ||
      (people.includes(name) && !publishers.includes(name)));
  const names = clue.names.filter((name) => (site.isNamed(name) ? isOwner(name) : isSigned || !COLLECTIVE.test(name)));
  return {
    kind: clue.kind,
    names,
    keys: names.map(nameKey),
    weight: clue.weight * (names.every(isPersonal) ? 1 : 0.55),
  };
}

/** Journals tag each author exactly, so their names need no unpicking. */
function scholarlyAuthors(sources: Sources): FieldValue<string[]> | undefined {
  const values = SCHOLARLY.map((tag) => metaValues(sources, tag)).find((found) => found.length);
  if (!values) return undefined;
  const listed = distinct(
    values
      .slice(0, MAX_AUTHORS)
      .flatMap((value) => tidy(value).split(/ ?; ?/))
      .filter(isRealValue),
  ).slice(0, MAX_AUTHORS);
  if (!listed.length) return undefined;
  const text = sources.text.slice(0, 100_000);
  const value = listed.map((name) => {
    const natural = name.split(', ').reverse().join(' ');
    return text.includes(natural) ? natural : name;
  });
  const known = value.filter((name) => showsPerson(name, sources.language)).length;
  // Journals' authors come from everywhere, so in a long list the known names vouch for the rest.
  const arePeople = value.every(isPersonal) && known >= (value.length < 3 ? value.length : value.length / 2);
  return { value, certain: values.length <= MAX_AUTHORS && arePeople && value.every((name) => text.includes(name)) };
}

function declaredAuthors(sources: Sources, site: SiteNames): AuthorClue[] {
  const clue = (values: string[], weight: number, kind: AuthorClue['kind'] = 'declared'): AuthorClue => {
    if (values.length === 0) return { names: [], kind, weight };
    const names = distinct(
      values.slice(0, MAX_AUTHORS).flatMap((value) => {
        const segments = segmentsOf(tidy(value));
        return namesIn(segments.find((segment) => !site.isNamed(segment)) ?? value);
      }),
    );
    return { names: names.some(isPersonal) ? names.filter(isPersonal) : names, kind, weight };
  };
  const microdata = sources.parts.find(
    ({ attributes, aside, marks, parent }) =>
      attributes.content !== undefined &&
      !aside &&
      (/^(?:author|creator)/.test(marks) || (/^name/.test(marks) && /(?:^| )author/.test(marksAround(parent, 1)))),
  )?.attributes.content;
  // Link previews carry pairs such as "Written by" and a name.
  const labelled = /^(?:written|verfasst|geschrieben|écrit|escrito|scritto|geschreven|author)/i.test(
    metaValues(sources, 'twitter:label1')[0] ?? '',
  );
  const foot = sources.text.slice(-1500);
  const owners: string[] = [];
  // `matchAll` would copy the pattern, which costs more than the search.
  for (let match = OWNER.exec(foot); match; match = OWNER.exec(foot)) owners.push(match[1] ?? '');
  return [
    clue(sources.linked.authors, 3),
    ...TAGS.map((tag) => clue(metaValues(sources, tag), 2.2)),
    clue(microdata === undefined ? [] : [microdata], 2.2),
    clue(labelled ? metaValues(sources, 'twitter:data1') : [], 2.2),
    clue(sources.linked.authors.length ? [] : inScripts(sources, SCRIPT_KEY, IN_SCRIPT).filter(isPersonal), 1),
    clue(owners.filter((name) => hasCommonGivenName(name) && isPersonal(name)).slice(-1), 0.8, 'guess'),
  ];
}
