import type { Context } from '../../context.ts';
import { defineWorker, type JobKind, Priority, type Worker } from '../../jobs/job.ts';
import { readService } from '../../wiki/limits.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import { takePosted } from '../intake.ts';
import { mediaIn } from '../links/find.ts';
import { readCommentLog, wholeComment } from './comments.ts';
import { readFandomPosts } from './fandom.ts';
import { readPages } from './pages.ts';
import type { Post, PostSource } from './source.ts';

export type SourceName = 'pages' | 'comments' | 'discussions';

export const SOURCES: Record<SourceName, PostSource> = {
  pages: readPages,
  comments: readCommentLog,
  discussions: readFandomPosts,
};

interface Sweep {
  wiki: string;
  source: SourceName;
  from: number;
  position?: string;
}

type CutComment = { wiki: string; page: string } & NonNullable<Post['cut']>;

const steps = { read: { pool: 'validate', queue: ({ wiki }: { wiki: string }) => readService(wiki) } } as const;

export const mediaSweepKind: JobKind<Sweep, 'read'> = { name: 'media-sweep', first: 'read', steps };
const commentKind: JobKind<CutComment, 'read'> = { name: 'media-comment', first: 'read', steps };

export async function takePosts(wiki: Wiki, posts: Post[], priority: number): Promise<void> {
  for (const post of posts) {
    const links = mediaIn(post.text);
    if (links.size === 0 && !post.cut) continue;
    const page = await post.page();
    await takePosted(wiki, page, links.values(), priority);
    if (!post.cut) continue;
    const data = { wiki: wiki.id, page, ...post.cut };
    await wiki.context.jobs.enqueue(commentKind, `${wiki.id}:${post.id}`, data, { priority, reopen: true });
  }
}

/** Goes through all that a wiki already has. A sweep that is under way goes on from where it is. */
export async function startBackfill({ jobs }: Context, wiki: string): Promise<string[]> {
  const ids: string[] = [];
  for (const source of Object.keys(SOURCES) as SourceName[]) {
    const options = { priority: Priority.background, reopen: true };
    ids.push((await jobs.enqueue(mediaSweepKind, `${wiki}:${source}`, { wiki, source, from: 0 }, options)).id);
  }
  return ids;
}

export function sweepWorkers(context: Context): Worker[] {
  return [
    defineWorker(mediaSweepKind, {
      async read({ data, priority }) {
        const wiki = context.wikis.get(data.wiki);
        const { posts = [], next } = (await SOURCES[data.source](wiki, data.from, data.position)) ?? {};
        await takePosts(wiki, posts, priority);
        return next ? { next: 'read', data: { ...data, position: next } } : { end: 'done' };
      },
    }),
    defineWorker(commentKind, {
      async read({ data, priority }) {
        const wiki = context.wikis.get(data.wiki);
        const text = await wholeComment(wiki, data);
        await takePosted(wiki, data.page, mediaIn(text ?? '').values(), priority);
        return { end: 'done', note: text === undefined ? 'The comment is no longer there' : undefined };
      },
    }),
  ];
}
