import bytes from 'bytes';
import type { Context } from '../context.ts';
import { plural, shorten } from '../core/text.ts';
import { HOUR, SECOND } from '../core/time.ts';
import type { ActiveJob } from '../jobs/job.ts';
import { DownloadError } from './download/errors.ts';
import { estimatedSize, isLive, leavesOf, listSchema, type Measures } from './download/info.ts';
import type { DownloadRequest } from './download/yt-dlp.ts';
import type { Downloader } from './downloader.ts';
import { takeMedia } from './intake.ts';
import type { MediaData, MediaResult } from './kinds.ts';
import { isSingle, type MediaLink } from './links/media-link.ts';
import { recognise } from './links/recognise.ts';
import { endAs } from './lists.ts';

type Entry = Measures & { link: MediaLink };

/** Where a list does not give its entries' lengths, this many are asked about, and stand for the rest. */
const SAMPLES = 3;

async function sample(downloader: Downloader, visit: DownloadRequest, entries: Entry[]): Promise<Entry[]> {
  const count = Math.min(SAMPLES, entries.length);
  const spread = Array.from(
    { length: count },
    (_, at) => entries[Math.floor(((at + 0.5) * entries.length) / count)] ?? [],
  );
  const measured: Entry[] = [];
  for (const { link } of spread.flat()) {
    try {
      measured.push({ ...listSchema.parse(await downloader.describe({ ...visit, link })), link });
    } catch (error) {
      // One entry's error is its own job's to report.
      if (!(error instanceof DownloadError) || error.why === 'blocked') throw error;
    }
  }
  return measured;
}

async function estimate(
  downloader: Downloader,
  visit: DownloadRequest,
  entries: Entry[],
): Promise<{ size: number; span: number }> {
  const recorded = entries.filter((entry) => !isLive(entry));
  const known = recorded.filter(({ duration }) => duration !== undefined);
  // YouTube gives every length but those of shorts and of videos that are gone.
  const unknown = visit.link.site === 'youtube' ? [] : recorded.filter(({ duration }) => duration === undefined);
  const sampled = await sample(downloader, visit, unknown);
  const total = (measure: (entry: Entry) => number): number => {
    const sum = (some: Entry[]): number => some.reduce((all, entry) => all + measure(entry), 0);
    return sum(known) + (sum(sampled) * unknown.length) / Math.max(1, sampled.length);
  };
  return {
    size: total((entry) => estimatedSize(entry, entry.link.kind)),
    span: total(({ duration = 0 }) => duration * SECOND),
  };
}

const hours = (span: number): string => plural(Math.round((span / HOUR) * 10) / 10, 'hour');

/** Turns a playlist or a channel into one job for each entry, unless it is too much. */
export function expand(context: Context, downloader: Downloader, job: ActiveJob<MediaData>): Promise<MediaResult> {
  const { maxPlaylist, maxPlaylistSize, maxPlaylistDuration } = context.config.media;
  return downloader.visit(job, async (visit) => {
    const list = listSchema.parse(await downloader.describe(visit, maxPlaylist + 1));
    const data = { ...job.data, title: list.title && shorten(list.title, 150) };
    const passOver = (reason: string): Promise<MediaResult> => endAs(context, data, { list: 'passed-over', reason });
    const leaves = leavesOf(list);
    if (leaves.length > maxPlaylist) return passOver(`It has more entries than media.maxPlaylist (${maxPlaylist})`);
    const entries = leaves.flatMap((entry) => {
      const link = recognise(entry.url ?? entry.webpage_url ?? '');
      return link && isSingle(link) ? [{ ...entry, link }] : [];
    });
    if (entries.length === 0) return passOver('It lists no videos or tracks');
    const { size, span } = await estimate(downloader, visit, entries);
    if (span > maxPlaylistDuration) {
      return passOver(
        `At about ${hours(span)}, it is longer than media.maxPlaylistDuration (${hours(maxPlaylistDuration)})`,
      );
    }
    if (size > maxPlaylistSize) {
      return passOver(`At about ${bytes(size)}, it is larger than media.maxPlaylistSize (${bytes(maxPlaylistSize)})`);
    }
    // A video that someone linked by itself goes before a list's entries.
    for (const { link } of entries) await takeMedia(context, link, data, job.priority + 1);
    const reason = `Taken as ${plural(entries.length, 'entry', 'entries')}, each listed by itself`;
    return endAs(context, data, { list: 'preserved', event: 'list-taken', reason });
  });
}
