import { isSnapshotUrl, parseArchiveUrl } from '../../core/archive-urls.ts';
import { byFrequency } from '../../core/group-by.ts';
import { DAY } from '../../core/time.ts';
import { looseUrl } from '../../wikitext/parse/binding.ts';
import { parseDate, parseDay } from '../../wikitext/parse/dates.ts';
import { type Calendar, PROFILES } from '../../wikitext/profiles/profile.ts';
import { isWebAddress, mostly, paramsWhere, standTogether, type Use, valuesOf } from './survey.ts';

/** Tells what the parameters of citations are for, by their values. Each list has the commonest first. */
export interface Habits {
  url: string[];
  title: string[];
  archiveUrl: string[];
  archiveDate: string[];
  accessDate: string[];
  date: string[];
  /** Parameters that take one of a few words, with those words. */
  statuses: Map<string, string[]>;
  /** Parameters in which a timestamp stands alone. */
  stamps: string[];
}

/** Nobody read a source for a wiki before there were any. */
const FIRST_ACCESS = Date.UTC(2001, 0);
const STATUS_WORD = /^[\p{L}\p{M}\d :-]{1,20}$/u;
const MAX_STATUS_WORDS = 8;
const MAX_DATE_PARAMS = 12;

const DATE_FIELDS = ['archiveDate', 'accessDate', 'date', 'deadSince'] as const;
type DateField = (typeof DATE_FIELDS)[number];
/** A few citations can mislead, so they do not overrule what a name means in a shipped profile. */
export const KNOWN_DATES: Map<string, DateField> = new Map(
  Object.values(PROFILES)
    .flatMap(({ citations }) => Object.values(citations))
    .flatMap((style) => DATE_FIELDS.flatMap((field) => style[field].map((name) => [name, field] as const))),
);

export const isOriginal = (value: string): boolean => isWebAddress(value) && !isSnapshotUrl(value);

/** Whether it has both an original and its snapshot, each as a parameter. */
const isArchived = ({ params }: Use): boolean =>
  Object.values(params).some(isOriginal) && Object.values(params).some((value) => isSnapshotUrl(value));

/** A snapshot of anything else, such as a transcript, is no archive of the citation. */
function isCopyOfOwnLink(value: string, { params }: Use): boolean {
  const original = isWebAddress(value) && parseArchiveUrl(value)?.original;
  return Boolean(original) && Object.values(params).some((other) => looseUrl(other) === looseUrl(original || ''));
}

const snapshotTimes = ({ params }: Use): number[] =>
  Object.values(params).flatMap((value) => (isWebAddress(value) && parseArchiveUrl(value)?.time) || []);

/** Whether a value is the day of the snapshot that stands beside it. */
export function datesSnapshot(value: string, use: Use, calendar: Calendar): boolean {
  const day = parseDay(value, calendar);
  return day !== undefined && snapshotTimes(use).some((time) => Math.abs(time - day) <= 2 * DAY);
}

/** An access date is often the snapshot's day too, but it also stands where there is no archive. */
function isArchiveDate(name: string, citations: Use[], calendar: Calendar): boolean {
  const having = citations.filter(({ params }) => name in params);
  const timed = having.filter((use) => snapshotTimes(use).length > 0);
  return (
    mostly(having, isArchived, 0.9) && mostly(timed, (use) => datesSnapshot(use.params[name] ?? '', use, calendar))
  );
}

/** Of two dates in one citation, the source is read after it has appeared. */
function datesInOrder(citations: Use[], names: string[], calendar: Calendar): Pick<Habits, 'accessDate' | 'date'> {
  const dated = citations.map(({ params }) => {
    const times = names.flatMap((name) => {
      const time = parseDate(params[name] ?? '', calendar);
      return time === undefined ? [] : [[name, time] as const];
    });
    return new Map(times);
  });
  const leadsOf = (name: string, others: string[]): number[] =>
    dated.flatMap((times) =>
      others.map((other) => (times.get(name) ?? Number.NaN) - (times.get(other) ?? Number.NaN)).filter(Boolean),
    );
  const accessDate = names.filter((name) => {
    const isReading = (value: string): boolean => (parseDay(value, calendar) ?? 0) >= FIRST_ACCESS;
    return mostly(valuesOf(citations, name), isReading) && mostly(leadsOf(name, names), (lead) => lead > 0, 0.85);
  });
  const isEarlier = (name: string): boolean => mostly(leadsOf(name, accessDate), (lead) => lead < 0, 0.85);
  return { accessDate, date: names.filter(isEarlier) };
}

/** `citations` are uses that have a link as a parameter. */
export function habitsOf(citations: Use[], calendar: Calendar): Habits {
  const archived = citations.filter(isArchived);
  const isDate = (value: string): boolean => value.length <= 40 && parseDate(value, calendar) !== undefined;
  const names = paramsWhere(citations).filter((name) => !/^\d+$/.test(name));
  const dates = names
    .filter((name) => mostly(valuesOf(citations, name), (value) => isDate(value) && /\D/.test(value)))
    .slice(0, MAX_DATE_PARAMS);
  const mayBe =
    (field: DateField) =>
    (name: string): boolean =>
      (KNOWN_DATES.get(name) ?? field) === field;
  const archiveDate = dates.filter(mayBe('archiveDate')).filter((name) => isArchiveDate(name, citations, calendar));
  const others = dates.filter((name) => !archiveDate.includes(name) && KNOWN_DATES.get(name) !== 'archiveDate');
  const { accessDate, date } = datesInOrder(citations, others, calendar);
  const statuses = paramsWhere(archived, (value) => STATUS_WORD.test(value)).flatMap((name) => {
    const values = valuesOf(citations, name);
    const words = byFrequency(values.filter((value) => STATUS_WORD.test(value))).slice(0, MAX_STATUS_WORDS);
    const isBeside = valuesOf(archived, name).length >= values.length / 2;
    return isBeside && mostly(values, (value) => words.includes(value), 0.9) ? [[name, words] as const] : [];
  });
  return {
    url: paramsWhere(citations, isOriginal),
    title: paramsWhere(citations, (value) => !isWebAddress(value) && !isDate(value) && value.length > 10),
    archiveUrl: paramsWhere(archived, isCopyOfOwnLink).filter((name) =>
      mostly(valuesOf(citations, name), (value) => !isOriginal(value), 0.5),
    ),
    archiveDate,
    // Of two that give the snapshot's day side by side, one is the access date. Rendering tells which.
    accessDate: [
      ...accessDate,
      ...archiveDate.filter((name) => archiveDate.some((other) => standTogether(citations, name, other))),
    ].filter(mayBe('accessDate')),
    // One that stands only beside archives may be theirs, though it fits none.
    date: date
      .filter(mayBe('date'))
      .filter((name) => valuesOf(archived, name).length < valuesOf(citations, name).length),
    statuses: new Map(statuses),
    // A note such as {{Wayback}} has its timestamp in `date`.
    stamps: names.filter(
      (name) =>
        !KNOWN_DATES.has(name) && mostly(valuesOf(citations, name), (value) => /^(?:199|20\d)\d{11}$/.test(value)),
    ),
  };
}
