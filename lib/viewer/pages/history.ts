import { html } from 'hono/html';
import { itemsByUrl } from '../../capture/items.ts';
import { pageIdentity, pageKind, pageOfJob } from '../../citations/page-job.ts';
import type { Config } from '../../config/schema.ts';
import type { LoggedEvent } from '../../core/events.ts';
import { evidenceIn, revisionIn } from '../../core/events.ts';
import { identityOf } from '../../core/url.ts';
import type { StatusView } from '../../jobs/status.ts';
import { type History, historyOf } from '../../reports/history.ts';
import { Rows } from '../../storage/schema.ts';
import type { Table } from '../../storage/table.ts';
import type { Change } from '../../wikitext/edit/fixes.ts';
import { at } from '../addresses.ts';
import { showChange } from '../diff.ts';
import { reasonOf } from '../events.ts';
import { badRequest, type Html, notFound, type ViewerPage, type ViewerRequest } from '../page.ts';
import {
  badge,
  type Content,
  card,
  empty,
  facts,
  heading,
  historyLink,
  hostLink,
  outside,
  pageLink,
  relative,
  time,
  toneOf,
} from '../parts.ts';
import { itemTable } from './captures.ts';
import { WHY_UNKNOWN } from './search.ts';

const MAX_PAGES = 20;
const MAX_EDITS = 5;

type Written = Map<LoggedEvent, Change[]>;

/** What the last few edits wrote into the link's citations. */
async function writtenBy(store: Table, outcomes: LoggedEvent[]): Promise<Written> {
  const read = async (event: LoggedEvent): Promise<[LoggedEvent, Change[]]> => {
    const page = pageOfJob(event.job);
    const edit = page && (await store.get(Rows.edit(pageIdentity(page), revisionIn(event) ?? 0)))?.data;
    return [event, edit?.changes.filter(({ url }) => url === event.url) ?? []];
  };
  return new Map(
    await Promise.all(
      outcomes
        .filter(({ name }) => name === 'edited')
        .slice(-MAX_EDITS)
        .map(read),
    ),
  );
}

function eventItem(config: Config, event: LoggedEvent, changes: Change[] = []): Html {
  const evidence = evidenceIn(event);
  return html`<li class="${toneOf(event.name)}"><div>${badge(event.name)} <small>${time(event.at)}${event.page && [' · ', pageLink(event)]}</small>
<p>${reasonOf(config, event)}</p>${evidence.length > 0 && html`<ul class="evidence">${evidence.map((line) => html`<li>${line}</li>`)}</ul>`}
${changes.map((change) => html`<div class="diff">${showChange(change)}</div>`)}</div></li>`;
}

function jobCard(job: StatusView, now: number): Html {
  const { id, kind, state, step, dueAt, note, history, url } = job;
  const isOver = state === 'done' || state === 'failed';
  const body = facts([
    ['Page', pageLink(job)],
    ['Link', kind === pageKind.name && url && historyLink(url)],
    ['State', [badge(state), ` ${note ?? ''}`]],
    ['Next', !isOver && [`${kind} ${step}`, dueAt && [', ', relative(dueAt, now), ' (', time(dueAt), ')']]],
  ]);
  const lines = history.map(({ at, text }) => html`<li>${time(at)}: ${text}</li>`);
  const details =
    lines.length > 1 &&
    html`<details><summary>The job's own history</summary><ul class="evidence">${lines}</ul></details>`;
  return card(
    isOver ? 'Job' : 'Still to come',
    [body, details],
    html`<a class="url" href="${at('/job', { id })}">${id}</a>`,
  );
}

function historyCards({ context, now }: ViewerRequest, { outcomes, jobs }: History, written?: Written): Content {
  const events = html`<ol class="history">${outcomes.map((event) => eventItem(context.config, event, written?.get(event)))}</ol>`;
  const none = empty('Nothing in the last 180 days', 'Older events are in the files of the daily logs.');
  return [
    jobs.map((job) => jobCard(job, now)),
    card('What happened', outcomes.length > 0 ? events : none, 'oldest first'),
  ];
}

function linkFacts({ subject, link, outcomes }: History, now: number): Html {
  const host = identityOf(subject).host;
  const pages = [
    ...new Map(outcomes.filter(({ page }) => page).map((one) => [`${one.wiki} ${one.page}`, one])).values(),
  ];
  const listed = pages.slice(0, MAX_PAGES).map((one, at) => [at > 0 && ', ', pageLink(one)]);
  return facts([
    [
      'Verdict',
      link
        ? [badge(link.verdict), ` ${link.reason}`]
        : outcomes.some(({ kind }) => kind === pageKind.name) && 'Not checked',
    ],
    ['Checked', link && relative(link.checkedAt, now)],
    ['Cited on', pages.length > 0 && [listed, pages.length > MAX_PAGES && ` and ${pages.length - MAX_PAGES} more`]],
    ['Host', host && hostLink(host)],
  ]);
}

export const linkPage: ViewerPage = {
  path: '/link',
  async open(visit) {
    const { context, now, params } = visit;
    const url = params.url || badRequest('Give the "url" of a link.');
    const [history, items] = await Promise.all([historyOf(context, url), itemsByUrl(context.table, url, 10)]);
    if (!history && items.length === 0) notFound(`The bot has no record of this address. ${WHY_UNKNOWN}`);
    const told = history ?? { subject: url, outcomes: [], jobs: [] };
    const written = await writtenBy(context.table, told.outcomes);
    return {
      title: told.subject,
      json: () => ({
        ...told,
        items: items.map(({ id, status }) => ({ id, status })),
      }),
      body: () => html`${heading(told.subject)}${card('Link', linkFacts(told, now), outside(told.subject, 'Visit it'))}${historyCards(visit, told, written)}
${items.length > 0 && card('Browser captures', itemTable(items, now))}`,
    };
  },
};

export const jobPage: ViewerPage = {
  path: '/job',
  async open(visit) {
    const id = visit.params.id || badRequest('Give the "id" of a job.');
    const history =
      (await historyOf(visit.context, id)) ?? notFound('There is no such job. A finished one is kept for 30 days.');
    const url = history.jobs[0]?.url;
    return {
      title: id,
      json: () => history,
      body: () => html`${heading(id, url && ['A job about ', historyLink(url)])}${historyCards(visit, history)}`,
    };
  },
};
