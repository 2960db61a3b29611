import { byFrequency, groupBy } from '../../core/group-by.ts';
import { isDateFormat, literal, plainDate } from '../../wikitext/parse/dates.ts';
import { ISO, plain } from '../../wikitext/profiles/plain.ts';
import type { Calendar } from '../../wikitext/profiles/profile.ts';
import { mostly } from './survey.ts';

/** Learns how a wiki writes dates, from its month names and the dates in its citations. */

const NOMINATIVE = plain.months.map((name) => (name === 'May' ? 'may_long' : name.toLowerCase()));
const GENITIVE = plain.months.map((name) => `${name.toLowerCase()}-gen`);
/** MediaWiki's messages for the months. */
export const MONTH_MESSAGES: string[] = [...GENITIVE, ...NOMINATIVE];

const MAX_FORMATS = 4;
const PLAIN_FILLING = /^(?!.*[.,/-]{3})[\p{Ll}\p{Lo}\p{M}\d .,/-]*$/u;
/** The words that a language's dates are made of. Each set of month names has twelve. */
export interface DateWords {
  besideDay: string[][];
  alone: string[][];
  /** Those between the fields, such as "de" or "年". */
  fillers: Set<string>;
}

export const namesIn = ({ besideDay, alone }: DateWords): string[] => [...besideDay, ...alone].flat();

const lettersIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];

/** The messages lack some forms, such as the Finnish partitive. Names with digits are read as numbers. */
export function dateWordsOf(language: string, messages: Map<string, string>): DateWords {
  const locales = Intl.DateTimeFormat.supportedLocalesOf(/^[a-z]{2,3}$/.test(language) ? language : []);
  const yearOf = (day?: 'numeric'): Intl.DateTimeFormatPart[][] => {
    const options = { day, month: 'long', year: 'numeric', timeZone: 'UTC', calendar: 'gregory' } as const;
    const formats = locales.map((locale) => new Intl.DateTimeFormat(locale, options));
    return formats.flatMap((format) => plain.months.map((_, month) => format.formatToParts(Date.UTC(2000, month))));
  };
  const valuesOf = (dates: Intl.DateTimeFormatPart[][], kind: string): string[] =>
    dates.flat().flatMap(({ type, value }) => (type === kind ? value : []));
  const setsOf = (keys: string[], dates: Intl.DateTimeFormatPart[][]): string[][] => {
    const all = [keys.flatMap((key) => messages.get(key) ?? []), valuesOf(dates, 'month')];
    const sets = all.filter((set) => set.length === 12 && set.every((name) => /^[\p{L}\p{M} '’.-]+$/u.test(name)));
    return [...sets, ...sets.map((set) => set.map((name) => name.toLowerCase()))];
  };
  const [days, months] = [yearOf('numeric'), yearOf()];
  const units = locales.flatMap((locale) =>
    ['day', 'month', 'year'].map((unit) => new Intl.DisplayNames(locale, { type: 'dateTimeField' }).of(unit)),
  );
  const alone = setsOf(NOMINATIVE, months);
  const fillers = new Set(lettersIn([...valuesOf([...days, ...months], 'literal'), ...units].join(' ')));
  return { besideDay: [...setsOf(GENITIVE, days), ...alone], alone, fillers };
}

interface Shape {
  /** The date with its year and month name as fields, and `#` for each other number. */
  skeleton: string;
  numbers: string[];
  month?: string;
}

function shapesOf(values: string[], words: DateWords): Shape[] {
  const names = namesIn(words).map(literal).join('|');
  const monthName = new RegExp(`(?<![\\p{L}\\p{M}])(?:${names || '(?!)'})(?![\\p{L}\\p{M}])`, 'iu');
  return values.flatMap((value) => {
    const text = value.length <= 40 ? plainDate(value) : '';
    const month = monthName.exec(text)?.[0];
    const rest = text.replace(monthName, 'MMMM').replace(/(?<!\d)(?:19|20)\d\d(?!\d)/, 'YYYY');
    const between = rest.replace(/YYYY|MMMM/g, '');
    // Citations are copied from the English Wikipedia, and some of its months are spelled as the wiki's own.
    if (!rest.includes('YYYY') || plain.months.includes(month ?? '')) return [];
    if (!PLAIN_FILLING.test(between) || !lettersIn(between).every((word) => words.fillers.has(word))) return [];
    return { skeleton: rest.replace(/\d\d?/g, '#'), numbers: rest.match(/\d\d?/g) ?? [], month };
  });
}

/** A number is the day if it is ever over 12. Where both or neither are, the order is unknown. */
function formatOf(skeleton: string, alike: Shape[]): string {
  const columns = (alike[0]?.numbers ?? []).map((_, at) => alike.map(({ numbers }) => numbers[at] ?? ''));
  const fields = columns.map((column) => {
    const isDay = skeleton.includes('MMMM') || !mostly(column, (number) => Number(number) <= 12, 0.95);
    const small = column.filter((number) => Number(number) < 10);
    const isPadded =
      small.length > 0 ? mostly(small, (number) => number.length === 2, 0.5) : /^[Y#./-]+$/.test(skeleton);
    return (isDay ? 'D' : 'M').repeat(isPadded ? 2 : 1);
  });
  return skeleton === 'YYYY-#-#' ? ISO : skeleton.replace(/#/g, () => fields.shift() ?? '');
}

/** The formats of those values that are dates, or else months, the commonest first. Rare ones are people's slips. */
export function formatsOf(values: string[], words: DateWords, hasDay: boolean): string[] {
  const formats = [...groupBy(shapesOf(values, words), ({ skeleton }) => skeleton)].flatMap(([skeleton, alike]) => {
    const format = formatOf(skeleton, alike);
    return isDateFormat(format, hasDay) ? alike.map(() => format) : [];
  });
  return byFrequency(formats, Math.max(Math.min(2, formats.length), formats.length / 20)).slice(0, MAX_FORMATS);
}

export function learnCalendar(values: string[], words: DateWords): Calendar {
  const shapes = shapesOf(values, words);
  const setFor = (hasDay: boolean, order: string[][]): string[] | undefined => {
    const used = shapes.filter(({ numbers }) => numbers.length > 0 === hasDay).map(({ month = '' }) => month);
    const hits = (set: string[]): number => used.filter((name) => set.includes(name)).length;
    return order.toSorted((a, b) => hits(b) - hits(a))[0];
  };
  const months = setFor(true, words.besideDay) ?? plain.months.map((_, at) => `${at + 1}`);
  const alone = setFor(false, words.alone) ?? months;
  return {
    months,
    standaloneMonths: alone.join() === months.join() ? [] : alone,
    dateFormats: [...new Set([...formatsOf(values, words, true), ISO])],
    monthFormat: formatsOf(values, words, false).find((format) => /[^YM/-]/.test(format)) ?? 'YYYY-MM',
  };
}
