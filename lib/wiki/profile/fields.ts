import { wordsOf } from '../../wikitext/edit/conventions.ts';
import { SOUND } from '../../wikitext/edit/samples.ts';
import { cs1 } from '../../wikitext/profiles/en.ts';
import { ISO } from '../../wikitext/profiles/plain.ts';
import type { CitationStyle } from '../../wikitext/profiles/profile.ts';
import { gained } from '../client/render-errors.ts';
import { type Lessons, unique } from './lessons.ts';
import type { CitationProbe } from './probe.ts';
import { mostly, paramsWhere, type Use, valuesOf } from './survey.ts';
import { isDeclared, looks, mayTake, type Subject, type TrialResult } from './trials.ts';

/** Finds the parameters for a source's title, author, dates and site, and the wiki's other names for them. */

/** Citoid's names for each field. */
const CITOID = {
  title: ['title'],
  author: [],
  date: ['date'],
  accessDate: ['accessDate'],
  site: ['websiteTitle', 'publicationTitle'],
  publisher: ['publisher'],
};

type Field = keyof typeof CITOID;
export type Fields = Record<Field, string[]>;

const FIELDS = Object.keys(CITOID) as Field[];
/** Never written, but a name that renders as one of these is read as that field. */
const RELATIVES: Partial<Fields> = { author: ['last', 'first'], date: ['year'] };
const MAX_SEEN = 30;

export function mapped({ citoid }: Subject, fields: string[]): string[] {
  return fields.flatMap((field) => [citoid[field]].flat(2)).filter((name) => typeof name === 'string');
}

/** With the aliases that the template declares. In a language with no profile, its main name leads. */
export function withAliases(subject: Subject, { own }: Lessons, names: string[]): string[] {
  return unique(
    names.flatMap((name) => {
      const family = subject.families.find((each) => each.includes(name)) ?? [];
      return own ? [name, ...family] : [...family, name];
    }),
  );
}

/** The names under which a field may be written, the likeliest first. */
export function candidatesFor(field: Field, subject: Subject, model: CitationStyle, lessons: Lessons): string[] {
  const count = field === 'site' ? 3 : field === 'accessDate' ? 2 : 1;
  const seen = field === 'date' || field === 'accessDate' ? lessons.habits[field].slice(0, 3) : [];
  const names = [
    ...model[field].slice(0, count),
    ...mapped(subject, CITOID[field]),
    ...cs1[field].slice(0, count),
    ...seen,
  ];
  return withAliases(subject, lessons, names).filter((name) => mayTake(subject, name));
}

/** Names that we cannot confirm are still read, lest we add what a person has given already. */
export function withReadOnly(
  field: Field,
  written: string[],
  subject: Subject,
  model: CitationStyle,
  lessons: Lessons,
): string[] {
  if (written.length === 0 && field !== 'accessDate') return [];
  const known = [...model[field], ...(field === 'author' ? mapped(subject, ['author', 'editor']) : [])];
  return unique([...written, ...withAliases(subject, lessons, known), ...known]);
}

/** The words that a template puts beside the access date, which people also write after a plain link. */
function accessWordsOf(probe: CitationProbe, result: TrialResult | undefined, date: string): string[] {
  const words = result ? gained(wordsOf(`${probe.bare.text} ${date}`), wordsOf(result.shown.text)) : [];
  const months = probe.lessons.monthSets.flat().map((name) => name.toLowerCase());
  const [first = '', second] = words.filter((word) => !months.includes(word));
  if (!first || words.length > 4) return [];
  return [second && first.length <= 4 ? `${first} ${second}` : first];
}

export async function fitFields(
  probe: CitationProbe,
  model: CitationStyle,
  uses: Use[],
  dateFormat: string = ISO,
): Promise<{ fields: Fields; accessWords: string[] }> {
  const { subject, lessons, style } = probe;
  const { habits } = lessons;
  const candidates = (field: Field): string[] =>
    field === 'title' ? style.title : candidatesFor(field, subject, model, lessons);
  const seen = unique([
    ...paramsWhere(uses, (value) => !value.includes('//')).slice(0, MAX_SEEN),
    ...habits.title.slice(0, 5),
  ]);
  const dates = unique([...candidates('date'), ...candidates('accessDate'), ...habits.date, ...habits.accessDate]);
  const names = unique([...FIELDS.flatMap(candidates), ...Object.values(RELATIVES).flat(), ...seen, ...dates]).filter(
    (name) => mayTake(subject, name) && !/^\d+$/.test(name) && !style.url.includes(name),
  );
  const date = probe.date(dateFormat);
  const isYear = (name: string): boolean =>
    name === 'year' || mostly(valuesOf(uses, name), (value) => /^\d{4}$/.test(value));
  const valueFor = (name: string): string =>
    dates.includes(name) ? date : isYear(name) ? SOUND.date.slice(0, 4) : SOUND.word;
  const [results, titles] = await Promise.all([
    probe.tryOut(
      names.map((name) => ({ [name]: valueFor(name) })),
      {},
      candidates('date').slice(0, 1),
    ),
    probe.titlesAmong(names.filter((name) => seen.includes(name) && valueFor(name) === SOUND.word)),
  ]);
  const taken = new Map(
    results.flatMap((result, at) => (probe.takes(names[at] ?? '', result) ? [[names[at] ?? '', result] as const] : [])),
  );
  const lookOf = (name: string): string | undefined => {
    const result = taken.get(name);
    return result?.isHeeded ? looks(result.shown) : undefined;
  };
  const looksOf = (field: Field): (string | undefined)[] =>
    [...candidates(field), ...(RELATIVES[field] ?? [])].map(lookOf);
  /** A plain template may show several fields alike, and then a look tells nothing. */
  const fieldLike = (name: string): Field | undefined => {
    const [field, another] = FIELDS.filter((each) => lookOf(name) && looksOf(each).includes(lookOf(name)));
    return another ? undefined : field;
  };
  const usage = paramsWhere(uses);
  const rank = (name: string): number => (usage.includes(name) ? usage.indexOf(name) : usage.length);

  const fitted = (field: Field): string[] => {
    const own =
      field === 'title' ? unique([...style.title, ...titles]) : candidates(field).filter((name) => taken.has(name));
    const alike = field === 'title' ? [] : names.filter((name) => fieldLike(name) === field);
    // Of the names for one and the same thing, the articles' favourite is written.
    const [first = ''] = own;
    const isSame = (name: string): boolean =>
      field === 'title' || name === first || (alike.includes(name) && lookOf(name) === lookOf(first));
    const same =
      own.length > 0
        ? unique([...own, ...alike])
            .filter(isSame)
            .sort((a, b) => rank(a) - rank(b))
        : [];
    return withReadOnly(field, own.length > 0 ? unique([...same, ...own, ...alike]) : [], subject, model, lessons);
  };
  const fields = Object.fromEntries(FIELDS.map((field) => [field, fitted(field)])) as Fields;
  return { fields, accessWords: accessWordsOf(probe, taken.get(fields.accessDate[0] ?? ''), date) };
}

/** How many of `author1`, `author2` and so on the template declares. */
export function authorsTaken(subject: Subject, [author]: string[], model: CitationStyle): number {
  let count = 0;
  while (count < model.maxAuthors && isDeclared(subject, `${author}${count + 1}`)) count++;
  return Math.max(1, count);
}
