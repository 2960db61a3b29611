import { z } from 'zod';

/** yt-dlp leaves a field out, or gives null, where a site does not say. */
const given = <Shape extends z.ZodType>(shape: Shape): z.ZodCatch<z.ZodOptional<Shape>> =>
  shape.optional().catch(undefined);
const text = given(z.string());
const number = given(z.number());
const words = given(z.array(z.string()));

/**
 * All that is kept of yt-dlp's description. It is a list of what may stay, because the rest holds signed addresses
 * with the downloader's IP address in them, request headers, cookies and local paths.
 */
export const factsSchema = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  extractor: text,
  extractor_key: text,
  webpage_url: text,
  title: text,
  description: text,
  uploader: text,
  uploader_id: text,
  uploader_url: text,
  channel: text,
  channel_id: text,
  channel_url: text,
  upload_date: text,
  timestamp: number,
  duration: number,
  license: text,
  language: text,
  tags: words,
  categories: words,
  genres: words,
  artists: words,
  album: text,
  age_limit: number,
  availability: text,
  live_status: text,
  view_count: number,
  like_count: number,
  comment_count: number,
  chapters: given(z.array(z.object({ title: text, start_time: number, end_time: number }))),
  format_id: text,
  width: number,
  height: number,
  fps: number,
  vcodec: text,
  acodec: text,
});

export type MediaFacts = z.output<typeof factsSchema>;

const measures = z.object({ duration: number, filesize: number, filesize_approx: number, live_status: text });

export const videoSchema = factsSchema.extend(measures.shape);

export const listSchema = measures.extend({
  title: text,
  url: text,
  webpage_url: text,
  playlist_count: number,
  entries: given(z.array(z.unknown())),
});

export type Measures = z.output<typeof measures>;
export type ListEntry = z.output<typeof listSchema>;

/** Bytes a second: about 2.5 Mbit/s for 1080p, and 160 kbit/s for sound alone. */
const RATES = { video: 320_000, track: 20_000 };

export function estimatedSize({ filesize, filesize_approx, duration = 0 }: Measures, kind: string): number {
  return Math.round(filesize ?? filesize_approx ?? duration * RATES[kind === 'track' ? 'track' : 'video']);
}

/** Just after a stream ends, only its last hours can be fetched. */
export function isLive({ live_status }: Measures): boolean {
  return live_status === 'is_live' || live_status === 'is_upcoming' || live_status === 'post_live';
}

/** A channel comes as a list of its tabs. */
export function leavesOf({ entries = [] }: ListEntry): ListEntry[] {
  return entries.flatMap((raw) => {
    const { data: entry } = listSchema.safeParse(raw);
    return entry?.entries ? leavesOf(entry) : (entry ?? []);
  });
}
