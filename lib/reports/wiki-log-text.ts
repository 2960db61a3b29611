import { describeCounts, diffLink } from '../citations/summary.ts';
import { TITLE } from '../config/wikis.ts';
import { revisionIn } from '../core/events.ts';
import { groupBy } from '../core/group-by.ts';
import { shorten } from '../core/text.ts';
import { isMessageKey } from '../messages/catalog.ts';
import type { MessageKey, Messages } from '../messages/messages.ts';
import { escapeText } from '../wikitext/edit/escape.ts';
import type { LogLine } from './batch.ts';
import { STATISTIC_NAMES, statisticsOf } from './statistics.ts';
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

/** The bot's own pages on one wiki, in that wiki's language. `home` is the bot's user page. */
export class LogPages {
  constructor(
    private readonly messages: Messages,
    private readonly wiki: string,
    private readonly home: string,
  ) {}

  private outcome(name: string): string {
    const key = `outcome-${name}`;
    return isMessageKey(key) ? this.messages.text(key) : name;
  }

  /** Other languages are told what an edit did, and no other reason. */
  private reason({ name, reason, details }: LogLine): string {
    if (this.messages.takesReasons) return inert(shorten(reason, 300));
    const actions = name === 'edited' && details ? details.actions : [];
    return describeCounts(Object.fromEntries(actions.map((action) => [action, 1])), this.messages);
  }

  row(line: LogLine): string {
    const { at, page, url, name } = line;
    const revision = name === 'edited' ? ` (${diffLink(this.messages, Number(revisionIn(line)))})` : '';
    const address = url ? inert(shorten(url, 200)) : '';
    return tableRow([
      at.slice(11, 16),
      page ? pageLink(page) : '',
      address,
      this.outcome(name) + revision,
      this.reason(line),
    ]);
  }

  private link(subpage: string, label: MessageKey): string {
    return `[[${this.home}/${subpage}|${this.messages.text(label)}]]`;
  }

  private lead(what: string): string {
    const bot = `[[${this.home}|${this.home.slice(this.home.indexOf(':') + 1)}]]`;
    return `__NOINDEX__\n${what} ${this.messages.text('log-notice', bot)}`;
  }

  /** `unlisted` is the number of events that did not fit. */
  day(totals: DayTotals, rows: string[], unlisted: number): string {
    const { messages } = this;
    const counts = Object.entries(sumDays([totals], this.wiki).outcomes)
      .sort()
      .map(([name, count]) => messages.text('log-count', count, this.outcome(name)));
    const columns = (['time', 'page', 'address', 'outcome'] as const).map((name) => messages.text(`column-${name}`));
    return [
      this.lead(messages.text('log-day', totals.day)),
      `${this.link('Logs', 'log-link-index')} · ${this.link('Stats', 'log-link-statistics')}`,
      messages.text('log-totals', messages.list(counts)),
      ...(rows.length > 0 ? [wikiTable([...columns, messages.takesReasons ? 'Reason' : '✎'], rows)] : []),
      ...(unlisted > 0 ? [messages.text('log-unlisted', unlisted)] : []),
    ].join('\n\n');
  }

  /** `days` are newest first. */
  index(days: string[]): string {
    const months = [...groupBy(days, (day) => day.slice(0, 7))].map(([month, own]) => {
      const links = own.map((day) => `[[${this.home}/Logs/${day}|${day.slice(8)}]]`);
      return `* ${month}: ${links.reverse().join(' · ')}`;
    });
    const lead = this.lead(this.messages.text('log-index'));
    return [lead, this.link('Stats', 'log-link-statistics'), months.join('\n')].join('\n\n');
  }

  /** `days` are oldest first. */
  statistics(days: DayTotals[]): string {
    const { messages } = this;
    const row = (label: string, some: DayTotals[]): string =>
      tableRow([label, ...Object.values(statisticsOf(some, this.wiki))]);
    const columns = STATISTIC_NAMES.map((name) => messages.text(`column-${name}`));
    const section = (span: 'month' | 'day', rows: string[]): string =>
      `== ${messages.text(`log-by-${span}`)} ==\n${wikiTable([messages.text(`column-${span}`), ...columns], rows)}`;
    const byMonth = [...groupBy(days, ({ day }) => day.slice(0, 7))].map(([month, own]) => row(month, own));
    const byDay = days.slice(-30).map((totals) => row(totals.day, [totals]));
    return [
      this.lead(messages.text('log-statistics', days.at(-1)?.day ?? '')),
      this.link('Logs', 'log-link-index'),
      section('month', [row(messages.text('log-in-all'), days), ...byMonth.reverse()]),
      section('day', byDay.reverse()),
    ].join('\n\n');
  }
}
