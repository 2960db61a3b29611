import { isSnapshotUrl, parseArchiveUrl } from '../../core/archive-urls.ts';
import { DAY } from '../../core/time.ts';
import { parseDate, parseDay } from '../../wikitext/parse/dates.ts';
import type { Calendar } from '../../wikitext/profiles/profile.ts';
import { byFrequency, isAddress, mostly, paramsWhere, type Use, valuesOf } from './survey.ts';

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

export const isOriginal = (value: string): boolean => isAddress(value) && !isSnapshotUrl(value);

/** Whether it has both an original and its snapshot, each as a parameter. */
const isArchived = ({ params }: Use): boolean =>
  Object.values(params).some(isOriginal) && Object.values(params).some((value) => isSnapshotUrl(value));

/** Whether a value is the day of the snapshot that stands beside it. */
export function datesSnapshot(value: string, { params }: Use, calendar: Calendar): boolean {
  const day = parseDay(value, calendar);
  if (day === undefined) return false;
  const times = Object.values(params).map((other) => (isAddress(other) && parseArchiveUrl(other)?.time) || 0);
  return times.some((time) => Math.abs(time - day) <= 2 * DAY);
}

/** An access date is often the snapshot's too, but it also stands where there is none. */
function archiveDates(citations: Use[], calendar: Calendar): string[] {
  return paramsWhere(citations.filter(isArchived), (value, use) => datesSnapshot(value, use, calendar)).filter(
    (name) => {
      const having = citations.filter(({ params }) => name in params);
      return mostly(having, (use) => datesSnapshot(use.params[name] ?? '', use, calendar));
    },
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
  const archiveDate = archiveDates(citations, calendar);
  const isDate = (value: string): boolean => value.length <= 40 && parseDate(value, calendar) !== undefined;
  const names = paramsWhere(citations).filter((name) => !/^\d+$/.test(name));
  const dates = names.filter(
    (name) =>
      !archiveDate.includes(name) && mostly(valuesOf(citations, name), (value) => isDate(value) && /\D/.test(value)),
  );
  const statuses = paramsWhere(archived, (value) => STATUS_WORD.test(value)).flatMap((name) => {
    const values = valuesOf(citations, name);
    const words = byFrequency(values.filter((value) => STATUS_WORD.test(value))).slice(0, MAX_STATUS_WORDS);
    const isBeside = valuesOf(archived, name).length >= values.length / 2;
    return isBeside && mostly(values, (value) => words.includes(value), 0.9) ? [[name, words] as const] : [];
  });
  return {
    url: paramsWhere(citations, isOriginal),
    title: paramsWhere(citations, (value) => !isAddress(value) && !isDate(value) && value.length > 10),
    archiveUrl: paramsWhere(archived, (value) => isSnapshotUrl(value)).filter((name) =>
      mostly(valuesOf(citations, name), (value) => !isOriginal(value), 0.5),
    ),
    archiveDate,
    ...datesInOrder(citations, dates, calendar),
    statuses: new Map(statuses),
    stamps: names.filter((name) => mostly(valuesOf(citations, name), (value) => /^(?:199|20\d)\d{11}$/.test(value))),
  };
}
