import { z } from 'zod';
import { continued, type Query } from './api.ts';
import { inBatches, type Params, shaped, timestamp } from './replies.ts';

/** A field that the wiki hides, or that was not asked for, is absent. */
export interface Revision {
  id: number;
  /** 0 for a page's first revision. */
  parentId: number;
  pageId: number;
  /** The page's title and namespace now. */
  title: string;
  namespace: number;
  time: number;
  user?: string;
  comment?: string;
  tags: string[];
  /** Absent when the text is hidden. */
  sha1?: string;
  text?: string;
}

export const FACTS = 'ids|timestamp|user|comment|tags|sha1';
export const WITH_TEXT: Params = { rvprop: `${FACTS}|content`, rvslots: 'main' };

const revisionRow = z.object({
  revid: z.int(),
  parentid: z.int().default(0),
  timestamp,
  user: z.string().optional(),
  comment: z.string().optional(),
  tags: z.array(z.string()).default([]),
  sha1: z.string().optional(),
  slots: z.object({ main: z.object({ content: z.string().optional() }).optional() }).optional(),
});

const pageRow = z.object({
  pageid: z.int().default(0),
  ns: z.int().default(0),
  title: z.string().default(''),
  revisions: z.array(revisionRow).default([]),
});

const revisionsReply = z.object({ query: z.object({ pages: z.array(pageRow).default([]) }).optional() });

/** Up to `limit` revisions, in the wiki's order. A page that is gone has none. */
export async function readRevisions(
  query: Query,
  params: Params,
  limit = Number.POSITIVE_INFINITY,
): Promise<Revision[]> {
  const found: Revision[] = [];
  for await (const reply of continued(query, { prop: 'revisions', rvprop: FACTS, ...params })) {
    for (const { pageid, ns, title, revisions } of shaped(revisionsReply, reply).query?.pages ?? []) {
      for (const { revid, parentid, timestamp: time, slots, ...facts } of revisions) {
        const text = slots?.main?.content;
        found.push({ id: revid, parentId: parentid, pageId: pageid, title, namespace: ns, time, text, ...facts });
      }
    }
    if (found.length >= limit) break;
  }
  return found.slice(0, limit);
}

/** With their texts. Those of deleted pages are left out. */
export async function revisionsById(query: Query, ids: number[]): Promise<Map<number, Revision>> {
  const found = new Map<number, Revision>();
  for (const revids of inBatches([...new Set(ids)])) {
    for (const revision of await readRevisions(query, { revids, ...WITH_TEXT })) found.set(revision.id, revision);
  }
  return found;
}

/** The revisions on one side of a given one, nearest first and without their texts. */
export async function neighbours(
  query: Query,
  { pageId, id }: Pick<Revision, 'pageId' | 'id'>,
  side: 'older' | 'newer',
  limit: number,
): Promise<Revision[]> {
  const params = { pageids: pageId, rvstartid: id, rvdir: side, rvlimit: Math.min(limit + 1, 500) };
  return (await readRevisions(query, params, limit + 1)).filter((other) => other.id !== id).slice(0, limit);
}

export const REVERT_TAGS: string[] = ['mw-undo', 'mw-rollback', 'mw-manual-revert'];

const tagsReply = z.object({
  query: z.object({ tags: z.array(z.object({ name: z.string(), active: z.boolean().optional() })) }),
});

export async function hasRevertTags(query: Query): Promise<boolean> {
  const { tags } = shaped(tagsReply, await query({ list: 'tags', tgprop: 'active', tglimit: 'max' })).query;
  return REVERT_TAGS.every((wanted) => tags.some(({ name, active }) => name === wanted && active));
}
