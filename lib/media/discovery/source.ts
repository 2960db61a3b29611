import type { Wiki } from '../../wiki/wiki.ts';

export interface Post {
  id: string;
  time: number;
  text: string;
  /** The page that it is on. Naming it can cost a request, which only a post with media is worth. */
  page(): Promise<string>;
  /** Only the start of the text is given. This finds the rest. */
  cut?: { pageId: number; commentId: number };
}

export interface PostBatch {
  posts: Post[];
  /** The position of the next part. */
  next?: string;
}

/** Reads a place where people write, back to a time, a part at a time. Gives nothing if the wiki has no such place. */
export type PostSource = (wiki: Wiki, from: number, position?: string) => Promise<PostBatch | undefined>;
