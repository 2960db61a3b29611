import { isoDay } from '../../core/time.ts';
import { keyOf } from './words.ts';

export interface WrittenDate {
  /** `YYYY-MM-DD`. */
  day: string;
  index: number;
  length: number;
  /** Day and month could be the other way round, and both readings are given. */
  ambiguous: boolean;
}

// Pages often declare no language, or their theme's, so these are tried after the page's own.
const COMMON_LANGUAGES = ['en', 'de', 'de-AT', 'fr', 'es', 'it', 'pt', 'nl', 'ru', 'pl', 'tr', 'sv', 'id', 'ar'];
const WORD = '\\p{L}[\\p{L}\\p{M}]{1,14}';
const YEAR = '(?:1[6-9]|20)\\d\\d';
const FORMS = [
  `(?<y>${YEAR}) ?[-/.年년] ?(?<m>\\d\\d?) ?[-/.月월] ?(?<d>\\d\\d?)`,
  `(?<d>\\d\\d?)(?:st|nd|rd|th|er|[º°.])?[ ./-]{0,2}(?:de |d['’]|of |tháng )?(?<name>${WORD})[ .,،/-]{0,3}(?:del? )?(?<y>${YEAR})`,
  `(?<!\\p{L})(?<name>${WORD})[ ./-]{1,2}(?<d>\\d\\d?)(?: ?(?:st|nd|rd|th))?[ .,/-]{1,3}(?<y>${YEAR})`,
  `(?<y>${YEAR})[ .-]{1,2}(?<name>${WORD})[ .-]{1,2}(?<d>\\d\\d?)`,
  `(?<![./-])(?<d>\\d\\d?)(?<mark>[./-]) ?(?<m>\\d\\d?)\\k<mark> ?(?<y>${YEAR})`,
  '(?<![./-])(?<d>\\d\\d)(?<mark>[./])(?<m>\\d\\d)\\k<mark>(?<y>[0-3]\\d)(?![./]\\d)',
].map((form) => new RegExp(`(?<!\\d)${form}(?!\\d)`, 'giu'));

const monthsByLanguage = new Map<string, Map<string, number>>();

export const hasDigit = (text: string): boolean => /[\d٠-٩۰-۹０-９]/.test(text);

/** The whole dates in a short text, in order. */
export function datesIn(original: string, language: string): WrittenDate[] {
  // Arabic, Persian and full-width digits each start at a multiple of 16.
  const text = original.replace(/[٠-٩۰-۹０-９]/g, (digit) => String(digit.charCodeAt(0) % 16));
  if (!/(?:1[6-9]|20)\d\d|\d[./]\d\d[./]\d/.test(text)) return [];
  const dates: WrittenDate[] = [];
  for (const form of FORMS) {
    for (let match = form.exec(text); match; match = form.exec(text)) {
      const { 0: written, index, groups = {} } = match;
      if (dates.some((date) => index < date.index + date.length && date.index < index + written.length)) continue;
      const days = readings(groups, language);
      dates.push(...days.map((day) => ({ day, index, length: written.length, ambiguous: days.length > 1 })));
    }
  }
  return dates.sort((a, b) => a.index - b.index);
}

/** The day in a value meant for machines, in the time zone in which it is written. */
export function dayOfValue(value: string, language: string): string | undefined {
  const text = value.trim().slice(0, 80);
  if (/^1\d{9}(?:\d{3})?$/.test(text)) return isoDay(Number(text.padEnd(13, '0')));
  const spelt = text
    .replace(/^(\d{4})(\d\d)(\d\d)(?=$|T|\d{4,6}$)/, '$1-$2-$3 ')
    .replace(/ \d\d:\d\d:\d\d(?: [A-Z]+)?(?= \d{4}$)/, '');
  return datesIn(spelt, language).find((date) => !date.ambiguous)?.day;
}

function readings({ y = '', m, d, name, mark }: Record<string, string | undefined>, language: string): string[] {
  const year = Number(y.padStart(4, '20'));
  const written = dayOf(year, name ? monthNamed(name, language) : Number(m), Number(d));
  const mayBeAmerican = mark && (mark !== '.' || !written) && /^(?:en(?:-us|-ca)?)?$/.test(language);
  const swapped = mayBeAmerican || (mark === '/' && !written) ? dayOf(year, Number(d), Number(m)) : undefined;
  return [...new Set([swapped, written])].filter((day) => day !== undefined);
}

const twoDigits = (value: number): string => String(value).padStart(2, '0');

function dayOf(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day
    ? `${year}-${twoDigits(month)}-${twoDigits(day)}`
    : undefined;
}

function monthNamed(name: string, language: string): number {
  const key = keyOf(name.toLowerCase().replace('ae', 'a'));
  for (const code of [/^[a-z]{2}(?=-|$)/.exec(language)?.[0] ?? 'en', ...COMMON_LANGUAGES]) {
    const month = monthsOf(code).get(key);
    if (month) return month;
  }
  return Number.NaN;
}

/** Month names as the runtime knows them: alone, inflected as in a date, and shortened. */
function monthsOf(language: string): Map<string, number> {
  const known = monthsByLanguage.get(language);
  if (known) return known;
  const months = new Map<string, number>();
  for (const style of [{ month: 'long' }, { month: 'long', day: 'numeric' }, { month: 'short' }] as const) {
    const format = new Intl.DateTimeFormat([language, 'en'], { ...style, calendar: 'gregory', timeZone: 'UTC' });
    for (let month = 1; month <= 12; month++) {
      const name = format.formatToParts(Date.UTC(2001, month - 1, 15)).find((part) => part.type === 'month');
      months.set(keyOf(name?.value ?? ''), month);
    }
  }
  if (language === 'en') months.set('sept', 9);
  if (language === 'de') months.set('mrz', 3);
  monthsByLanguage.set(language, months);
  return months;
}
