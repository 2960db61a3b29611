import { html } from 'hono/html';
import { waybackLimits } from '../../archives/limits.ts';
import { type Quota, snapshotQuota } from '../../archives/snapshots/slots.ts';
import { knownPipelines } from '../../capture/pipelines.ts';
import type { Context } from '../../context.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { COUNT_CAP, showCount } from '../../jobs/backlog.ts';
import { Priority } from '../../jobs/job.ts';
import { statusOfJob } from '../../jobs/status.ts';
import { ENGLISH } from '../../messages/messages.ts';
import { latestEvents } from '../../reports/activity.ts';
import { type Overview, overviewOf } from '../../reports/overview.ts';
import { span } from '../../reports/span.ts';
import { statisticsOf } from '../../reports/statistics.ts';
import { type DayTotals, recentDays } from '../../reports/totals.ts';
import { eventTable, workCharts } from '../events.ts';
import type { Html, ViewerPage } from '../page.ts';
import { badge, card, code, count, empty, facts, heading, notices, relative, table, tiles } from '../parts.ts';
import { pipelineTable } from './captures.ts';

const DAYS = 30;

function headline(days: DayTotals[]): Html {
  const [all, today] = [statisticsOf(days), statisticsOf(days.slice(-1))];
  // These tasks are off by default.
  const optional = (['moved', 'repaired'] as const).filter((name) => all[name] > 0);
  const names = ['added', 'archived', 'rescued', 'tagged', ...optional, 'saved', 'reverted'] as const;
  return tiles(names.map((name) => [ENGLISH.text(`column-${name}`), count(all[name]), `${count(today[name])} today`]));
}

function wikiCard({ wikis }: Overview, now: number): Html {
  const rows = wikis.map(({ id, mode, feed, trial }) => [
    html`<a href="/log?wiki=${id}">${id}</a>`,
    badge(mode),
    feed ? span(now - feed.position) : 'not read yet',
    trial && html`<a href="/trial?wiki=${id}">${trial.used} of ${trial.limit} edits</a>`,
    html`<a href="/feed/${id}.atom">Atom</a>`,
  ]);
  const blocked = wikis.flatMap(({ id, blocked: holds }) =>
    holds.map((hold) => html`<p><small>${id}: ${showCount(hold.count)} blocked ${hold.until}</small></p>`),
  );
  const none = empty(
    'No wiki is watched',
    html`Run ${code('citekeeper init WIKI_URL')}, and then ${code('citekeeper watch')}.`,
  );
  return card('Wikis', [table(['Wiki', 'Mode', 'Lag', 'Trial', 'Feed'], rows, none), blocked]);
}

interface SnapshotUse extends Pick<Quota, 'interval' | 'paused'> {
  queue: string;
  used: number;
  /** The daily count, or what the rate limit allows if that is less. */
  perDay: number;
}

async function snapshotUse(context: Context, anonymous: boolean): Promise<SnapshotUse> {
  const { name, perDay = 0 } = waybackLimits(context.config)[anonymous ? 'anonymous' : 'capture'];
  const { interval, leftToday, paused } = await snapshotQuota(context, anonymous);
  return {
    queue: name,
    interval,
    paused,
    used: perDay - leftToday,
    perDay: Math.min(perDay, Math.floor(DAY / interval)),
  };
}

function quotaCard([keyed, anonymous]: [SnapshotUse, SnapshotUse], { queues, noAllowance }: Overview): Html {
  const dueAt = (name: string): number => queues.reduce((sum, { queue, due }) => sum + (queue === name ? due : 0), 0);
  const backlog = ({ queue, interval }: SnapshotUse): string =>
    `${showCount(dueAt(queue))} due, ${dueAt(queue) >= COUNT_CAP ? 'over' : 'about'} ${span(dueAt(queue) * interval)} of work`;
  const usage = ({ used, perDay }: SnapshotUse): string => `${count(used)} of ${count(perDay)} used today`;
  const { used, perDay, interval, paused, queue } = keyed;
  const keyless = [usage(anonymous), dueAt(anonymous.queue) > 0 && `; ${backlog(anonymous)}`];
  const body = html`<progress value="${used}" max="${perDay}" aria-label="Snapshots used today"></progress>${facts([
    [
      'Rate',
      paused ? [badge('paused'), ` ${paused.reason}`] : `${Number((MINUTE / interval).toFixed(1))} snapshots a minute`,
    ],
    ['Backlog', dueAt(queue) > 0 ? backlog(keyed) : 'None'],
    ['Without keys', anonymous.used + dueAt(anonymous.queue) > 0 && keyless],
    ['Shortfall', noAllowance > 0 ? `${count(noAllowance)} expired in the last 7 days` : 'None in the last 7 days'],
  ])}`;
  return card('Wayback Machine quota', body, usage(keyed));
}

