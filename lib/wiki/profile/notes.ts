import { isSnapshotUrl, parseArchiveUrl } from '../../core/archive-urls.ts';
import { isEssential } from '../../wikitext/edit/notes.ts';
import { callOf, noteControl, SOUND, soundNote, type TemplateParams } from '../../wikitext/edit/samples.ts';
import { looseUrl } from '../../wikitext/parse/binding.ts';
import { formatDate, parseDay } from '../../wikitext/parse/dates.ts';
import { normalName } from '../../wikitext/parse/templates.ts';
import type { LinkNote } from '../../wikitext/profiles/profile.ts';
import type { Rendering } from '../client/rendering.ts';
import { formatsOf } from './calendar.ts';
import { datesSnapshot, isOriginal } from './habits.ts';
import { type Lessons, unique } from './lessons.ts';
import { byFrequency, mostly, paramsWhere, type Survey, type Use, usesOf, valuesOf } from './survey.ts';
import { isDeclared, mayTake, placeOf, type Subject } from './trials.ts';

/** Finds the templates that stand by a link, its archive and its dead-link tag, and proves how each is written. */

export type NotePart = 'archiveLink' | 'deadTag';

type Convention = Pick<LinkNote, 'replaces'> & { write: TemplateParams };

const isTimestamp = (value: string): boolean => /^\d{14}$/.test(value);
/** It tags dead links on hundreds of wikis, in each one's own template, and signs them. */
const isBotsName = (value: string): boolean => value === 'InternetArchiveBot';

function isCopyOfLinkBefore({ follows, params }: Use): boolean {
  const values = Object.values(params);
  const originals = values.map((value) => parseArchiveUrl(value)?.original ?? (values.some(isTimestamp) ? value : ''));
  return follows !== undefined && originals.some((url) => looseUrl(url) === looseUrl(follows));
}

