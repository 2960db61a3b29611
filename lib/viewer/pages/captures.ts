import { html } from 'hono/html';
import {
  type CaptureItem,
  claimedItems,
  finishedItems,
  holderOf,
  isInLimbo,
  itemJson,
  queuedItems,
  queueStatus,
} from '../../capture/items.ts';
import type { Pipeline } from '../../capture/pipelines.ts';
import { shorten } from '../../core/text.ts';
import { showCount } from '../../jobs/backlog.ts';
import type { Html, ViewerPage } from '../page.ts';
import { badge, card, code, count, empty, heading, relative, table, tabs, tiles } from '../parts.ts';

const LISTED = 100;

export function itemTable(items: CaptureItem[], now: number, ifEmpty?: Html): Html {
  const rows = items.map((item) => [
    [
      html`<a class="url" href="/item/${item.id}">${shorten(item.url, 110)}</a>`,
      item.explanation && html`<small class="url">${shorten(item.explanation, 200)}</small>`,
    ],
    badge(isInLimbo(item, now) ? 'limbo' : item.status),
    item.queuedBy,
    holderOf(item) ?? item.pipeline ?? item.attempts.at(-1)?.pipeline,
    relative(item.finishedAt ?? item.claimedAt ?? item.queuedAt, now),
  ]);
  return table(['Page', 'Status', 'Asked by', 'Pipeline', 'Since'], rows, ifEmpty);
}

export function pipelineTable(pipelines: Pipeline[], now: number, ifEmpty?: Html): Html {
  const rows = pipelines.map(({ name, alive, provider, region, version, lastSeen }) => [
    name,
    badge(alive ? 'alive' : 'silent'),
    [provider, region].filter(Boolean).join(', '),
    version,
    lastSeen ? relative(lastSeen, now) : 'never',
  ]);
  return table(['Pipeline', 'State', 'Where', 'Version', 'Last seen'], rows, ifEmpty);
}

const top = (
  path: string,
): Html => html`${heading('Browser captures', 'Pages that were loaded in a real browser and recorded as WARC files.')}
${tabs('List', [
  ['Queue', '/queue', path === '/queue'],
  ['Claims', '/claims', path === '/claims'],
])}`;

export const queuePage: ViewerPage = {
  path: '/queue',
  async open({ context, now }) {
    const [status, queue, finished] = await Promise.all([
      queueStatus(context, now),
      queuedItems(context, now, LISTED),
      finishedItems(context.table, 30),
    ]);
    const { pending, claims, limbo, stashes } = status;
    const pipelines = status.pipelines.map(({ claims, ...pipeline }) => ({ ...pipeline, claims: claims.length }));
    const stashRows = stashes.map(({ name, stashed, limit }) => [
      name,
      showCount(stashed),
      limit > 0 ? `${limit} at a time` : 'off',
    ]);
    return {
      title: 'Browser captures',
      json: () => ({
        pending,
        pipelines,
        stashes,
        queue: queue.map((item) => itemJson(item)),
        finished: finished.map((item) => itemJson(item)),
      }),
      body: () => html`${top('/queue')}
${tiles([
  ['Waiting', showCount(pending)],
  ['In progress', count(claims.length)],
  ['In limbo', count(limbo.length)],
  ['Pipelines alive', count(pipelines.filter(({ alive }) => alive).length)],
])}
${card('Waiting', itemTable(queue, now, empty('The queue is empty', html`Add a page with ${code('citekeeper capture URL')}, or with ${code('!b URL')} in chat.`)), queue.length === LISTED && `the first ${LISTED}`)}
${finished.length > 0 && card('Lately finished', itemTable(finished, now))}
${stashes.length > 0 && card('Stashes', table(['Stash', 'Items#', 'Dripfeed'], stashRows))}
${card('Pipelines', pipelineTable(pipelines, now, empty('No pipeline has been seen', html`Start one with ${code('citekeeper worker --pipeline NAME')}.`)))}`,
    };
  },
};

export const claimsPage: ViewerPage = {
  path: '/claims',
  section: '/queue',
  async open({ context, now }) {
    const claims = await claimedItems(context.table);
    return {
      title: 'Claims',
      json: () => ({ claims: claims.map((item) => itemJson(item)) }),
      body: () =>
        html`${top('/claims')}${card('In progress', itemTable(claims, now, empty('No capture is under way', 'An item is listed here while a pipeline works on it.')), 'oldest first')}`,
    };
  },
};
