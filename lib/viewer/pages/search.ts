import { html } from 'hono/html';
import { parseHost } from '../../config/hosts.ts';
import type { LoggedEvent } from '../../core/events.ts';
import { plural } from '../../core/text.ts';
import { identityOf } from '../../core/url.ts';
import { eventsOf, ownerOf } from '../../events/event-log.ts';
import { type Found, SearchIndex } from '../../events/search-index.ts';
import { eventsAbout, historyOf } from '../../reports/history.ts';
import { at, onWiki } from '../addresses.ts';
import { reasonOf } from '../events.ts';
import { badRequest, type Html, numberParam, type ViewerPage, type ViewerRequest, wikiNamed } from '../page.ts';
import {
  badge,
  card,
  empty,
  heading,
  historyLink,
  hostLink,
  more,
  outside,
  pageLink,
  relative,
  table,
} from '../parts.ts';
import { habitTable } from './hosts.ts';

const PER_PAGE = 50;
/** Of the pages that cite a listed link, this many are asked what happened last. */
const PAGES_PER_LINK = 5;
const MAX_QUERY = 4000;

export const WHY_UNKNOWN =
  'The bot learns of a link when an edit adds it to a watched namespace, or when someone asks for its page. It passes over links that were there before it began, links that a revert put back, and archive links.';

interface Listed {
  url: string;
  last?: LoggedEvent;
}

/** Each link with the last thing that happened to it. */
function withLatest({ context }: ViewerRequest, urls: string[]): Promise<Listed[]> {
  return Promise.all(
    urls.map(async (url) => ({ url, last: (await eventsAbout(context, url, PAGES_PER_LINK)).at(-1) })),
  );
}

function linkTable({ context, now }: ViewerRequest, links: Listed[], ifEmpty?: Html): Html {
  const rows = links.map(({ url, last }) =>
    last
      ? [historyLink(url), badge(last.name), reasonOf(context.config, last), relative(last.at, now)]
      : [historyLink(url), '', 'Nothing in the last 180 days'],
  );
  return table(['Link', 'Last outcome', 'Reason', 'When'], rows, ifEmpty);
}

async function historyAddress({ context }: ViewerRequest, text: string): Promise<string | undefined> {
  const history = await historyOf(context, text);
  if (!history) return undefined;
  const job = history.jobs.find(({ id }) => id.toLowerCase().endsWith(text.toLowerCase()));
  if (!job) return at('/link', { url: history.subject });
  return job.kind === 'capture' ? `/item/${job.id.slice('capture:'.length)}` : at('/job', { id: job.id });
}

const NOTHING: Found<string> = { items: [], more: false };

export const searchPage: ViewerPage = {
  path: '/search',
  async open(visit) {
    const query = visit.params.q?.trim() ?? '';
    if (query.length > MAX_QUERY) badRequest(`A search takes up to ${MAX_QUERY} characters.`);
    const known = query && (await historyAddress(visit, query));
    if (known) return { redirect: known };
    const index = new SearchIndex(visit.context.table, visit.context.clock);
    const address = /^(https?:)?\/\//i.test(query) ? query : `http://${query}`;
    const host = /^\S*[.:]\S+$/.test(query) ? identityOf(address).host : undefined;
    // People also paste the address of a wiki page.
    const pasted = /\/wiki\/([^?#]+)/.exec(host ? query : '')?.[1];
    const title = pasted
      ? (new URLSearchParams(`t=${pasted.replace(/[+&]/g, encodeURIComponent)}`).get('t') ?? '')
      : query;
    const [pages, urls] = await Promise.all([
      index.pages(title, PER_PAGE),
      host ? index.under(address, PER_PAGE) : NOTHING,
    ]);
    const [first] = pages.items;
    if (first && pages.items.length === 1 && urls.items.length === 0)
      return { redirect: at('/page', { wiki: first.wiki, title: first.page }) };
    if (!first && urls.items.length > 0 && !/^\w+:\/\/[^/]+\/./.test(address))
      return { redirect: at('/host', { name: host }) };
    if (!first && urls.items.length === 1) return { redirect: at('/link', { url: urls.items[0] }) };
    const links = await withLatest(visit, urls.items);
    const nothing = query
      ? empty('The bot has no record of this', [
          WHY_UNKNOWN,
          ' Titles are matched from their start.',
          host && html` See all links of ${hostLink(host)}.`,
        ])
      : empty(
          'What are you looking for?',
          'Give a URL or its start, a host, the start of a page title, or the id of a job.',
        );
    const narrow = `the first ${PER_PAGE}: type more to narrow it down`;
    return {
      title: query ? `Search: ${query}` : 'Search',
      json: () => ({ query, pages: pages.items, links, more: pages.more || urls.more }),
      body: () => html`${heading(query ? html`Results for “<bdi>${query}</bdi>”` : 'Search')}
${
  first &&
  card(
    'Pages',
    table(
      ['Page', 'Wiki'],
      pages.items.map((page) => [pageLink(page), page.wiki]),
    ),
    pages.more && narrow,
  )
}
${links.length > 0 && card('Links', linkTable(visit, links), urls.more && narrow)}
${!first && links.length === 0 && html`<div class="card">${nothing}</div>`}`,
    };
  },
};

export const wikiPagePage: ViewerPage = {
  path: '/page',
  async open(visit) {
    const { context, params } = visit;
    const wiki = wikiNamed(context, params.wiki).id;
    const title = params.title || badRequest('Give the "title" of a page.');
    const part = numberParam(visit, 'part', 1, 100);
    const events = await eventsOf(context.table, ownerOf({ wiki, page: title, job: '' }));
    const all = [
      ...new Map(events.flatMap((last) => (last.url ? [[last.url, { url: last.url, last }]] : []))).values(),
    ];
    const links = all.slice((part - 1) * PER_PAGE, part * PER_PAGE);
    const found = { more: all.length > part * PER_PAGE };
    return {
      title,
      json: () => ({ wiki, title, links, more: found.more }),
      body: () => html`${heading(html`<bdi>${title}</bdi>`, html`The links that the bot has met on ${outside(onWiki(context.config, wiki, title), `this page of ${wiki}`)}. Each leads to its whole history.`)}
${card(found.more || part > 1 ? `Links, part ${part}` : plural(links.length, 'link'), linkTable(visit, links, empty('The bot has no record of links on this page', WHY_UNKNOWN)))}
${more(found.more && at('/page', { wiki, title, part: part + 1 }), 'More links')}`,
    };
  },
};

export const hostPage: ViewerPage = {
  path: '/host',
  async open(visit) {
    const { context, now, params } = visit;
    const host =
      parseHost((params.name ?? '').slice(0, 300)) ?? badRequest('Give the "name" of a host, such as example.org.');
    const [found, habits] = await Promise.all([
      new SearchIndex(context.table, context.clock).under(`http://${host}/`, PER_PAGE),
      context.hosts.of(host),
    ]);
    const links = await withLatest(visit, found.items);
    const narrow = found.more && `the first ${PER_PAGE}: search for ${host}/ and the start of a path to see others`;
    return {
      title: host,
      json: () => ({ host, habits, links, more: found.more }),
      body: () => html`${heading(host)}${habits.length > 0 && card('Known habits', habitTable(habits, now))}
${card('Links', linkTable(visit, links, empty('The bot has met no link to this host', `${WHY_UNKNOWN} A subdomain is a host of its own.`)), narrow)}`,
    };
  },
};
