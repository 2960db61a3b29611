import { isIP } from 'node:net';
import { z } from 'zod';
import type { Wiki } from '../wiki.ts';
import { BATCH, shaped } from './replies.ts';
import { type Revision, readRevisions, revisionsById, WITH_TEXT } from './revisions.ts';

/** A part of a list. It can be empty and still have a `next`, and a page can come again in a later part. */
export interface PageList {
  pages: { id: number; title: string }[];
  /** Pass it as `from` to go on. */
  next?: string;
}

const ROWS = 500;
const CATEGORY_NAMESPACE = 14;
/** With one text read for each 500 revisions and 9 to bisect the last of them, at most 29 requests. */
const MAX_HISTORY_PARTS = 10;

const pageRows = z.array(z.object({ pageid: z.int(), title: z.string() })).default([]);
const listReply = z.object({ query: z.object({ categorymembers: pageRows, exturlusage: pageRows }) });
const usersReply = z.object({
  query: z.object({ users: z.array(z.object({ groups: z.array(z.string()).default([]) })) }),
});

function pagesIn(reply: unknown): PageList['pages'] {
  const { categorymembers, exturlusage } = shaped(listReply, reply).query;
  const titles = new Map([...categorymembers, ...exturlusage].map(({ pageid, title }) => [pageid, title]));
  return [...titles].map(([id, title]) => ({ id, title }));
}

/** The category may be named with or without its prefix. */
export async function categoryMembers(wiki: Wiki, category: string, from?: string): Promise<PageList> {
  const local = (await wiki.site()).namespaces.find(({ id }) => id === CATEGORY_NAMESPACE)?.name ?? '';
  const prefix = /^([^:]+):/.exec(category)?.[1]?.trim().replaceAll('_', ' ').toLowerCase();
  const reply = await wiki.query({
    list: 'categorymembers',
    cmtitle: prefix === 'category' || prefix === local.toLowerCase() ? category : `Category:${category}`,
    cmnamespace: wiki.config.namespaces,
    cmlimit: ROWS,
    cmcontinue: from,
  });
  return { pages: pagesIn(reply), next: reply.continue?.cmcontinue?.toString() };
}

/** Pages that link to a domain or its subdomains, by HTTP and then by HTTPS. */
export async function pagesCiting(wiki: Wiki, domain: string, from = 'euprotocol=http'): Promise<PageList> {
  const position = Object.fromEntries(new URLSearchParams(from));
  const { euprotocol = '' } = position;
  const euquery = isIP(domain) ? domain : `*.${domain}`;
  const eunamespace = wiki.config.namespaces;
  const reply = await wiki.query({ list: 'exturlusage', euquery, eunamespace, eulimit: ROWS, ...position });
  const rest = Object.entries(reply.continue ?? {}).map(([name, value]): [string, string] => [name, String(value)]);
  const afterLast = euprotocol === 'http' ? 'euprotocol=https' : undefined;
  const next = reply.continue ? new URLSearchParams([['euprotocol', euprotocol], ...rest]).toString() : afterLast;
  return { pages: pagesIn(reply), next };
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
