import { isoSecond } from '../../lib/core/time.ts';
import { ADMIN } from '../support/test-wiki.ts';
import { limitOf, type Params, valuesOf } from './wiki-pages.ts';
import { currentOf, linksIn, type Page, parseTitle, Refusal, type WikiStore } from './wiki-store.ts';

type List = (store: WikiStore, params: Params) => { rows: object[]; next?: Record<string, string | number> };

/** The place of the first revision made at or after a time. */
function placeOf({ revisions }: WikiStore, time: number) {
  let [low, high] = [0, revisions.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (revisions[middle]!.time < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function inNamespaces(list: string | undefined) {
  const wanted = valuesOf(list).map(Number);
  return (page: Pick<Page, 'ns' | 'isDeleted'>) => !page.isDeleted && (wanted.length === 0 || wanted.includes(page.ns));
}

const recentchanges: List = (store, params) => {
  const now = store.clock.now();
  const step = params.rcdir === 'newer' ? 1 : -1;
  const oldest = placeOf(store, now - store.switches.retention);
  const first =
    step > 0 ? Math.max(oldest, placeOf(store, Date.parse(params.rcstart ?? '') || 0)) : store.revisions.length - 1;
  const isWanted = inNamespaces(params.rcnamespace);
  const from = Math.max(now - store.switches.retention, Date.parse(params.rcstart ?? '') || 0);
  const rows: object[] = [];
  // Each log entry goes with the revision that follows it, so a reply can have a few rows more than were asked for.
  const logged = (params.rctype?.includes('log') ? store.log : []).filter(
    ({ time, row }) => time >= from && isWanted(row),
  );
  const logBefore = (at: number) =>
    logged.flatMap(({ row, time, after }) =>
      after === at ? { type: 'log', ...row, user: ADMIN, timestamp: isoSecond(time) } : [],
    );
  for (let at = Number(params.rccontinue ?? first); at >= oldest && at < store.revisions.length; at += step) {
    const { id, page, parentId, time, user, listedAt, listedAs } = store.revisions[at]!;
    const isListed = listedAt <= now && isWanted(listedAs);
    if (isListed && rows.length >= limitOf(params.rclimit)) return { rows, next: { rccontinue: String(at) } };
    rows.push(...logBefore(at));
    if (!isListed) continue;
    const ids = { pageid: page.id, revid: id, old_revid: parentId, rcid: id + 1000 };
    rows.push({
      type: parentId ? 'edit' : 'new',
      ...listedAs,
      ...ids,
      user,
      timestamp: isoSecond(time),
    });
  }
  return { rows: [...rows, ...logBefore(store.revisions.length)] };
};

const allrevisions: List = (store, { arvstart = '', arvend = '' }) => {
  const revision = store.revisions[placeOf(store, Date.parse(arvstart))];
  const isWithin = revision && revision.time <= Date.parse(arvend);
  return { rows: isWithin ? [{ pageid: revision.page.id, revisions: [{ revid: revision.id }] }] : [] };
};

function pagesWhere(store: WikiStore, params: Params, prefix: string, matches: (text: string) => boolean) {
  const from = Number(params[`${prefix}continue`] ?? 0);
  const limit = limitOf(params[`${prefix}limit`]);
  const pages = [...store.byId.values()]
    .filter(inNamespaces(params[`${prefix}namespace`]))
    .filter((page) => page.id >= from && matches(currentOf(page).text));
  const rows = pages.slice(0, limit).map(({ id, ns, title }) => ({ pageid: id, ns, title }));
  return { rows, next: pages[limit] && { [`${prefix}continue`]: String(pages[limit].id) } };
}

const categorymembers: List = (store, params) =>
  pagesWhere(store, params, 'cm', (text) =>
    [...text.matchAll(/\[\[(category:[^\]|]+)/gi)].some(
      ([, name]) => parseTitle(name!).title === parseTitle(params.cmtitle!).title,
    ),
  );

const exturlusage: List = (store, params) => {
  const { euquery = '', euprotocol } = params;
  const [, host = '', path = ''] = /^([^/]*)(.*)/.exec(euquery)!;
  const matches = (url: URL | null) =>
    url !== null &&
    (url.pathname + url.search).startsWith(path) &&
    (!euprotocol || url.protocol === `${euprotocol}:`) &&
    (host.startsWith('*.') ? `.${url.hostname}`.endsWith(host.slice(1)) : ['', url.host, url.hostname].includes(host));
  return pagesWhere(store, params, 'eu', (text) => linksIn(text).some((link) => matches(URL.parse(link))));
};

const embeddedin: List = (store, params) =>
  pagesWhere(store, params, 'ei', (text) =>
    [...text.matchAll(/\{\{([^{}|]+)/g)].some(
      ([, name]) => parseTitle(`Template:${name}`).title === parseTitle(params.eititle!).title,
    ),
  );

/** Counts from the first result as they now stand, and stops where Wikimedia's does, but at 1,000. */
const search: List = (store, params) => {
  const from = Number(params.sroffset ?? 0);
  if (from >= 1000) throw new Refusal('cirrussearch-offset-too-large');
  const pages = [...store.byId.values()].filter(inNamespaces(params.srnamespace));
  const found = pages.filter((page) => currentOf(page).text.includes(params.srsearch!));
  const end = from + limitOf(params.srlimit);
  const rows = found.slice(from, end).map(({ id, ns, title }) => ({ pageid: id, ns, title }));
  return { rows, next: found[end] && { sroffset: end } };
};

const users: List = (store, params) => ({
  rows: valuesOf(params.ususers).map((name) => {
    if (/^[\d.]+$/.test(name)) return { name, invalid: true };
    const groups = store.groups.get(name);
    return groups ? { name, groups: ['*', 'user', ...groups] } : { name, missing: true };
  }),
});

const tags: List = (store) => ({
  rows: ['mw-manual-revert', 'mw-rollback', 'mw-undo'].map((name) => ({ name, active: store.switches.revertTags })),
});

/** Not random, so that tests repeat. */
const random: List = (store, params) => {
  const { rows, next } = pagesWhere(store, params, 'rn', (text) => !/^#redirect/i.test(text));
  return { rows: rows.map(({ pageid, ...row }) => ({ id: pageid, ...row })), next };
};

const allpages: List = (store, params) => {
  const isWanted = inNamespaces(params.apnamespace ?? '0');
  const pages = [...store.byId.values()].filter((page) => isWanted(page) && page.title >= (params.apcontinue ?? ''));
  pages.sort((a, b) => (a.title < b.title ? -1 : 1));
  const limit = Number(params.aplimit ?? 10);
  const rows = pages.slice(0, limit).map(({ id, ns, title }) => ({ pageid: id, ns, title }));
  return { rows, next: pages[limit] && { apcontinue: pages[limit].title } };
};

/** Only the Comments extension's log, newest first. */
const logevents: List = (store, params) => {
  if (params.letype !== 'comments' || !store.comments) throw new Refusal('badvalue');
  const [from, before] = [Date.parse(params.leend ?? '') || 0, Number(params.lecontinue ?? Number.POSITIVE_INFINITY)];
  const logged = store.comments.map((comment, at) => ({ ...comment, id: at + 1 })).reverse();
  const wanted = logged.filter(({ id, time }) => id <= before && time >= from);
  const limit = Number(params.lelimit ?? 10);
  const rows = wanted.slice(0, limit).map(({ id, page, text, time }) => ({
    logid: id,
    type: 'comments',
    action: 'add',
    title: page.title,
    pageid: page.id,
    logpage: page.id,
    params: { commentid: id },
    timestamp: isoSecond(time),
    comment: text.length > 500 ? `${text.slice(0, 497)}...` : text,
  }));
  return { rows, next: wanted[limit] && { lecontinue: wanted[limit].id } };
};

export const LISTS: Record<string, List> = {
  recentchanges,
  allpages,
  logevents,
  allrevisions,
  categorymembers,
  embeddedin,
  exturlusage,
  search,
  users,
  tags,
  random,
  langbacklinks: () => ({ rows: [] }),
};
