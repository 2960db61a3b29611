import { once } from '../../core/once.ts';
import { wordsOf } from '../../wikitext/edit/conventions.ts';
import { SOUND } from '../../wikitext/edit/samples.ts';
import { cs1 } from '../../wikitext/profiles/en.ts';
import type { CitationStyle } from '../../wikitext/profiles/profile.ts';
import { gained } from '../client/render-errors.ts';
import { namesIn } from './calendar.ts';
import { type Lessons, unique } from './lessons.ts';
import type { CitationProbe } from './probe.ts';
import { mostly, paramsWhere, type Use, valuesOf } from './survey.ts';
import { isDeclared, mayTake, type Subject, type TrialResult } from './trials.ts';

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
  const all = withAliases(subject, lessons, names).filter((name) => mayTake(subject, name));
  const parts = [...(RELATIVES.author ?? []), ...mapped(subject, ['author'])].map((name) => name.replace(/\d+$/, ''));
  const isPart = (name: string): boolean => !names.includes(name) && parts.includes(name.replace(/\d+$/, ''));
  return field === 'author' ? all.filter((name) => !isPart(name)) : all;
}

const isSeen = ({ survey }: Lessons, name: string): boolean => valuesOf(survey.uses, name).length > 0;

/** Names that we cannot confirm are still read, lest we add what a person has given already. */
export function withReadOnly(
  field: Field,
  written: string[],
  subject: Subject,
  model: CitationStyle,
  lessons: Lessons,
): string[] {
  if (written.length === 0) return field === 'accessDate' ? model[field].filter((name) => isSeen(lessons, name)) : [];
  const known = [...model[field], ...(field === 'author' ? mapped(subject, ['author', 'editor']) : [])];
  return unique([...written, ...withAliases(subject, lessons, known), ...known]);
}

/** The words that a template puts beside the access date, which people also write after a plain link. */
function accessWordsOf(probe: CitationProbe, result: TrialResult | undefined, date: string): string[] {
  const words = result ? gained(wordsOf(`${probe.bare.text} ${date}`), wordsOf(result.shown.text)) : [];
  const months = namesIn(probe.lessons.dateWords).map((name) => name.toLowerCase());
  const [first = '', second] = words.filter((word) => !months.includes(word));
  if (!first || words.length > 4) return [];
  return [second && first.length <= 4 ? `${first} ${second}` : first];
}

/** The parameters that the template takes, each tried by itself. */
class FieldTrials {
  private readonly taken = new Map<string, TrialResult>();

  constructor(
    private readonly probe: CitationProbe,
    private readonly model: CitationStyle,
    private readonly uses: Use[],
    private readonly date: string,
    private readonly archiveDates: string[],
  ) {}

  private readonly candidates = once((): Fields => {
    const { subject, lessons, style } = this.probe;
    const namesFor = (field: Field): string[] =>
      candidatesFor(field, subject, this.model, lessons).filter((name) => !this.archiveDates.includes(name));
    return { ...(Object.fromEntries(FIELDS.map((field) => [field, namesFor(field)])) as Fields), title: style.title };
  });

  private valueFor(name: string): string {
    const isDate = [this.candidates(), this.probe.lessons.habits].some(({ date, accessDate }) =>
      [...date, ...accessDate].includes(name),
    );
    const isYear = name === 'year' || mostly(valuesOf(this.uses, name), (value) => /^\d{4}$/.test(value));
    return isDate ? this.date : isYear ? SOUND.date.slice(0, 4) : SOUND.word;
  }

  private lookOf(name: string): string | undefined {
    const result = this.taken.get(name);
    return result?.isHeeded ? result.look : undefined;
  }

  /** The field that a name renders as. A plain template may show several alike, and then a look tells nothing. */
  private fieldLike(name: string): Field | undefined {
    const look = this.lookOf(name);
    const [field, another] = FIELDS.filter((each) =>
      [...this.candidates()[each], ...(RELATIVES[each] ?? [])].some((known) => look && this.lookOf(known) === look),
    );
    return another ? undefined : field;
  }

  /** Two names for one thing cannot both be shown. */
  private async areAliases(name: string, other: string): Promise<boolean> {
    const [both] = await this.probe.tryOut([{ [name]: this.valueFor(name), [other]: this.valueFor(name) }]);
    return both !== undefined && (both.isRejected || both.look === this.lookOf(name));
  }

  /** Of the names for one and the same thing, the articles' favourite is written. */
  private async namesOf(field: Exclude<Field, 'title'>): Promise<string[]> {
    const own = this.candidates()[field].filter((name) => this.taken.has(name));
    const [first] = own;
    if (!first) return [];
    const alike = [...this.taken.keys()].filter((name) => this.fieldLike(name) === field);
    const favourite = paramsWhere(this.uses).find(
      (name) => alike.includes(name) && this.lookOf(name) === this.lookOf(first),
    );
    // The favourite for an author is often the surname's, which a whole name must not go in.
    const leads = field !== 'author' && favourite && favourite !== first && (await this.areAliases(first, favourite));
    return unique([leads ? favourite : first, ...own, ...alike]);
  }

  async fit(): Promise<FittedFields> {
    const { probe, uses, model } = this;
    const { subject, lessons, style } = probe;
    const { title, date, accessDate } = lessons.habits;
    const seen = [...paramsWhere(uses, (value) => !value.includes('//')).slice(0, MAX_SEEN), ...title.slice(0, 5)];
    const known = [...FIELDS.flatMap((field) => this.candidates()[field]), ...Object.values(RELATIVES).flat()];
    const names = unique([...known, ...seen, ...date, ...accessDate]).filter(
      (name) => mayTake(subject, name) && !/^\d+$/.test(name) && ![...style.url, ...this.archiveDates].includes(name),
    );
    const [results, titles] = await Promise.all([
      probe.tryOut(
        names.map((name) => ({ [name]: this.valueFor(name) })),
        {},
        this.candidates().date.slice(0, 1),
      ),
      probe.titlesAmong(unique([...seen, ...style.title]).filter((name) => mayTake(subject, name))),
    ]);
    for (const [at, name] of names.entries())
      if (results[at] && probe.takes(name, results[at])) this.taken.set(name, results[at]);
    const lists = await Promise.all(
      FIELDS.map(async (field) => {
        const written =
          field === 'title' ? titles.filter((name) => !/^\d/.test(name)).concat(titles) : await this.namesOf(field);
        return [field, withReadOnly(field, unique(written), subject, model, lessons)];
      }),
    );
    const fields = Object.fromEntries(lists) as Fields;
    return { fields, accessWords: accessWordsOf(probe, this.taken.get(fields.accessDate[0] ?? ''), this.date) };
  }
}

export interface FittedFields {
  fields: Fields;
  accessWords: string[];
}

export function fitFields(
  probe: CitationProbe,
  model: CitationStyle,
  uses: Use[],
  dateFormat: string,
  archiveDates: string[],
): Promise<FittedFields> {
  return new FieldTrials(probe, model, uses, probe.date(dateFormat), archiveDates).fit();
}

/** How many of `author1`, `author2` and so on the template declares. */
export function authorsTaken(subject: Subject, [author]: string[], model: CitationStyle): number {
  let count = 0;
  while (count < model.maxAuthors && isDeclared(subject, `${author}${count + 1}`)) count++;
  return Math.max(1, count);
}
