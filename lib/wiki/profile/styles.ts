import { SOUND } from '../../wikitext/edit/samples.ts';
import { defaultFormat } from '../../wikitext/parse/dates.ts';
import { isOneOf, normalName } from '../../wikitext/parse/templates.ts';
import { cs1 } from '../../wikitext/profiles/en.ts';
import { BLANK_STYLE } from '../../wikitext/profiles/plain.ts';
import type { CitationStyle } from '../../wikitext/profiles/profile.ts';
import { type ArchiveNames, fitArchive } from './archives.ts';
import { authorsTaken, candidatesFor, fitFields, mapped, withAliases, withReadOnly } from './fields.ts';
import { habitsOf } from './habits.ts';
import { type Lessons, stylesOf, unique } from './lessons.ts';
import { CitationProbe } from './probe.ts';
import { fitStatus, statusCandidates } from './statuses.ts';
import { paramsWhere, type Use, usesOf } from './survey.ts';
import { isDeclared, mayTake, type Subject } from './trials.ts';

/** Fits a known convention, and what the articles suggest, to the citation template that a wiki really has. */

export interface FittedStyle {
  style: CitationStyle;
  accessWords: string[];
}

const MAX_TRIED = 3;

/** The shipped style that names the template. A copy of an English one may do more than that language's Wikipedia's. */
export function modelOf({ name, redirects }: Subject, { models }: Lessons): CitationStyle | undefined {
  const [model] = [name, ...redirects].flatMap((each) =>
    stylesOf(models).filter(({ templates }) => isOneOf(normalName(each), templates)),
  );
  return model?.templates.includes('cite web') && model.describes.length === 0 ? cs1 : model;
}

/** Those that this template is given in articles lead, and then those that others are. */
function archiveNames(subject: Subject, styles: CitationStyle[], uses: Use[], lessons: Lessons): ArchiveNames {
  const usage = paramsWhere(uses);
  const namesFor = (field: keyof ArchiveNames): string[] => {
    const known = withAliases(
      subject,
      lessons,
      styles.flatMap((style) => style[field]),
    );
    const all = unique([...lessons.habits[field], ...known]);
    return unique([...usage.filter((name) => all.includes(name)), ...all]);
  };
  return { archiveUrl: namesFor('archiveUrl'), archiveDate: namesFor('archiveDate') };
}

function common(subject: Subject, model: CitationStyle, urls: string[], lessons: Lessons): CitationStyle {
  return {
    ...BLANK_STYLE,
    templates: [subject.name, ...subject.redirects],
    url: unique([...withAliases(subject, lessons, urls), ...model.url.filter((name) => !/^\d/.test(name))]),
    partUrl: unique([...model.partUrl, ...withAliases(subject, lessons, model.partUrl)]),
    deadSince: model.deadSince,
    authorFirst: model.authorFirst,
  };
}

/** Good only for reading: all that the template may take, with nothing proved. */
function presumedStyle(
  subject: Subject,
  model: CitationStyle,
  urls: string[],
  names: ArchiveNames,
  lessons: Lessons,
): CitationStyle {
  const taken = (list: string[]): string[] => list.filter((name) => mayTake(subject, name));
  const fields = (['title', 'author', 'date', 'accessDate', 'site', 'publisher'] as const).map((field) => [
    field,
    withReadOnly(field, candidatesFor(field, subject, model, lessons), subject, model, lessons),
  ]);
  const [status, ...otherStatuses] = statusCandidates(subject, model, lessons).filter(({ dead }) => dead);
  return {
    ...common(subject, model, urls, lessons),
    ...Object.fromEntries(fields),
    ...status,
    otherStatuses,
    statusTags: model.statusTags,
    archiveUrl: taken(names.archiveUrl),
    archiveDate: taken(names.archiveDate),
  };
}

/** Nothing if the template makes no link. */
export async function fitStyle(subject: Subject, lessons: Lessons): Promise<FittedStyle | undefined> {
  const { own, models, survey, calendar, trials } = lessons;
  const model = modelOf(subject, lessons) ?? stylesOf(own ? [own] : [])[0] ?? cs1;
  const uses = usesOf(survey, [subject.name, ...subject.redirects]);
  const habits = habitsOf(uses, calendar);
  const likeliest = (names: string[]): string[] =>
    unique(names)
      .filter((name) => mayTake(subject, name))
      .slice(0, MAX_TRIED);
  const urls = likeliest([
    ...model.url.slice(0, 1),
    ...mapped(subject, ['url']),
    ...habits.url.slice(0, 1),
    ...model.url,
    'url',
  ]);
  const near = archiveNames(subject, [model, cs1], uses, lessons);
  if (!trials)
    return urls.length > 0 ? { style: presumedStyle(subject, model, urls, near, lessons), accessWords: [] } : undefined;

  const titles = likeliest([...candidatesFor('title', subject, model, lessons).slice(0, 2), ...habits.title]);
  const probe = await CitationProbe.open(
    subject,
    lessons,
    trials,
    urls,
    unique([...titles, ...likeliest(habits.title)]),
  );
  if (!probe) return undefined;
  // A wiki may have copied its template from any of its neighbours.
  const firsts = stylesOf(models).map((style) => ({
    ...style,
    archiveUrl: style.archiveUrl.slice(0, 1),
    archiveDate: style.archiveDate.slice(0, 1),
  }));
  const fit = (await fitArchive(probe, near)) ?? (await fitArchive(probe, archiveNames(subject, firsts, [], lessons)));
  const { sample, ...archive } = fit ?? { archiveUrl: [], archiveDate: [], dateFormats: [] };
  const dateFormat = defaultFormat(calendar, archive.dateFormats);
  const signatures = model.botMark.filter((name) => mayTake(subject, name));
  const [{ fields, accessWords }, status, signed, links] = await Promise.all([
    fitFields(probe, model, uses, dateFormat, archive.archiveDate),
    sample ? fitStatus(probe, model, sample) : {},
    probe.tryOut(signatures.map((name) => ({ [name]: `${probe.date(dateFormat)} ${SOUND.word}` }))),
    probe.linksAmong(unique([...urls, ...habits.url.slice(0, MAX_TRIED)])),
  ]);
  const style: CitationStyle = {
    ...common(subject, model, unique([...probe.style.url, ...links]), lessons),
    ...fields,
    ...archive,
    ...status,
    needsAccessDate: model.needsAccessDate && isDeclared(subject, fields.accessDate[0] ?? ''),
    botMark: signatures.filter((name, at) => signed[at] && probe.takes(name, signed[at])),
    maxAuthors: authorsTaken(subject, fields.author, model),
  };
  return { style, accessWords };
}