function isSignedTag({ follows, params }: Use): boolean {
  const values = Object.values(params);
  const isByLink = follows !== undefined || values.some((value) => /^(?:\[|\{\{).*\/\//s.test(value));
  const holdsArchive = values.some((value) => isSnapshotUrl(value) || isTimestamp(value));
  return (
    isByLink &&
    !holdsArchive &&
    values.some(isBotsName) &&
    values.some((value) => /\d{4}/.test(value) && !value.includes('//'))
  );
}

/** The templates that the articles use for a note, the commonest first. */
export function notesSeen(survey: Survey, part: NotePart): string[] {
  const names = byFrequency(
    survey.uses.filter(part === 'deadTag' ? isSignedTag : isCopyOfLinkBefore).map(({ template }) => template),
  );
  // A second citation of the same link is no note.
  return part === 'deadTag' ? names : names.filter((name) => mostly(usesOf(survey, [name]), isCopyOfLinkBefore, 0.5));
}

function seenConvention(uses: Use[], part: NotePart, { calendar, monthSets }: Lessons): Convention | undefined {
  const write: TemplateParams = {};
  const note = (pattern: string, test: (value: string, use: Use) => boolean, share = 0.5): boolean => {
    const [name] = paramsWhere(uses, test);
    const isUsual = name !== undefined && valuesOf(uses, name).length >= share * uses.length;
    if (isUsual) write[name] = pattern;
    return isUsual;
  };
  if (part === 'archiveLink') {
    if (note('$archive', (value) => isSnapshotUrl(value)))
      note('$date', (value, use) => datesSnapshot(value, use, calendar));
    else if (!note('$url', isOriginal) || !note('$timestamp', isTimestamp)) return undefined;
    return { write, replaces: false };
  }
  const replaces = note('$original', (value) => /^(?:\[|\{\{).*\/\//s.test(value));
  const [dated = ''] = paramsWhere(uses, (value) => /\d{4}/.test(value) && !value.includes('//'));
  const dates = valuesOf(uses, dated);
  const [month] = formatsOf(dates, monthSets, false);
  const days = dates.filter((value) => parseDay(value, calendar) !== undefined);
  if (days.length > dates.length / 2) write[dated] = '$today';
  else if (month === 'YYYY-MM' || month === calendar.monthFormat)
    write[dated] = month === 'YYYY-MM' ? '$isoMonth' : '$month';
  note('$bot', isBotsName, 0);
  return uses.length > 0 ? { write, replaces } : undefined;
}

/** The ways in which the template may be written, the likeliest first. */
function conventionsFor(subject: Subject, part: NotePart, lessons: Lessons): Convention[] {
  const { own, models, survey } = lessons;
  const shipped = models.flatMap(({ [part]: { templates, write, replaces } }) => {
    // How an unknown language writes a month is known only from its articles.
    const known = Object.entries(write).filter(([, pattern]) => own || pattern !== '$month');
    return write ? [{ name: normalName(templates[0] ?? ''), write: Object.fromEntries(known), replaces }] : [];
  });
  const named = shipped.filter(({ name }) => name === normalName(subject.name));
  const seen = seenConvention(usesOf(survey, [subject.name, ...subject.redirects]), part, lessons) ?? [];
  return [own ? named : [], seen, named, shipped.filter(({ replaces }) => !replaces)].flat();
}

function works(shown: Rendering, { write }: Convention, part: NotePart): boolean {
  const patterns = Object.values(write);
  if (patterns.some((pattern) => /\$(?:title|label)/.test(pattern)) && !shown.text.includes(SOUND.word)) return false;
  if (part === 'archiveLink') return shown.errors.length === 0 && placeOf(shown, SOUND.copy) >= 0;
  // A tag may mark itself as an error, to stand out.
  if (shown.errors.length > shown.marked.length || shown.text.trim() === '') return false;
  return !patterns.some(isEssential) || [shown.text, ...shown.links].some((each) => each.includes(SOUND.link));
}

/** One parameter for the date and one for the signature, under the first of their names that the template takes. */
async function optionalParams(
  subject: Subject,
  note: LinkNote,
  offered: [string, string][],
  part: NotePart,
  { trials, calendar }: Lessons,
): Promise<TemplateParams> {
  const sampleOf = (pattern: string, format: string): string => {
    const formats: TemplateParams = { date: format, today: format, month: calendar.monthFormat, isoMonth: 'YYYY-MM' };
    return pattern.replace(/\$(\w+)/g, (_, name) =>
      formats[name] ? formatDate(SOUND.time, formats[name], calendar) : SOUND.word,
    );
  };
  const [base, control] = [
    soundNote(note),
    noteControl(subject.name, { ...note, write: { ...Object.fromEntries(offered), ...note.write } }),
  ];
  const fits = await Promise.all(
    offered.map(async ([name, pattern]) => {
      const samples = calendar.dateFormats.map((format) => ({ [name]: sampleOf(pattern, format) }));
      const results = await trials?.tryOut(subject.name, base, samples, control, part === 'deadTag');
      const isKnown = isDeclared(subject, name) || Object.hasOwn(note.write || {}, name);
      return results?.some(({ isRejected, isHeeded }) => !isRejected && (isHeeded || isKnown)) ?? isKnown;
    }),
  );
  const taken = offered.filter((_, at) => fits[at]);
  const kinds = [
    taken.find(([, pattern]) => !pattern.includes('$bot')),
    taken.find(([, pattern]) => pattern.includes('$bot')),
  ];
  return Object.fromEntries(kinds.filter((kind) => kind !== undefined));
}

/** The note as this wiki writes it, unless no way of writing it can be shown to work. */
export async function fitNote(subject: Subject, part: NotePart, lessons: Lessons): Promise<LinkNote | undefined> {
  const templates = [subject.name, ...subject.redirects];
  const conventions = conventionsFor(subject, part, lessons);
  const essentialsOf = ({ write }: Convention): [string, string][] =>
    Object.entries(write).filter(([, pattern]) => isEssential(pattern));
  const proofs = await Promise.all(
    conventions.map(async (convention) => {
      if (!essentialsOf(convention).every(([name]) => mayTake(subject, name))) return false;
      const shown = await lessons.trials?.render(callOf(subject.name, soundNote({ ...convention, templates })));
      return !shown || works(shown, convention, part);
    }),
  );
  const convention = conventions[proofs.indexOf(true)];
  if (!convention) return undefined;
  const essentials = Object.fromEntries(essentialsOf(convention));
  const isOffered = ([name, pattern]: [string, string]): boolean =>
    !isEssential(pattern) && !(name in essentials) && mayTake(subject, name);
  // A timestamp is its own date.
  const others = Object.values(essentials).includes('$timestamp')
    ? []
    : conventions.filter(({ write }) => !Object.values(write).includes('$timestamp'));
  const offered = [convention, ...others].flatMap(({ write }) => Object.entries(write)).filter(isOffered);
  const firsts = offered.filter(([name], at) => offered.findIndex(([other]) => other === name) === at);
  const optional = await optionalParams(subject, { ...convention, templates }, firsts, part, lessons);
  const chosen: TemplateParams = { ...essentials, ...optional };
  const order = unique([...Object.keys(convention.write), ...Object.keys(chosen)]).filter((name) => name in chosen);
  const write = Object.fromEntries(order.map((name) => [name, chosen[name] ?? '']));
  const isWritten = (name: string): boolean =>
    subject.families.some((family) => family[0] === name && family.some((alias) => alias in write));
  return subject.required.every(isWritten) ? { templates, write, replaces: convention.replaces } : undefined;
}
