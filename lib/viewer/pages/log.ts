import bytes from 'bytes';
import { html } from 'hono/html';
import { DAY, isoDay, isoSecond } from '../../core/time.ts';
import { ENGLISH } from '../../messages/messages.ts';
import { activityOn } from '../../reports/activity.ts';
import { logFolder, logText, readLog } from '../../reports/batch.ts';
import { redactorFor } from '../../reports/redaction.ts';
import { STATISTIC_NAMES, statisticsOf } from '../../reports/statistics.ts';
import { countsOf, totalOf } from '../../reports/tally.ts';
import { busiestHosts, recentDays } from '../../reports/totals.ts';
import type { BlobInfo } from '../../storage/blobs.ts';
import { at } from '../addresses.ts';
import { eventTable, workCharts } from '../events.ts';
import { attachment, type Download } from '../files.ts';
import { badRequest, dayParam, type Html, notFound, numberParam, type ViewerPage, wikiNamed } from '../page.ts';
import { card, count, empty, heading, hostLink, more, table, tabs, wikiTabs } from '../parts.ts';

const MAX_FILES = 500;

const timeOfDay = (time: number): string => isoSecond(time).slice(11, 19);

function dayPicker(day: string, now: number, wiki?: string): Html {
  const step = (days: number, label: string): Html =>
    html`<a class="button" href="${at('/log', { day: isoDay(Date.parse(day) + days * DAY), wiki })}">${label}</a>`;
  return html`<div class="tools">${step(-1, '← Earlier')}${day < isoDay(now) && step(1, 'Later →')}
<form action="/log"><input type="date" name="day" value="${day}" aria-label="Day">${wiki && html`<input type="hidden" name="wiki" value="${wiki}">`}<button>Show</button></form></div>`;
}

export const logPage: ViewerPage = {
  path: '/log',
  async open(visit) {
    const { context, now, params } = visit;
    const day = dayParam(visit);
    const wiki = params.wiki ? wikiNamed(context, params.wiki).id : undefined;
    const [name, before] = [params.outcome || undefined, params.before || undefined];
    if (before && !/^\d{14}#[\da-f]{24}(\.\d\d)?$/.test(before)) badRequest('"before" must be the id of an event.');
    const [{ events, next }, [totals]] = await Promise.all([
      activityOn(context.table, day, 100, { wiki, name, before }),
      recentDays(context.table, Date.parse(day), 1),
    ]);
    const counts = countsOf(totals?.outcomes ?? {}, wiki);
    const filters = [[undefined, totalOf(counts)] as const, ...Object.entries(counts).sort((a, b) => b[1] - a[1])];
    const none = next
      ? empty('None among the newest', 'There may be some further back.')
      : empty('Nothing to show for this day', 'This page goes back 180 days. The files keep every day.');
    return {
      title: `Log of ${day}`,
      json: () => ({ day, counts, outcomes: events, next }),
      body: () => html`${heading(`Log of ${day}`, 'Every event with its reason, newest first. Times are in UTC.')}${dayPicker(day, now, wiki)}
${wikiTabs(context.config, wiki, (id) => at('/log', { day, wiki: id }), true)}
${tabs(
  'Outcome',
  filters.map(([outcome, number]) => [
    `${outcome ?? 'All'} ${count(number)}`,
    at('/log', { day, wiki, outcome }),
    outcome === name,
  ]),
)}
${card('Events', eventTable(context.config, events, timeOfDay, none), html`<a href="${at('/log/day', { day })}">Hosts and files of this day</a>`)}
${more(next && at('/log', { day, wiki, outcome: name, before: next }), 'Older')}`,
    };
  },
};

export const dayPage: ViewerPage = {
  path: '/log/day',
  section: '/log',
  async open(visit) {
    const { table: store, blobs } = visit.context;
    const day = dayParam(visit);
    const { hosts, partial } = await busiestHosts(store, day, 50);
    const files: BlobInfo[] = [];
    for await (const file of blobs.list(logFolder(day))) if (files.push(file) === MAX_FILES) break;
    files.sort((a, b) => (a.key < b.key ? -1 : 1));
    const names = ['added', 'alive', 'unknown', 'dead', 'captured', 'edited'];
    const hostRows = hosts.map(({ host, outcomes }) => [
      hostLink(host),
      ...names.map((name) => count(outcomes[name])),
      count(totalOf(outcomes)),
    ]);
    const fileRows = files.map(({ key, size }) => [html`<a href="/${key}">${key}</a>`, bytes(size) ?? '']);
    return {
      title: `Hosts and files of ${day}`,
      json: () => ({ day, hosts, partial, files }),
      body: () => html`${heading(`Hosts and files of ${day}`, html`Back to the <a href="${at('/log', { day })}">day's log</a>.`)}
${card('Busiest hosts', table(['Host', ...[...names, 'in all'].map((name) => `${name}#`)], hostRows, empty('No links on this day', 'Try another day.')), partial && 'of the last part of this busy day')}
${card('JSON Lines', table(['File', 'Size#'], fileRows, empty('No files yet', 'Events are written to files every five minutes.')), files.length === MAX_FILES && `the first ${MAX_FILES}`)}`,
    };
  },
};

export const logFile: Download = {
  path: '/logs/:day/:file{[0-9]{9}\\.jsonl}',
  async send(visit) {
    const { context, params, isPublic } = visit;
    const day = dayParam(visit);
    const lines = (await readLog(context.blobs, logFolder(day) + params.file)) ?? notFound('There is no such file.');
    const headers = { 'content-type': 'application/jsonl', 'content-disposition': attachment(`${day}-${params.file}`) };
    return new Response(logText(isPublic ? redactorFor(context.config)(lines) : lines), { headers });
  },
};

export const statsPage: ViewerPage = {
  path: '/stats',
  async open(visit) {
    const { context, now, params } = visit;
    const wiki = params.wiki ? wikiNamed(context, params.wiki).id : undefined;
    const length = numberParam(visit, 'days', 30, 366);
    const days = await recentDays(context.table, now, length);
    const statistics = (some: typeof days): string[] => Object.values(statisticsOf(some, wiki)).map(count);
    const busy = days.filter(({ outcomes }) => totalOf(countsOf(outcomes, wiki)) > 0).reverse();
    const rows = busy.map((totals) => [
      html`<a href="${at('/log', { day: totals.day, wiki })}">${totals.day}</a>`,
      ...statistics([totals]),
    ]);
    if (rows.length > 0) rows.unshift(['In all', ...statistics(days)].map((text) => html`<strong>${text}</strong>`));
    const none = empty(
      'Nothing was counted in these days',
      'The statistics start with the first link that the bot sees.',
    );
    return {
      title: 'Statistics',
      json: () => ({
        wiki,
        total: statisticsOf(days, wiki),
        days: days.map(({ day, outcomes, actions }) => ({
          day,
          outcomes: countsOf(outcomes, wiki),
          actions: countsOf(actions, wiki),
        })),
      }),
      body: () => html`${heading('Statistics')}${wikiTabs(context.config, wiki, (id) => at('/stats', { wiki: id, days: length }), true)}
${tabs(
  'Period',
  [7, 30, 90, 365].map((each) => [`${each} days`, at('/stats', { wiki, days: each }), each === length]),
)}
${workCharts(days, wiki)}${card('By day', table(['Day', ...STATISTIC_NAMES.map((name) => `${ENGLISH.text(`column-${name}`)}#`)], rows, none))}`,
    };
  },
};
