import { DAY } from '../core/time.ts';
import type { JobContext } from '../jobs/context.ts';
import { type Job, jobId, Priority } from '../jobs/job.ts';
import { PRIVATE_WIKI, type Wiki } from '../wiki/wiki.ts';
import { type MediaData, type MediaOrigin, type MediaStep, mediaKind } from './kinds.ts';
import { isSingle, itemName, type MediaLink } from './links/media-link.ts';
import { putEntry } from './lists.ts';

/** A list gains entries, and a private video can come back, so one that is posted again gets another look. */
const LOOK_AGAIN_AFTER = 7 * DAY;

function deservesAnotherRun(
  context: JobContext,
  finished: Job<MediaData, MediaStep>,
  link: MediaLink,
  priority: number,
): boolean {
  const { listed, url, uploadEnd } = finished.data;
  const isRequest = priority < Priority.dead;
  if (listed === 'preserved' && isSingle(link)) {
    return context.config.media.upload !== 'never' && (!uploadEnd || (uploadEnd === 'refused' && isRequest));
  }
  const isOld = context.clock.now() - (finished.finishedAt ?? 0) > LOOK_AGAIN_AFTER;
  // A longer address carries the key to an unlisted video.
  return isRequest || isOld || (listed === 'failed' && link.url.length > url.length);
}

/** Safe to repeat: one item is one job, however it is spelled and wherever it is posted. Gives the job's id. */
export async function takeMedia(
  context: JobContext,
  link: MediaLink,
  origin: MediaOrigin,
  priority: number,
): Promise<string> {
  const { site, kind, id, url } = link;
  const data = { site, kind, id, url, wiki: origin.wiki, page: origin.page };
  let sameAs: string | undefined;
  const queued = await context.jobs.enqueue(mediaKind, itemName(link), data, {
    priority,
    step: isSingle(link) ? 'fetch' : 'expand',
    reopen(finished) {
      sameAs = finished.data.sameAs;
      return !sameAs && deservesAnotherRun(context, finished, link, priority);
    },
  });
  return sameAs ? takeMedia(context, { ...link, id: sameAs }, origin, priority) : queued.id;
}

/** For links that people have posted on a wiki. In preview mode, and on a private wiki, they are only listed. */
export async function takePosted(
  wiki: Wiki,
  page: string,
  links: Iterable<MediaLink>,
  priority: number,
): Promise<void> {
  const { context } = wiki;
  const origin = { wiki: wiki.id, page };
  for (const link of links) {
    const isPreview = wiki.config.mode === 'preview';
    if (!isPreview && (await wiki.sharesLinks())) {
      await takeMedia(context, link, origin, priority);
      continue;
    }
    const item = itemName(link);
    const reason = isPreview ? 'Only listed, because the wiki is in preview mode' : PRIVATE_WIKI;
    const entry = { ...link, ...origin, item, list: 'passed-over', reason, at: context.clock.now() } as const;
    await putEntry(context.table, entry, { unlessListed: true });
    const found = { job: jobId(mediaKind, item), kind: mediaKind.name, step: 'fetch', ...origin, url: link.url };
    await context.events.record(found, 'preview', [{ name: 'media-found', reason }]);
  }
}
