import { html } from 'hono/html';
import type { Config } from '../config/schema.ts';
import type { LoggedEvent } from '../core/events.ts';
import { revisionIn } from '../core/events.ts';
import { publicSource } from '../reports/redaction.ts';
import { countsOf } from '../reports/tally.ts';
import type { DayTotals } from '../reports/totals.ts';
import { at, diffOnWiki } from './addresses.ts';
import { barChart, type Series } from './chart.ts';
import type { Html } from './page.ts';
import { badge, type Content, card, empty, historyLink, outside, pageLink, table } from './parts.ts';

/** An event's reason, and where its proof is. */
export function reasonOf(config: Config, event: LoggedEvent): Html {
  const { name, reason, wiki } = event;
  if (name === 'site-run') return html`${reason} <a href="/sites">See the report</a>`;
  const revisionId = revisionIn(event);
  const diff = revisionId === undefined ? undefined : diffOnWiki(config, wiki, revisionId);
  const capture = event.name === 'captured' ? event.details?.capture : undefined;
  if (capture) return html`The Wayback Machine made ${outside(capture, 'this snapshot')}`;
  return html`<bdi class="url">${reason}</bdi> ${diff && html`<span class="whole">· ${outside(diff, 'diff')}</span>`}`;
}

function subjectOf(event: LoggedEvent): Content {
  const { kind, url, page, job } = event;
  if (kind === 'site') return html`<a class="url" href="/sites">${url ? publicSource(url) : 'A scheduled site'}</a>`;
  if (url) return [historyLink(url), page && html`<small>${pageLink(event)}</small>`];
  return pageLink(event) ?? html`<a class="url" href="${at('/job', { id: job })}">${job}</a>`;
}

export function eventTable(config: Config, events: LoggedEvent[], when: (at: number) => Content, ifEmpty: Html): Html {
  const rows = events.map((one) => [when(one.at), badge(one.name), subjectOf(one), reasonOf(config, one)]);
  return table(['When', 'Outcome', 'Subject', 'Reason'], rows, ifEmpty);
}

/** What was done to citations, and what checks found. */
export function workCharts(days: DayTotals[], wiki?: string): Html {
  const chart = (field: 'actions' | 'outcomes', tones: Record<string, Series['tone']>, ifEmpty: Html): Html => {
    const counts = days.map((totals) => countsOf(totals[field], wiki));
    const series = Object.entries(tones).map(([name, tone]) => ({
      name,
      tone,
      values: counts.map((day) => day[name] ?? 0),
    }));
    return series.some(({ values }) => values.some(Boolean))
      ? barChart(
          days.map(({ day }) => day),
          series,
        )
      : ifEmpty;
  };
  const noEdits = empty(
    'No edits in these days',
    html`In preview mode, see what the bot would do under <a href="/pending">pending edits</a>.`,
  );
  const noChecks = empty(
    'No checks in these days',
    'A new link is checked once it has stayed for the wait, which is usually 48 hours.',
  );
  return html`<div class="pair">
${card('Citations fixed', chart('actions', { archived: 'good', rescued: 'info', revived: 'warn', tagged: 'bad' }, noEdits), 'links a day')}
${card('Link checks', chart('outcomes', { alive: 'good', unknown: 'warn', dead: 'bad' }, noChecks), 'verdicts a day')}</div>`;
}
