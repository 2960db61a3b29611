import { groupBy } from '../../core/group-by.ts';
import { isDateFormat, literal, plainDate } from '../../wikitext/parse/dates.ts';
import { ISO, plain } from '../../wikitext/profiles/plain.ts';
import type { Calendar } from '../../wikitext/profiles/profile.ts';
import { byFrequency, mostly } from './survey.ts';

/** Learns how a wiki writes dates, from its month names and the dates in its citations. */

const NOMINATIVE = plain.months.map((name) => (name === 'May' ? 'may_long' : name.toLowerCase()));
const GENITIVE = plain.months.map((name) => `${name.toLowerCase()}-gen`);
/** MediaWiki's messages for the months. */
export const MONTH_MESSAGES: string[] = [...GENITIVE, ...NOMINATIVE];

const MAX_FORMATS = 4;
const ENGLISH_MONTH = new RegExp(`\\b(?:${plain.months.map((name) => name.slice(0, 3)).join('|')})[a-z]*\\b`, 'i');
/** The fields, with a few short words between them at most. */
const PLAIN_FORMAT = /^(?=.{0,32}$)(?:YYYY|MMMM|MM?|DD?|[\p{Ll}\p{Lo}\p{M} .,/-])+$/u;

/** The messages lack some forms, such as the Finnish partitive. */
function localeMonths(language: string, day: 'numeric' | undefined): string[] {
  const [locale] = Intl.DateTimeFormat.supportedLocalesOf(/^[a-z]{2,3}$/.test(language) ? language : []);
  if (!locale) return [];
  const format = new Intl.DateTimeFormat(locale, { day, month: 'long', timeZone: 'UTC', calendar: 'gregory' });
  const partsOf = (month: number): Intl.DateTimeFormatPart[] => format.formatToParts(Date.UTC(2000, month));
  return plain.months.flatMap((_, month) => partsOf(month).find(({ type }) => type === 'month')?.value ?? []);
}

/** Every set of twelve names that the wiki may use. Names with digits are read as numbers. */
export function monthSets(language: string, messages: Map<string, string>): string[][] {
  const named = [GENITIVE, NOMINATIVE].map((keys) => keys.flatMap((key) => messages.get(key) ?? []));
  const sets = [...named, localeMonths(language, 'numeric'), localeMonths(language, undefined)];
  const plainSets = sets.filter((set) => set.length === 12 && set.every((name) => /^[\p{L}\p{M} '’.-]+$/u.test(name)));
  return [...plainSets, ...plainSets.map((set) => set.map((name) => name.toLowerCase()))];
}

interface Shape {
  /** The date with its year and month name as fields, and `#` for each other number. */
  skeleton: string;
  numbers: string[];
  month?: string;
}

function shapesOf(values: string[], sets: string[][]): Shape[] {
  const names = sets.flat().map(literal).join('|');
  const monthName = new RegExp(`(?<![\\p{L}\\p{M}])(?:${names || '(?!)'})(?![\\p{L}\\p{M}])`, 'iu');
  return values.flatMap((value) => {
    const text = value.length <= 40 ? plainDate(value) : '';
    const month = monthName.exec(text)?.[0];
    const rest = text.replace(monthName, 'MMMM').replace(/(?<!\d)(?:19|20)\d\d(?!\d)/, 'YYYY');
    if (!rest.includes('YYYY') || ENGLISH_MONTH.test(rest)) return [];
    return { skeleton: rest.replace(/\d\d?/g, '#'), numbers: rest.match(/\d\d?/g) ?? [], month };
  });
}

/** A number is the day if it is ever over 12. Where both or neither are, the order is unknown. */
function formatOf(skeleton: string, alike: Shape[]): string | undefined {
  const columns = (alike[0]?.numbers ?? []).map((_, at) => alike.map(({ numbers }) => numbers[at] ?? ''));
  const fields = columns.map((column) => {
    const isDay = skeleton.includes('MMMM') || !mostly(column, (number) => Number(number) <= 12, 0.95);
    const small = column.filter((number) => Number(number) < 10);
    const isPadded =
      small.length > 0 ? mostly(small, (number) => number.length === 2, 0.5) : /^[Y#./-]+$/.test(skeleton);
    return (isDay ? 'D' : 'M').repeat(isPadded ? 2 : 1);
  });
  const format = skeleton === 'YYYY-#-#' ? ISO : skeleton.replace(/#/g, () => fields.shift() ?? '');
  return PLAIN_FORMAT.test(format) ? format : undefined;
}

/** The formats of those values that are dates, or else months, the commonest first. Rare ones are people's slips. */
export function formatsOf(values: string[], sets: string[][], hasDay: boolean): string[] {
  const formats = [...groupBy(shapesOf(values, sets), ({ skeleton }) => skeleton)].flatMap(([skeleton, alike]) => {
    const format = formatOf(skeleton, alike);
    return format && isDateFormat(format, hasDay) ? alike.map(() => format) : [];
  });
  return byFrequency(formats, Math.max(Math.min(2, formats.length), formats.length / 20)).slice(0, MAX_FORMATS);
}

export function learnCalendar(values: string[], sets: string[][]): Calendar {
  const shapes = shapesOf(values, sets);
  const setFor = (hasDay: boolean, order: string[][]): string[] | undefined => {
    const used = shapes.filter(({ numbers }) => numbers.length > 0 === hasDay).map(({ month = '' }) => month);
    const hits = (set: string[]): number => used.filter((name) => set.includes(name)).length;
    return order.toSorted((a, b) => hits(b) - hits(a))[0];
  };
  const months = setFor(true, sets) ?? plain.months.map((_, at) => `${at + 1}`);
  const alone = setFor(false, [...sets.slice(1), ...sets]) ?? months;
  return {
    months,
    standaloneMonths: alone.join() === months.join() ? [] : alone,
    dateFormats: [...new Set([...formatsOf(values, sets, true), ISO])],
    monthFormat: formatsOf(values, sets, false).find((format) => /[^YM/-]/.test(format)) ?? 'YYYY-MM',
  };
}
