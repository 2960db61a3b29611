import { TITLE } from '../config/wikis.ts';
import { revisionIn } from '../core/events.ts';
import { plural, shorten } from '../core/text.ts';
import { escapeText } from '../wikitext/edit/escape.ts';
import type { LogLine } from './batch.ts';
import { STATISTICS, statisticsOf } from './statistics.ts';
import { type DayTotals, sumDays } from './totals.ts';

/** Events that only say that all is going well. They are counted, not listed. */
export const ROUTINE: readonly string[] = ['added', 'alive', 'saved'];

/** Without a bare dot or `://`, no spam filter finds a host's name in the text. */
const defused = (text: string): string => escapeText(text).replace(/\.(?=\S)/g, '&#46;');

/** Strangers' text, which makes no link of any kind. */
export const inert = (text: string): string => `<nowiki>${defused(text)}</nowiki>`;

export const pageLink = (title: string): string => (TITLE.test(title) ? `[[:${defused(title)}]]` : inert(title));

export const tableRow = (cells: (string | number)[]): string => `|-\n| ${cells.join(' || ')}\n`;

export function wikiTable(headings: string[], rows: string[]): string {
  return `{| class="wikitable sortable"\n! ${headings.join(' !! ')}\n${rows.join('')}|}`;
}

export function logRow({ at, page, url, name, reason, details }: LogLine): string {
  const revision = name === 'edited' ? ` ([[Special:Diff/${Number(revisionIn({ details }))}|diff]])` : '';
  const address = url ? inert(shorten(url, 200)) : '';
  return tableRow([
    at.slice(11, 16),
    page ? pageLink(page) : '',
    address,
    name + revision,
    inert(shorten(reason, 300)),
  ]);
}

const lead = (bot: string, what: string): string =>
  `__NOINDEX__\n${what} [[User:${bot}|${bot}]] writes this page, and overwrites changes to it. Times are in UTC.`;

/** `unlisted` is the number of events that did not fit. */
export function logPage(bot: string, wiki: string, totals: DayTotals, rows: string[], unlisted: number): string {
  const counts = Object.entries(sumDays([totals], wiki).outcomes).sort();
  return [
    lead(bot, `What the bot did on ${totals.day}, and why.`),
    `[[User:${bot}/Logs|All logs]] · [[User:${bot}/Stats|Statistics]]`,
    `In all: ${counts.map(([name, count]) => `${count} ${name}`).join(', ')}.`,
    ...(rows.length > 0 ? [wikiTable(['Time', 'Page', 'Address', 'Outcome', 'Reason'], rows)] : []),
    ...(unlisted > 0 ? [`${plural(unlisted, 'later event')} did not fit. The bot's operator has the whole log.`] : []),
  ].join('\n\n');
}

/** `days` are newest first. */
export function indexPage(bot: string, days: string[]): string {
  const months = [...new Set(days.map((day) => day.slice(0, 7)))].map((month) => {
    const links = days
      .filter((day) => day.startsWith(month))
      .map((day) => `[[User:${bot}/Logs/${day}|${day.slice(8)}]]`);
    return `* ${month}: ${links.reverse().join(' · ')}`;
  });
  return `${lead(bot, 'The daily logs.')} See also the [[User:${bot}/Stats|statistics]].\n\n${months.join('\n')}`;
}

/** `days` are oldest first. */
export function statsPage(bot: string, wiki: string, days: DayTotals[]): string {
  const row = (label: string, some: DayTotals[]): string =>
    tableRow([label, ...Object.values(statisticsOf(some, wiki))]);
  const months = [...new Set(days.map(({ day }) => day.slice(0, 7)))].reverse();
  const byMonth = months.map((month) =>
    row(
      month,
      days.filter(({ day }) => day.startsWith(month)),
    ),
  );
  const byDay = days
    .slice(-30)
    .reverse()
    .map((totals) => row(totals.day, [totals]));
  return [
    `${lead(bot, `The bot's work on this wiki, up to ${days.at(-1)?.day}.`)} See also the [[User:${bot}/Logs|daily logs]].`,
    `== By month ==\n${wikiTable(['Month', ...Object.values(STATISTICS)], [row('In all', days), ...byMonth])}`,
    `== By day ==\n${wikiTable(['Day', ...Object.values(STATISTICS)], byDay)}`,
  ].join('\n\n');
}
