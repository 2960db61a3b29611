import { byFrequency } from '../../core/group-by.ts';
import { isOneOf, normalName } from '../../wikitext/parse/templates.ts';
import { ISO } from '../../wikitext/profiles/plain.ts';
import { type CitationStyle, PROFILES, type Profile } from '../../wikitext/profiles/profile.ts';
import { interfaceMessages } from '../client/interface-messages.ts';
import type { RenderQuery } from '../client/rendering.ts';
import { readArticles } from './articles.ts';
import { dateWordsOf, learnCalendar, MONTH_MESSAGES } from './calendar.ts';
import { GUARDS, learnMarkers } from './guards.ts';
import { habitsOf, isOriginal } from './habits.ts';
import { type Lessons, stylesOf, unique } from './lessons.ts';
import { learnNote, noteNames } from './notes.ts';
import { fitStyle, modelOf } from './styles.ts';
import { surveyOf, type Use, usesOf } from './survey.ts';
import { findTemplates, readFacts, readTexts } from './templates.ts';
import { type Subject, Trials } from './trials.ts';
import { findTwins } from './twins.ts';

/** Works a profile out from the wiki itself. Language links, messages and articles suggest; rendering proves. */

export interface StudiedWiki {
  language: string;
  namespaces: string[];
  /** The shipped profile to start from. */
  own: Profile | undefined;
}

const { en, fr, plain } = PROFILES;
const SHIPPED = Object.values(PROFILES).filter((profile) => profile !== plain);
const NOTE_PARTS = ['archiveLink', 'deadTag'] as const;
const ANSWER_MESSAGES = ['confirmable-no', 'confirmable-yes'];
/** The rarest of these has well under one citation in a thousand. */
const MAX_SEEN_TEMPLATES = 30;

const holdsLink = ({ params }: Use): boolean => Object.values(params).some(isOriginal);

async function gather(
  query: RenderQuery,
  { language, namespaces, own }: StudiedWiki,
  triesOut: boolean,
): Promise<Lessons> {
  const trials = triesOut ? new Trials(query) : undefined;
  // A wiki that cannot render is asked again and again, and must not have its articles read each time.
  await trials?.render('Sample');
  const survey = surveyOf(await readArticles(query), namespaces);
  const messages = await interfaceMessages(query, [...MONTH_MESSAGES, ...ANSWER_MESSAGES]);
  const dateWords = dateWordsOf(language, messages);
  const values = survey.uses.flatMap(({ inFootnote, follows, params }) =>
    inFootnote || follows ? Object.values(params) : [],
  );
  const { months, standaloneMonths, dateFormats, monthFormat } = own ?? learnCalendar(values, dateWords);
  // Any template may turn out to take ISO dates alone.
  const calendar = { months, standaloneMonths, monthFormat, dateFormats: unique([...dateFormats, ISO]) };
  const [live = '', dead = ''] = ANSWER_MESSAGES.map((name) => messages.get(name)?.toLowerCase() ?? '');
  return {
    own,
    models: unique([own ?? en, en, ...SHIPPED]),
    twins: await findTwins(query),
    survey,
    habits: habitsOf(
      survey.uses.filter((use) => use.inFootnote && holdsLink(use)),
      calendar,
    ),
    calendar,
    dateWords,
    answers: /^[\p{L}\p{M}]+ [\p{L}\p{M}]+$/u.test(`${live} ${dead}`) ? [{ live, dead }] : [],
    trials,
  };
}

