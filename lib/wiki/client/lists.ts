import { isIP } from 'node:net';
import { z } from 'zod';
import type { Wiki } from '../wiki.ts';
import { BATCH, type Params, shaped } from './replies.ts';
import { type Revision, readRevisions, revisionsById, WITH_TEXT } from './revisions.ts';
import { TEMPLATE_NAMESPACE } from './site.ts';

/** A part of a list. It can be empty and still have a `next`, and a page can come again in a later part. */
export interface PageList {
  pages: { id: number; title: string; namespace: number }[];
  /** Pass it as `from` to go on. */
  next?: string;
  /** How many pages a search has found, which may be more than it gives. */
  total?: number;
}

const ROWS = 500;
export const CATEGORY_NAMESPACE = 14;
/** With one text read for each 500 revisions and 9 to bisect the last of them, at most 29 requests. */
const MAX_HISTORY_PARTS = 10;

type ListName = 'allpages' | 'categorymembers' | 'embeddedin' | 'exturlusage' | 'random' | 'search';

const named = { title: z.string(), ns: z.int() };
const pageRow = z.union([
  z.object({ pageid: z.int(), ...named }),
  z.object({ id: z.int(), ...named }).transform(({ id, ...row }) => ({ pageid: id, ...row })),
]);
const pageRows = z.array(pageRow).default([]);
const listReply = z.object({
  query: z.looseObject({ searchinfo: z.object({ totalhits: z.int().optional() }).optional() }).default({}),
});
const statisticsReply = z.object({ query: z.object({ statistics: z.object({ articles: z.number() }) }) });
const usersReply = z.object({
  query: z.object({ users: z.array(z.object({ groups: z.array(z.string()).default([]) })) }),
});

/** Reads on in one list, which is made of the answers to several queries in a row. */
async function readList(wiki: Wiki, list: ListName, queries: Params[], from = ''): Promise<PageList> {
  const { query: place = '0', ...position } = Object.fromEntries(new URLSearchParams(from));
  const at = Number(place);
  if (!queries[at]) return { pages: [] };
  const reply = await wiki.query({ list, ...queries[at], ...position });
  const { query } = shaped(listReply, reply);
  const rows = shaped(pageRows, query[list]);
  const pages = new Map(rows.map(({ pageid: id, title, ns: namespace }) => [id, { id, title, namespace }]));
  const rest = Object.entries(reply.continue ?? {}).map(([name, value]): [string, string] => [name, String(value)]);
  const afterLast = at + 1 < queries.length ? `query=${at + 1}` : undefined;
  const next = reply.continue ? new URLSearchParams([['query', place], ...rest]).toString() : afterLast;
  if (next === from) throw new Error('The wiki repeats its reply');
  return { pages: [...pages.values()], next, total: query.searchinfo?.totalhits };
}

/** A title in a namespace, unless it names one itself. A leading colon names that of the articles. */
async function titleIn(wiki: Wiki, namespace: number, title: string, mayNameOther: boolean): Promise<string> {
  const { namespaces } = await wiki.site();
  const canonical = namespace === CATEGORY_NAMESPACE ? 'Category' : 'Template';
  const prefixes = namespaces.filter(({ id }) => mayNameOther || id === namespace).map(({ name }) => name);
  const prefix = /^([^:]*):/.exec(title)?.[1]?.trim().replaceAll('_', ' ').toLowerCase();
  return [canonical, ...prefixes].some((name) => name.toLowerCase() === prefix) ? title : `${canonical}:${title}`;
}

/** With its prefix, which it may be named without. */
export function categoryTitle(wiki: Wiki, category: string): Promise<string> {
  return titleIn(wiki, CATEGORY_NAMESPACE, category, false);
}

/** Those in the watched namespaces, and in any `others`. */
export async function categoryMembers(
  wiki: Wiki,
  category: string,
  from?: string,
  others: number[] = [],
): Promise<PageList> {
  const cmnamespace = [...new Set([...wiki.config.namespaces, ...others])];
  const params = { cmtitle: await categoryTitle(wiki, category), cmnamespace, cmlimit: ROWS };
  return readList(wiki, 'categorymembers', [params], from);
}

/** Without the redirects. */
export function everyPage(wiki: Wiki, from?: string, namespaces: number[] = wiki.config.namespaces): Promise<PageList> {
  const queries = namespaces.map((id) => ({
    apnamespace: id,
    apfilterredir: 'nonredirects',
    aplimit: ROWS,
  }));
  return readList(wiki, 'allpages', queries, from);
}

/** In random order. Followed to its end, the list has every page. */
export function randomPages(wiki: Wiki, from: string | undefined, namespaces: number[]): Promise<PageList> {
  return readList(wiki, 'random', [{ rnnamespace: namespaces, rnlimit: ROWS }], from);
}

