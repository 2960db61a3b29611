import { z } from 'zod';
import { SECOND } from '../../core/time.ts';
import { isWikimedia } from '../../wiki/address.ts';
import { shaped } from '../../wiki/client/replies.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import type { PostSource } from './source.ts';

/** Fandom keeps article comments, message walls and Discussions outside MediaWiki, behind an API of its own. */

const postRow = z.object({
  id: z.string(),
  threadId: z.string().default(''),
  forumId: z.string().default(''),
  forumName: z.string().nullish(),
  title: z.string().nullish(),
  creationDate: z.object({ epochSecond: z.number() }),
  rawContent: z.string().nullish(),
  jsonModel: z.string().nullish(),
  _embedded: z
    .object({
      thread: z.array(z.object({ containerType: z.string().optional() })).optional(),
      attachments: z.unknown().optional(),
    })
    .optional(),
});
const postsReply = z.object({
  _links: z.object({ next: z.unknown().optional() }).optional(),
  _embedded: z.object({ 'doc:posts': z.array(postRow).default([]) }).optional(),
});
const namesReply = z.object({ articleNames: z.record(z.string(), z.object({ title: z.string() })) });

type PostRow = z.output<typeof postRow>;

const FANDOM_HOST = /\.(fandom\.com|wikia\.(com|org))$/;
const MAX_DEPTH = 50;

/** Nothing where there is no such service. Fandom also serves wikis under their own names, so any wiki is asked. */
async function ask(wiki: Wiki, params: Record<string, string>): Promise<unknown> {
  const address = new URL(`wikia.php?${new URLSearchParams({ ...params, format: 'json' })}`, await wiki.api.address());
  const response = await wiki.context.http.open(address, {
    trusted: true,
    headers: { accept: 'application/hal+json' },
  });
  if (response.status === 200 && response.header('content-type')?.includes('json'))
    return JSON.parse(await response.text());
  response.discard();
  if (response.status === 404 || !FANDOM_HOST.test(address.hostname)) return undefined;
  throw new Error(`Fandom answered HTTP ${response.status}, and not with its posts. It may be turning bots away`);
}

function parsed(json: string | null | undefined): unknown {
  try {
    return JSON.parse(json ?? '');
  } catch {
    return json;
  }
}

/** Every string of a structure, since addresses stand in text, in links' targets and in previews. */
function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth + 1));
}

async function pageOf(wiki: Wiki, { forumId, forumName, threadId, _embedded }: PostRow): Promise<string> {
  const container = _embedded?.thread?.[0]?.containerType;
  if (container === 'WALL') return forumName ?? `Message wall, thread ${threadId}`;
  if (container !== 'ARTICLE_COMMENT') return `Discussions, /f/p/${threadId}`;
  const asked = { controller: 'FeedsAndPosts', method: 'getArticleNamesAndUsernames', stablePageIds: forumId };
  // A link is not delayed for want of its page's name.
  const { data } = namesReply.safeParse(await ask(wiki, asked).catch(() => undefined));
  return data?.articleNames[forumId]?.title ?? `Comments, thread ${threadId}`;
}

export const readFandomPosts: PostSource = async (wiki, from, position = '0|') => {
  if (isWikimedia(wiki.config.url)) return undefined;
  const [page = '0', lastSeen] = position.split('|');
  const order = { sortKey: 'creation_date', sortDirection: 'descending', limit: '100', includeCounters: 'false', page };
  const answer = await ask(wiki, { controller: 'DiscussionPost', method: 'getPosts', ...order });
  if (answer === undefined) return undefined;
  const reply = shaped(postsReply, answer);
  const rows = reply._embedded?.['doc:posts'] ?? [];
  const posts = rows
    .map((row) => ({
      id: row.id,
      time: row.creationDate.epochSecond * SECOND,
      text: stringsIn([row.title, row.rawContent, parsed(row.jsonModel), row._embedded?.attachments]).join('\n\n'),
      page: () => pageOf(wiki, row),
    }))
    .filter(({ time }) => time >= from);
  const last = rows.at(-1)?.id;
  const goesOn = reply._links?.next && last && last !== lastSeen && posts.length === rows.length;
  return { posts, next: goesOn ? `${Number(page) + 1}|${last}` : undefined };
};