const WORK: Record<string, string> = {
  'page check': 'Pages with links to check',
  'page lookup': 'Pages with links to look up',
  'page search': 'Pages that need an index search',
  'page collect': 'Pages that await a snapshot',
  'page save': 'Edits to save',
  'page preview': 'Edits to preview',
  'snapshot submit': 'Snapshots to request',
};

function queueCard({ queues, active, failed }: Overview, now: number): Html {
  const rows = queues.map(({ kind, step, group, queue, priority, due, later, firstAt }) => [
    WORK[`${kind} ${step}`] ?? `${kind}: ${step}`,
    group,
    Object.entries(Priority).find(([, value]) => value === priority)?.[0] ?? priority,
    html`<span class="soft">${queue}</span>`,
    showCount(due),
    showCount(later),
    firstAt > now ? ['due ', relative(firstAt, now)] : `waiting for ${span(now - firstAt)}`,
  ]);
  const running = `${showCount(active.reduce((sum, pool) => sum + pool.count, 0))} running`;
  const none = empty('Nothing is waiting', 'New links, requests and browser captures queue here.');
  const body = table(['Work', 'For', 'Priority', 'Queue', 'Due#', 'Later#', 'First'], rows, none);
  return card('Queues', body, [running, failed > 0 && html` · <a href="/failed">${showCount(failed)} failed</a>`]);
}

export const overviewPage: ViewerPage = {
  path: '/',
  async open({ context, now }) {
    const { config, table: store } = context;
    const days = await recentDays(store, now, DAYS);
    const [overview, quotas, latest, pipelines] = await Promise.all([
      overviewOf(context, now, days),
      Promise.all([snapshotUse(context, false), snapshotUse(context, true)]),
      latestEvents(store, now, 8),
      knownPipelines(context, now),
    ]);
    const noWork = empty(
      'Nothing has happened this week',
      html`${code('citekeeper page TITLE')} does all the links of a page now.`,
    );
    return {
      title: 'Overview',
      json: () => ({ ...overview, quotas, pipelines, days, latest }),
      body: () => html`${heading('Overview', `The last ${DAYS} days. To see why the bot did something, or did not, search for the link or its page.`)}
${notices(overview.notices)}${headline(days)}${workCharts(days)}
<div class="pair">${wikiCard(overview, now)}${quotaCard(quotas, overview)}</div>
${card(
  'Latest',
  eventTable(config, latest, (at) => relative(at, now), noWork),
  html`<a href="/log">The whole log</a>`,
)}
${queueCard(overview, now)}${pipelines.length > 0 && card('Browser capture pipelines', pipelineTable(pipelines, now))}`,
    };
  },
};

export const failedPage: ViewerPage = {
  path: '/failed',
  section: '/',
  async open({ context, now }) {
    const jobs = (await context.jobs.failed(100)).map((job) => ({
      id: job.id,
      finishedAt: job.finishedAt,
      reason: statusOfJob(job, now).note,
    }));
    const rows = jobs.map(({ id, finishedAt = now, reason }) => [
      relative(finishedAt, now),
      html`<a class="url" href="/job?id=${encodeURIComponent(id)}">${id}</a>`,
      reason,
    ]);
    return {
      title: 'Failed jobs',
      json: () => ({ jobs }),
      body: () => html`${heading('Failed jobs', html`${code('citekeeper retry')} tries them again.`)}
${card('The newest 100', table(['When', 'Job', 'Reason'], rows, empty('No job has failed', 'A job is listed here when it has spent all its tries.')))}`,
    };
  },
};
