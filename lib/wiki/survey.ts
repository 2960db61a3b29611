import { z } from 'zod';
import { shaped } from './client/replies.ts';
import { readRevisions, WITH_TEXT } from './client/revisions.ts';
import type { Wiki } from './wiki.ts';

const SAMPLE = 20;
const RARE_SHARE = 1 / 4;

const randomReply = z.object({ query: z.object({ random: z.array(z.object({ id: z.int() })) }) });

/** Whether few of some random articles have a footnote. A wiki with no articles yet goes by whether it could. */
export async function referencesAreRare(wiki: Wiki): Promise<boolean> {
  const { read } = wiki.api;
  const { random } = shaped(randomReply, await read({ list: 'random', rnnamespace: 0, rnlimit: SAMPLE })).query;
  if (random.length === 0) return !(await wiki.site()).extensions.includes('Cite');
  const articles = await readRevisions(read, { pageids: random.map(({ id }) => id), ...WITH_TEXT });
  return articles.filter(({ text = '' }) => /<ref[\s>]/i.test(text)).length < articles.length * RARE_SHARE;
}
