import { html } from 'hono/html';
import type { Config } from '../config/schema.ts';
import type { LoggedOutcome } from '../core/reporter.ts';
import { publicSource } from '../reports/discretion.ts';
import { countsOf } from '../reports/tally.ts';
import type { DayTotals } from '../reports/totals.ts';
import { at, diffOnWiki } from './addresses.ts';
import { barChart, type Series } from './chart.ts';
import type { Html } from './page.ts';
import { badge, type Content, card, empty, outside, pageLink, storyLink, table } from './parts.ts';

/** An outcome's reason, and where its proof is. */
export function reasonOf(config: Config, { name, reason, details, wiki }: LoggedOutcome): Html {
  if (name === 'site-run') return html`${reason.replace(/ Report: .*/, '')} <a href="/sites">See the report</a>`;
  const diff = details?.revisionId === undefined ? undefined : diffOnWiki(config, wiki, details.revisionId);
  const capture = typeof details?.capture === 'string' ? details.capture : undefined;
  if (capture && reason.endsWith(capture))
    return html`${reason.slice(0, -capture.length)}${outside(capture, 'this copy')}`;
  return html`<bdi class="url">${reason}</bdi> ${diff && html`<span class="whole">· ${outside(diff, 'diff')}</span>`}`;
}

function subjectOf(outcome: LoggedOutcome): Content {
  const { kind, url, page, job } = outcome;
  if (kind === 'site') return html`<a class="url" href="/sites">${url ? publicSource(url) : 'A scheduled site'}</a>`;
  if (url) return [storyLink(url), page && html`<small>${pageLink(outcome)}</small>`];
  return pageLink(outcome) ?? html`<a class="url" href="${at('/job', { id: job })}">${job}</a>`;
}

export function outcomeTable(
  config: Config,
  outcomes: LoggedOutcome[],
  when: (at: number) => Content,
  ifEmpty: Html,
): Html {
  const rows = outcomes.map((one) => [when(one.at), badge(one.name), subjectOf(one), reasonOf(config, one)]);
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
${card('Citations mended', chart('actions', { archived: 'good', rescued: 'info', revived: 'warn', tagged: 'bad' }, noEdits), 'links a day')}
${card('Link checks', chart('outcomes', { alive: 'good', unknown: 'warn', dead: 'bad' }, noChecks), 'verdicts a day')}</div>`;
}