/** The templates that the visual editor's citation tool uses, and the one for web pages. */
async function citoidTemplates(query: RenderQuery): Promise<{ web: string[]; all: string[] }> {
  const [source = ''] = (await readTexts(query, ['MediaWiki:Citoid-template-type-map.json'])).values();
  const entries = [...source.matchAll(/"(\w+)"\s*:\s*"([^"\\|#<>[\]{}]+)"/g)];
  const namesOf = (matches: RegExpExecArray[]): string[] => unique(matches.map(([, , name = '']) => name));
  return { web: namesOf(entries.filter(([, type]) => type === 'webpage')), all: namesOf(entries) };
}

/** Gives those of some names that exist, each once. */
async function subjectFinder(query: RenderQuery, names: string[]): Promise<(some: string[]) => Subject[]> {
  const found = await findTemplates(query, names);
  const templates = unique([...found.values()]);
  const facts = await readFacts(
    query,
    templates.map(({ name }) => name),
  );
  const subjects = new Map(
    templates.flatMap((template) => {
      const known = facts.get(template.name);
      return known ? [[template, { ...template, ...known }] as const] : [];
    }),
  );
  return (some) =>
    unique(some.flatMap((name) => found.get(normalName(name)) ?? [])).flatMap((each) => subjects.get(each) ?? []);
}

async function learnCitations(
  subjects: Subject[],
  sure: string[],
  web: string[],
  lessons: Lessons,
): Promise<{ citations: Profile['citations']; accessWords: string[] }> {
  const fits = await Promise.all(subjects.map((subject) => fitStyle(subject, lessons)));
  const citations: Record<string, CitationStyle> = {};
  for (const [at, subject] of subjects.entries()) {
    const style = fits[at]?.style;
    const isNamed = (list: string[]): boolean =>
      style?.templates.some((name) => isOneOf(normalName(name), list)) ?? false;
    // A name such as "Article" or "Книга" may as well be an infobox's.
    const isWitnessed =
      lessons.trials || usesOf(lessons.survey, style?.templates ?? []).some(({ inFootnote }) => inFootnote);
    if (!style || !(isNamed(sure) || (isWitnessed && style.archiveUrl.length > 0))) continue;
    const isDescribed = isNamed(web) || isNamed(modelOf(subject, lessons)?.describes ?? []);
    citations[subject.name] = { ...style, describes: isDescribed && style.title.length > 0 ? style.templates : [] };
  }
  return { citations, accessWords: fits.flatMap((fit) => fit?.accessWords ?? []) };
}

export async function studyWiki(
  query: RenderQuery,
  wiki: StudiedWiki,
  triesOut: boolean,
): Promise<{ profile: Profile; lessons: Lessons }> {
  const lessons = await gather(query, wiki, triesOut);
  const { own, models, twins, survey, habits, calendar } = lessons;
  const base = own ?? {
    ...en,
    dateTemplates: {},
    externalHeadings: [...survey.externalHeadings, ...en.externalHeadings],
  };
  const citoid = await citoidTemplates(query);
  const web = [...citoid.web, ...(twins.web ?? [])];
  const seen = byFrequency(
    survey.uses.filter((use) => use.inFootnote && holdsLink(use)).map(({ template }) => template),
  );
  const ownNames = stylesOf(own ? [own] : []).flatMap(({ templates }) => templates);
  const linked = [...web, ...(twins.citations ?? []), ...citoid.all];
  const citationNames = [
    ...web,
    ...ownNames,
    ...seen.slice(0, MAX_SEEN_TEMPLATES),
    ...linked,
    ...stylesOf(models).flatMap(({ templates }) => templates),
  ];
  const subjectsOf = await subjectFinder(query, [
    ...citationNames,
    ...NOTE_PARTS.flatMap((part) => Object.values(noteNames(part, lessons)).flat()),
  ]);

  const markers = await learnMarkers(query, wiki.language, lessons);
  const guards = GUARDS.flatMap((guard) => markers[guard]);
  const [archiveLink = plain.archiveLink, deadTag = plain.deadTag] = await Promise.all(
    NOTE_PARTS.map((part) => learnNote(part, subjectsOf, guards, lessons)),
  );
  const notes = [...archiveLink.templates, ...deadTag.templates];
  const candidates = subjectsOf(citationNames).filter(({ name }) => !isOneOf(normalName(name), notes));
  const sure = [
    ...linked,
    ...base.otherCitations,
    ...ownNames.filter((name) => isOneOf(normalName(name), seen)),
    ...stylesOf(models).flatMap(({ describes }) => describes),
  ];
  const { citations, accessWords } = await learnCitations(candidates, sure, web, lessons);
  const isLocalised = subjectsOf(ownNames.slice(0, 1)).length > 0;
  const revives = deadTag.templates[0] === fr.deadTag.templates[0] && subjectsOf([fr.revivedTag]).length > 0;
  const profile: Profile = {
    ...base,
    ...calendar,
    ...markers,
    name: 'auto',
    archivesLiving: base.archivesLiving || !isLocalised,
    // English templates take no other language's month names.
    dateFormats: own && own !== en ? (isLocalised ? own.dateFormats : [ISO]) : calendar.dateFormats,
    citations,
    archiveLink,
    archiveStamps: unique([...base.archiveStamps, ...habits.stamps]),
    deadTag,
    revivedTag: revives ? fr.revivedTag : '',
    usurpedLink: en.usurpedLink,
    accessWords: own ? own.accessWords : unique([...byFrequency(accessWords).slice(0, 3), ...en.accessWords]),
  };
  return { profile, lessons };
}
