import { isEssential } from '../../wikitext/edit/notes.ts';
import { callOf, noteControl, SOUND, soundNote, type TemplateParams } from '../../wikitext/edit/samples.ts';
import { formatDate } from '../../wikitext/parse/dates.ts';
import { isOneOf, normalName } from '../../wikitext/parse/templates.ts';
import { plain } from '../../wikitext/profiles/plain.ts';
import type { LinkNote, Profile } from '../../wikitext/profiles/profile.ts';
import type { Rendering } from '../client/rendering.ts';
import { type Lessons, unique } from './lessons.ts';
import { type Convention, type NotePart, noteSeen, seenConvention } from './note-uses.ts';
import { usesOf } from './survey.ts';
import { isDeclared, mayTake, placeOf, type Subject } from './trials.ts';

/** Chooses the templates that stand by a link, and proves how each is written. */

/** A note is a few words in a line. A notice that fills a box has more, or block markup. */
const LONGEST_NOTE = 80;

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
): Promise<{ write: TemplateParams; dateFormats: string[] }> {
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
      return calendar.dateFormats.filter((_, at) => !results?.[at]?.isRejected && (results?.[at]?.isHeeded || isKnown));
    }),
  );
  const taken = offered.filter((_, at) => fits[at]?.length);
  const kinds = [
    taken.find(([, pattern]) => !pattern.includes('$bot')),
    taken.find(([, pattern]) => pattern.includes('$bot')),
  ];
  const chosen = kinds.filter((kind) => kind !== undefined);
  const dateFormats = calendar.dateFormats.filter((format) =>
    chosen.every((kind) => fits[offered.indexOf(kind)]?.includes(format)),
  );
  return {
    write: Object.fromEntries(chosen),
    dateFormats: dateFormats.length < calendar.dateFormats.length ? dateFormats : [],
  };
}

/** The note as this wiki writes it, unless no way of writing it can be shown to work. */
async function fitNote(subject: Subject, part: NotePart, lessons: Lessons): Promise<LinkNote | undefined> {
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
  const chosen: TemplateParams = { ...essentials, ...optional.write };
  const order = unique([...Object.keys(convention.write), ...Object.keys(chosen)]).filter((name) => name in chosen);
  const write = Object.fromEntries(order.map((name) => [name, chosen[name] ?? '']));
  const isWritten = (name: string): boolean =>
    subject.families.some((family) => family[0] === name && family.some((alias) => alias in write));
  const { dateFormats } = optional;
  const note = { templates, write, replaces: convention.replaces, ...(dateFormats.length > 0 && { dateFormats }) };
  return subject.required.every(isWritten) ? note : undefined;
}

/** Those that are known to be the note, those that are its usual names elsewhere, and the one that the articles use. */
export function noteNames(
  part: NotePart,
  { own, models, twins, survey }: Lessons,
): Record<'sure' | 'usual' | 'seen', string[]> {
  const shipped = (profiles: Profile[]): string[] => profiles.flatMap((profile) => profile[part].templates.slice(0, 1));
  const sure = [...shipped(own ? [own] : []), ...(twins[part] ?? [])];
  return { sure, usual: shipped(models), seen: [noteSeen(survey, part)?.name ?? []].flat() };
}

/** What only the articles speak for must also look like a note: a few words of its own. */
async function looksLikeNote(note: LinkNote, part: NotePart, { trials, survey }: Lessons): Promise<boolean> {
  // A tag that one article alone has must at least take a date, as tags do.
  const isDated = Object.values(note.write).some((pattern) => /^\$(?:today|month|isoMonth)$/.test(pattern));
  if (part === 'deadTag' && noteSeen(survey, part)?.articles === 1 && !isDated) return false;
  const shown = await trials?.render(callOf(note.templates[0] ?? '', soundNote(note)));
  const words = shown?.text
    .replace(/https?:\S+/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return words === undefined || (words !== '' && words.length <= LONGEST_NOTE && !shown?.isBlock);
}

/** The first template that can be shown to work is written. `guards` are the templates that hold an edit back. */
export async function learnNote(
  part: NotePart,
  subjectsOf: (names: string[]) => Subject[],
  guards: string[],
  lessons: Lessons,
): Promise<LinkNote> {
  const { sure, usual, seen } = noteNames(part, lessons);
  const namesOf = ({ name, redirects }: Subject): string[] => [name, ...redirects];
  const isGuard = (subject: Subject): boolean => namesOf(subject).some((name) => isOneOf(normalName(name), guards));
  const named = subjectsOf([...sure, ...usual]);
  const [other] = subjectsOf(sure).length > 0 ? [] : subjectsOf(seen).filter((each) => !isGuard(each));
  const [suggested, ...fitted] = await Promise.all(
    [other, ...named].map((each) => each && fitNote(each, part, lessons)),
  );
  const isTrusted = suggested && other && (named.includes(other) || (await looksLikeNote(suggested, part, lessons)));
  const note = (isTrusted ? suggested : fitted.find(Boolean)) ?? { ...plain[part], templates: [] };
  // English wikis use the short names, such as "Dead", for other things.
  const shipped = lessons.own && lessons.own.name !== 'en' ? lessons.own[part].templates : [];
  return {
    ...note,
    templates: unique([...note.templates, ...named.flatMap(namesOf), ...shipped, ...plain[part].templates]),
  };
}
