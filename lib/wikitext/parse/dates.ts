import { DMY, ISO, MDY, plain } from '../profiles/plain.ts';
import type { Calendar } from '../profiles/profile-types.ts';

const WORD = '[\\p{L}\\p{M}]{3,}';
/** The forms that mean the same in every language that has them. */
const COMMON_FORMS = [
  '(?<year>\\d{4})(?<mark>[-/.]) ?(?<month>\\d\\d?)\\k<mark> ?(?<day>\\d\\d?)(?![\\d-])',
  '(?<year>\\d{4}) ?[年년] ?(?<month>\\d\\d?) ?[月월](?: ?(?<day>\\d\\d?) ?[日일])?',
  '(?<year>\\d{4})(?:-(?<month>\\d\\d))?(?![\\d-])',
  `(?:(?<day>\\d\\d?)\\.?(?:er|st|nd|rd|th|º|°)? (?:de )?)?(?<month>${WORD})\\.?,? (?:de )?(?<year>\\d{4})\\b`,
  `(?<month>${WORD})\\.? (?<day>\\d\\d?)(?:st|nd|rd|th)?,? (?<year>\\d{4})\\b`,
  '(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?(?<year>\\d{4})\\b',
  '(?<day>\\d\\d?)[ .]+(?<month>[IVX]{1,4})[ .]+(?<year>\\d{4})\\b',
  '(?<day>1[3-9]|[23]\\d)[-/](?<month>\\d\\d?)[-/](?<year>\\d{4})\\b',
].map((form) => new RegExp(`^${form}`, 'u'));

const ROMAN = 'I II III IV V VI VII VIII IX X XI XII'.split(' ');
const FIELD = /YYYY|MMMM|MM?|DD?/g;

/** A text as part of a regular expression. */
export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

const namesOfMonths = ({ months, standaloneMonths }: Calendar): string[] => [...months, ...standaloneMonths];

/** A word before the first field, such as "day", is often left out. */
function formOf(format: string, calendar: Calendar): RegExp {
  const month = `(?<month>\\d\\d?|${namesOfMonths(calendar).map(literal).join('|')})`;
  const fields: Record<string, string> = { Y: '(?<year>\\d{4})', M: month, D: '(?<day>\\d\\d?)' };
  const lead = format.slice(0, format.search(FIELD));
  const date = literal(format.slice(lead.length)).replace(FIELD, ([letter = '']) => fields[letter] ?? '');
  return new RegExp(`^(?:${literal(lead)})?${date}(?!\\d)`, 'iu');
}

/** Whether a format has a year, a month and, unless it is a month's, a day, each once. */
export function isDateFormat(format: string, hasDay = true): boolean {
  const letters = (format.match(FIELD) ?? []).map(([letter]) => letter);
  return letters.sort().join('') === (hasDay ? 'DMY' : 'MY');
}

const forms = new WeakMap<Calendar, RegExp[]>();

function formsIn(calendar: Calendar): RegExp[] {
  const own = (): string[] => calendar.dateFormats.filter((format) => ![ISO, DMY, MDY].includes(format));
  const all = forms.get(calendar) ?? [...own().map((format) => formOf(format, calendar)), ...COMMON_FORMS];
  forms.set(calendar, all);
  return all;
}

/** Counted from 1, and 0 for a word that is no month. Abbreviations and English names count too. */
function monthNumber(word: string, calendar: Calendar): number {
  if (/^\d+$/.test(word)) return Number(word);
  if (ROMAN.includes(word)) return ROMAN.indexOf(word) + 1;
  const start = word.toLowerCase();
  for (const list of [calendar.months, calendar.standaloneMonths, plain.months]) {
    const names = list.map((name) => name.toLowerCase());
    const [only, another] = names.includes(start) ? [start] : names.filter((name) => name.startsWith(start));
    if (only && !another) return names.indexOf(only) + 1;
  }
  // Some abbreviations leave out vowels, as the Dutch "mrt" does.
  const [only, another] = calendar.months.filter((name) => name.toLowerCase().replace(/[aeiou]/g, '') === start);
  return only && !another ? calendar.months.indexOf(only) + 1 : 0;
}

