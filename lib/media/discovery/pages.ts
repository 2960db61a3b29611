import { z } from 'zod';
import { BATCH, shaped } from '../../wiki/client/replies.ts';
import { readRevisions, WITH_TEXT } from '../../wiki/client/revisions.ts';
import type { PostSource } from './source.ts';

const listReply = z.object({ query: z.object({ allpages: z.array(z.object({ pageid: z.int() })) }) });

/** The present text of every page. The wiki's own list of external links would miss embeds and bare ids. */
export const readPages: PostSource = async (wiki, _from, position = '0|') => {
  const namespace = Number.parseInt(position, 10);
  const apcontinue = position.slice(position.indexOf('|') + 1) || undefined;
  const reply = await wiki.query({ list: 'allpages', apnamespace: namespace, aplimit: BATCH, apcontinue });
  const pageids = shaped(listReply, reply).query.allpages.map(({ pageid }) => pageid);
  const revisions = pageids.length > 0 ? await readRevisions(wiki.query, { pageids, ...WITH_TEXT }) : [];
  const later = (await wiki.site()).namespaces.map(({ id }) => id).filter((id) => id > namespace);
  const afterLast = later.length > 0 ? `${Math.min(...later)}|` : undefined;
  return {
    posts: revisions.map(({ id, time, text = '', title }) => ({ id: String(id), time, text, page: async () => title })),
    next: reply.continue ? `${namespace}|${reply.continue.apcontinue}` : afterLast,
  };
};
