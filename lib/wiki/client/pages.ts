import { setImmediate } from 'node:timers/promises';
import DataLoader from 'dataloader';
import pLimit from 'p-limit';
import { z } from 'zod';
import { TITLE } from '../../config/wikis.ts';
import { RetryLater } from '../../core/errors.ts';
import { continued, type Query } from './api.ts';
import { BATCH, inBatches, type Params, shaped, timestamp } from './replies.ts';

export interface WikiPage {
  id: number;
  title: string;
  namespace: number;
  revisionId: number;
  text: string;
  /** By the wiki's clock. */
  readAt: number;
  isRedirect: boolean;
  redirectTarget?: string;
  isWikitext: boolean;
  /** False when this page is closed to the bot, and undefined when we are not logged in. */
  canEdit: boolean | undefined;
}

/** The wiki's codes for "not this page", as against a block or a missing grant, which close all pages for a while. */
export const PROTECTED: RegExp = /protected|^titleblacklist/;

const renames = z.array(z.object({ from: z.string(), to: z.string() })).default([]);
const pageRow = z.object({
  pageid: z.int().default(0),
  ns: z.int().default(0),
  title: z.string().default(''),
  redirect: z.boolean().default(false),
  contentmodel: z.string().optional(),
  actions: z.object({ edit: z.array(z.object({ code: z.string() })) }).optional(),
  revisions: z
    .array(z.object({ revid: z.int(), slots: z.object({ main: z.object({ content: z.string() }) }) }))
    .default([]),
});
const pagesReply = z.object({
  curtimestamp: timestamp,
  query: z.object({ normalized: renames, redirects: renames, pages: z.array(pageRow).default([]) }),
});

const CURRENT_TEXT: Params = {
  prop: 'revisions|info',
  rvprop: 'ids|content',
  rvslots: 'main',
  curtimestamp: true,
  intestactions: 'edit',
  intestactionsdetail: 'full',
};

async function readPages(query: Query, which: Params): Promise<{ pages: WikiPage[]; renamed: Map<string, string> }> {
  const rows = new Map<number, z.output<typeof pageRow>>();
  const renamed = new Map<string, string>();
  let readAt = 0;
  for await (const reply of continued(query, { ...CURRENT_TEXT, ...which })) {
    const { curtimestamp, query: found } = shaped(pagesReply, reply);
    readAt ||= curtimestamp;
    for (const { from, to } of [...found.normalized, ...found.redirects]) renamed.set(from, to);
    // A reply that is cut for size lists every page again, and gives each one's text only once.
    for (const row of found.pages) {
      const earlier = rows.get(row.pageid);
      rows.set(row.pageid, { ...row, ...earlier, revisions: [...(earlier?.revisions ?? []), ...row.revisions] });
    }
  }
  const pages = [...rows.values()].flatMap(({ revisions: [revision], ...row }): WikiPage[] => {
    if (!revision) return [];
    const text = revision.slots.main.content;
    const target = row.redirect ? /\[\[:?([^\]|#]+)/.exec(text)?.[1] : undefined;
    const page = { id: row.pageid, title: row.title, namespace: row.ns, revisionId: revision.revid, text, readAt };
    return [
      {
        ...page,
        isRedirect: row.redirect,
        redirectTarget: target?.replaceAll('_', ' ').trim(),
        isWikitext: row.contentmodel === 'wikitext',
        canEdit: row.actions && !row.actions.edit.some(({ code }) => PROTECTED.test(code)),
      },
    ];
  });
  return { pages, renamed };
}

/** One answer for each title, in order. */
export async function pagesByTitle(
  query: Query,
  titles: string[],
  redirects: boolean,
): Promise<(WikiPage | undefined)[]> {
  const asked = titles.map((title) => title.normalize().trim());
  const found = new Map<string, WikiPage | undefined>();
  for (const batch of inBatches([...new Set(asked.filter((title) => TITLE.test(title)))])) {
    const { pages, renamed } = await readPages(query, { titles: batch, redirects });
    for (const title of batch) {
      // A set's loop also visits what is added on the way, and ends where redirects run in a circle.
      const names = new Set([title]);
      for (const name of names) names.add(renamed.get(name) ?? name);
      found.set(
        title,
        pages.find((page) => names.has(page.title)),
      );
    }
  }
  return asked.map((title) => found.get(title));
}

type Loaded = Map<number, WikiPage | Error>;

async function readByIds(query: Query, ids: number[]): Promise<Loaded> {
  try {
    const { pages } = await readPages(query, { pageids: ids });
    return new Map(pages.map((page) => [page.id, page]));
  } catch (error) {
    if (error instanceof RetryLater || ids.length === 1) {
      const failure = error instanceof Error ? error : new Error(String(error));
      return new Map(ids.map((id) => [id, failure]));
    }
    // One page that the wiki chokes on must not fail the others.
    const half = Math.ceil(ids.length / 2);
    return new Map([...(await readByIds(query, ids.slice(0, half))), ...(await readByIds(query, ids.slice(half)))]);
  }
}

/** Reads together the pages that are asked for together. No one is given a text that was requested before they asked. */
export function pageLoader(query: Query): DataLoader<number, WikiPage | undefined> {
  const oneAtATime = pLimit(1);
  let inFlight: Promise<Loaded> | undefined;
  const loader: DataLoader<number, WikiPage | undefined> = new DataLoader(
    async (ids) => {
      // The cache only joins those who wait for one page. Whoever asks from now on needs a new request.
      for (const id of ids) loader.clear(id);
      inFlight = readByIds(query, [...ids]);
      const loaded = await inFlight;
      return ids.map((id) => loaded.get(id));
    },
    {
      maxBatchSize: BATCH,
      // A batch goes on filling until the one before it has been answered.
      batchScheduleFn: (dispatch) =>
        void oneAtATime(async () => {
          await setImmediate();
          dispatch();
          await inFlight;
        }),
    },
  );
  return loader;
}