/** With plain spaces and no wikilink brackets. Arabic, Persian, Indic and wide digits end in their value's hex digit. */
export function plainDate(written: string): string {
  return written
    .replace(/\[\[|\]\]/g, '')
    .replace(/&nbsp;|\s+/g, ' ')
    .replace(/[٠-٩۰-۹０-９]/g, (digit) => String(digit.charCodeAt(0) & 15))
    .replace(/[०-९০-৯]/g, (digit) => String((digit.charCodeAt(0) - 6) & 15));
}

function readDate(written: string, calendar: Calendar): { time: number; isWholeDay: boolean } | undefined {
  const text = plainDate(written.slice(0, 60));
  for (const form of formsIn(calendar)) {
    const match = form.exec(text);
    if (!match) continue;
    const { year = '', month = '1', day } = match.groups ?? {};
    const index = monthNumber(month, calendar) - 1;
    const date = new Date(Date.UTC(Number(year), index, Number(day ?? 1)));
    // A year so far ahead is of the Thai calendar.
    if (date.getUTCMonth() !== index || year < '1000' || year > '2400') return undefined;
    return { time: date.getTime(), isWholeDay: day !== undefined && match[0] === text };
  }
  return undefined;
}

/** The date that a text starts with. A year or month gives its first day; `1/2/2020` is ambiguous and gives none. */
export function parseDate(written: string, calendar: Calendar): number | undefined {
  return readDate(written, calendar)?.time;
}

/** Only a text that is one whole date and nothing else, so that it is safe to call it wrong. */
export function parseDay(written: string, calendar: Calendar): number | undefined {
  const { time = Number.NaN, isWholeDay } = readDate(written, calendar) ?? {};
  // Any other year is of another calendar, such as the Thai or the Persian.
  return isWholeDay && /^(?:19|20)/.test(String(new Date(time).getUTCFullYear())) ? time : undefined;
}

/** The first format that a template takes, or else the wiki's first. */
export function defaultFormat({ dateFormats }: Calendar, taken: string[] = []): string {
  return taken[0] ?? dateFormats[0] ?? ISO;
}

function monthsFor(format: string, { months, standaloneMonths }: Calendar): string[] {
  return format.includes('D') || standaloneMonths.length === 0 ? months : standaloneMonths;
}

export function formatDate(time: number, format: string, calendar: Calendar): string {
  const [YYYY = '', MM = '', DD = ''] = new Date(time).toISOString().split(/[-T]/);
  const MMMM = monthsFor(format, calendar)[Number(MM) - 1] ?? MM;
  const fields: Record<string, string> = { YYYY, MMMM, MM, M: String(Number(MM)), DD, D: String(Number(DD)) };
  return format.replace(FIELD, (field) => fields[field] ?? field);
}

const counters = new WeakMap<Calendar, RegExp>();

/** Finds dates in any of the formats, with a group for each. One inside a link's address says nothing of conventions. */
function counterOf(calendar: Calendar): RegExp {
  const MMMM = `(?:${calendar.months.map(literal).join('|')})`;
  const fields: Record<string, string> = { YYYY: '\\d{4}', MMMM, MM: '\\d\\d', DD: '\\d\\d' };
  const groups = calendar.dateFormats.map((format) => {
    const date = literal(format).replace(FIELD, (field) => fields[field] ?? '\\d\\d?');
    return `(${date.replaceAll(' ', '(?:[ \u00a0]|&nbsp;)')})`;
  });
  return new RegExp(`(?<![\\w/-])(?:${groups.join('|')})(?!\\d)`, 'g');
}

/** Of the wiki's formats, the one that a text uses most. */
export function formatUsedIn(text: string, calendar: Calendar): string | undefined {
  const counter = counters.get(calendar) ?? counterOf(calendar);
  counters.set(calendar, counter);
  const counts = calendar.dateFormats.map(() => 0);
  for (const match of text.matchAll(counter)) {
    const at = match.findLastIndex(Boolean) - 1;
    counts[at] = (counts[at] ?? 0) + 1;
  }
  const most = Math.max(0, ...counts);
  return most > 0 ? calendar.dateFormats[counts.indexOf(most)] : undefined;
}
