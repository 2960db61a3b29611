import type { Context } from '../context.ts';
import { updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import type { CaptureItem } from './item.ts';
import { addItem, derivedId, refusalOf } from './requests.ts';
import type { CaptureFindings } from './results.ts';

/** The pages that one `--depth` request has led to. */
export interface Crawl {
  site: string;
  /** What the first page is known as, so that a link back to it is not followed. */
  start: string[];
  pages: string[];
  stopped?: true;
}

const siteOf = (url: string): string => new URL(url).host.replace(/^www\./, '');
const withoutFragment = (url: string): string => new URL(url).href.split('#')[0] ?? url;

/** Queues the page's outlinks within its site. Safe to repeat. Says how many were left out for the cap. */
export async function followOutlinks(context: Context, item: CaptureItem, findings: CaptureFindings): Promise<number> {
  const { table, config } = context;
  const root = item.root ?? item.id;
  const idOf = (url: string): string => derivedId(root, url);
  const links = new Set(findings.outlinks.filter((url) => !refusalOf(context, url)).map(withoutFragment));
  const start = [item.url, findings.finalUrl].map((url) => idOf(withoutFragment(url)));
  const within = (crawl: Crawl): string[] =>
    [...links].filter((url) => siteOf(url) === crawl.site && !crawl.start.includes(idOf(url)));
  const row = await updateRow(table, Rows.crawl(root), (stored) => {
    if (stored?.stopped) return undefined;
    const crawl = stored ?? { site: siteOf(findings.finalUrl), start, pages: [] };
    const pages = [...new Set([...crawl.pages, ...within(crawl).map(idOf)])].slice(0, config.capture.maxPages);
    return stored && pages.length <= crawl.pages.length ? undefined : { data: { ...crawl, pages } };
  });
  if (!row || row.data.stopped) return 0;
  const admitted = new Set(row.data.pages);
  const wanted = within(row.data);
  const followed = wanted.filter((url) => admitted.has(idOf(url)));
  const { queuedBy, explanation, userAgent, script, nice, pipeline, stash } = item;
  const inherited = { queuedBy, explanation, userAgent, script, nice, pipeline, stash, root, parent: item.id };
  for (const url of followed) await addItem(context, { ...inherited, url, depth: (item.depth ?? 0) - 1 }, idOf(url));
  return wanted.length - followed.length;
}

/** The ids of the items that this one's `--depth` has added so far. */
export async function pagesOf(table: Table, root: string): Promise<string[]> {
  return (await table.get(Rows.crawl(root)))?.data.pages ?? [];
}

/** Lets the crawl add no more pages, and gives those that it has added. */
export async function stopCrawl(table: Table, root: string): Promise<string[]> {
  const stop = (crawl: Crawl | undefined): { data: Crawl } | undefined =>
    crawl && { data: { ...crawl, stopped: true } };
  return (await updateRow(table, Rows.crawl(root), stop))?.data.pages ?? [];
}
