import { Parser } from 'htmlparser2';
import { z } from 'zod';
import { isoSecond } from '../../core/time.ts';
import { shaped, timestamp } from '../../wiki/client/replies.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import type { Post, PostSource } from './source.ts';

/** The Comments extension. Its comments are no revisions, and show only in its log. */

const logRow = z.object({
  logid: z.int(),
  action: z.string().default(''),
  title: z.string().default(''),
  logpage: z.int().default(0),
  pageid: z.int().default(0),
  comment: z.string().default(''),
  timestamp,
  params: z.record(z.string(), z.unknown()).catch({}),
});
const logReply = z.object({ query: z.object({ logevents: z.array(logRow) }) });
const listReply = z.object({ commentlist: z.object({ html: z.string() }) });

/** The log keeps 500 characters, and kept 255 bytes in old entries. */
const SURELY_WHOLE_BYTES = 240;
const MAX_PAGER_PAGES = 200;

function postOf({ logid, title, logpage, pageid, comment, timestamp: time, params }: z.output<typeof logRow>): Post {
  const post = { id: String(logid), time, text: comment, page: async () => title };
  if (comment !== '' && Buffer.byteLength(comment) < SURELY_WHOLE_BYTES && !/(\.\.\.|…)$/.test(comment)) return post;
  const cut = { pageId: logpage || pageid, commentId: Number(params.commentid) };
  // An address that is cut short can name another video.
  const lastWord = comment.split(/\s/).at(-1) ?? '';
  const text = comment.slice(0, comment.length - lastWord.length);
  return cut.pageId && cut.commentId ? { ...post, text, cut } : { ...post, text };
}

export const readCommentLog: PostSource = async (wiki, from, position) => {
  if (!(await wiki.site()).extensions.includes('Comments')) return undefined;
  const reply = await wiki.query({
    list: 'logevents',
    letype: 'comments',
    leprop: 'ids|title|type|timestamp|comment|details',
    lelimit: 500,
    leend: from > 0 ? isoSecond(from) : undefined,
    lecontinue: position,
  });
  const rows = shaped(logReply, reply).query.logevents.filter(({ action }) => action === 'add' || action === 'edit');
  return { posts: rows.map(postOf), next: reply.continue?.lecontinue?.toString() };
};

/** The text of each comment by its id, with the addresses that its links and players hide. */
function commentsIn(html: string): Map<number, string> {
  const comments = new Map<number, string>();
  let id = 0;
  let depth = 0;
  const add = (text: string): void => {
    if (depth > 0) comments.set(id, (comments.get(id) ?? '') + text);
  };
  new Parser({
    onopentag(_name, attributes) {
      id = Number(/^comment-(\d+)$/.exec(attributes.id ?? '')?.[1] ?? id);
      if (depth > 0 || attributes.class?.split(' ').includes('c-comment')) depth++;
      add(` ${attributes.href ?? attributes.src ?? ''} `);
    },
    ontext: add,
    onclosetag() {
      add(' ');
      depth = Math.max(0, depth - 1);
    },
  }).end(html);
  return comments;
}

/** Nothing if the comment has been deleted. */
export async function wholeComment(
  wiki: Wiki,
  { pageId, commentId }: NonNullable<Post['cut']>,
): Promise<string | undefined> {
  const seen = new Set<number>();
  for (let pagerPage = 1; pagerPage <= MAX_PAGER_PAGES; pagerPage++) {
    const reply = await wiki.query({ action: 'commentlist', pageID: pageId, order: 0, pagerPage });
    const comments = commentsIn(shaped(listReply, reply).commentlist.html);
    // Past its last page, the list is empty or repeats itself.
    if (comments.has(commentId) || [...comments.keys()].every((id) => seen.has(id))) return comments.get(commentId);
    for (const id of comments.keys()) seen.add(id);
  }
  return undefined;
}