/** The wiki's own count, which leaves out pages with no wikilink and can be out of date. */
export async function articleCount(wiki: Wiki): Promise<number | undefined> {
  const reply = await wiki.query({ meta: 'siteinfo', siprop: 'statistics' });
  return statisticsReply.safeParse(reply).data?.query.statistics.articles;
}

/** The template may be named without its prefix. */
export async function pagesTranscluding(wiki: Wiki, template: string, from?: string): Promise<PageList> {
  const eititle = await titleIn(wiki, TEMPLATE_NAMESPACE, template.replace(/^\s*\{\{|\}\}\s*$/g, ''), true);
  return readList(wiki, 'embeddedin', [{ eititle, einamespace: wiki.config.namespaces, eilimit: ROWS }], from);
}

export function pagesFound(wiki: Wiki, search: string, from?: string): Promise<PageList> {
  const params = { srsearch: search, srnamespace: wiki.config.namespaces, srwhat: 'text', srprop: '', srlimit: ROWS };
  return readList(wiki, 'search', [params], from);
}

/** Pages that link to a host or its subdomains. With a `path`, only to addresses on the host that begin with it. */
export function pagesCiting(wiki: Wiki, host: string, from?: string, path = ''): Promise<PageList> {
  const isAddress = isIP(host.replace(/:\d+$/, '').replace(/[[\]]/g, '')) !== 0;
  const [name, plain] = [host.replace(/:\d+$/, ''), host.replace(/^www\./, '')];
  const hosts = isAddress ? [host] : path ? [host, `www.${host}`] : [`*.${name}`, ...(plain === host ? [] : [plain])];
  // The wiki normalises escapes in its own way, so the query ends before any.
  const start = /^[\w/.~?=&-]*/.exec(path)?.[0] ?? '';
  const { namespaces: eunamespace } = wiki.config;
  const queries = hosts.flatMap((each) =>
    ['http', 'https'].map((euprotocol) => ({ euquery: each + start, euprotocol, eunamespace, eulimit: ROWS })),
  );
  return readList(wiki, 'exturlusage', queries, from);
}

/** Oldest first, with texts: the first `limit` revisions after a given one, or else the page's last `limit`. */
export async function pageHistory(
  wiki: Wiki,
  title: string,
  { afterRevision, limit }: { afterRevision?: number; limit: number },
): Promise<Revision[]> {
  const params = { titles: title, ...WITH_TEXT };
  if (!afterRevision) {
    return (await readRevisions(wiki.query, { ...params, rvlimit: Math.min(limit, BATCH) }, limit)).reverse();
  }
  const later = { ...params, rvstartid: afterRevision, rvdir: 'newer', rvlimit: Math.min(limit + 1, BATCH) };
  return (await readRevisions(wiki.query, later, limit + 1)).filter(({ id }) => id !== afterRevision).slice(0, limit);
}

/** With the implicit groups, such as `autoconfirmed`. An IP address or an unknown name has none. */
export async function userGroups(wiki: Wiki, name: string): Promise<string[]> {
  const reply = await wiki.query({ list: 'users', ususers: name, usprop: 'groups' });
  return shaped(usersReply, reply).query.users[0]?.groups ?? [];
}

/**
 * When something that is in a page came into it. If it came and went, this is one of the times that it came.
 * Nothing when it is not there now, or is older than the last 5,000 revisions.
 */
export async function whenAdded(
  wiki: Wiki,
  pageId: number,
  isIn: (text: string) => boolean,
): Promise<number | undefined> {
  const has = async (revision: Revision | undefined): Promise<boolean> =>
    revision !== undefined && isIn((await revisionsById(wiki.query, [revision.id])).get(revision.id)?.text ?? '');
  // The oldest revision known to have it.
  let holder: Revision | undefined;
  for (let part = 0; part < MAX_HISTORY_PARTS; part++) {
    const listed = await readRevisions(wiki.query, { pageids: pageId, rvstartid: holder?.id, rvlimit: ROWS }, ROWS);
    const visible = listed.filter(({ sha1 }) => sha1);
    if (!holder && !(await has(visible[0]))) return undefined;
    let [newer, older] = [0, visible.length - 1];
    if (older === 0 || (await has(visible[older]))) {
      holder = visible[older];
      if (listed.length < ROWS) return holder?.time;
      continue;
    }
    while (older - newer > 1) {
      const middle = (newer + older) >> 1;
      if (await has(visible[middle])) newer = middle;
      else older = middle;
    }
    return visible[newer]?.time;
  }
  return undefined;
}
