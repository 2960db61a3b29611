import pMap from 'p-map';
import { isArchiveUrl } from '../core/archive-urls.ts';
import { readableTime } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { Priority } from '../jobs/job.ts';
import type { SeenEdit } from '../wiki/feed.ts';
import { urlsIn } from '../wikitext/links.ts';
import { MAX_URL_LENGTH } from './eligibility.ts';
import { type LinkData, type LinkJob, linkId, linkIdentity, linkKind } from './kinds.ts';
import { resumeRestoredLinks } from './restored-links.ts';

/** An edit that brings this many links at once may be restoring a section by hand, which no tag would show. */
const MANY = 3;

/** The links that an edit brought to its page: for the first time, or back. */
async function broughtBy(edit: SeenEdit): Promise<{ added: string[]; restored: string[] }> {
  const before = urlsIn(edit.before ?? '');
  const brought = [...urlsIn(edit.after)].filter(
    (url) => !before.has(url) && url.length <= MAX_URL_LENGTH && !isArchiveUrl(url),
  );
  if (edit.isRevert || edit.before === undefined) return { added: [], restored: brought };
  const earlier = brought.length < MANY || edit.before === '' ? [] : (await edit.earlierTexts()).map(urlsIn);
  const isBack = (url: string): boolean => earlier.some((urls) => urls.has(url));
  return { added: brought.filter((url) => !isBack(url)), restored: brought.filter(isBack) };
}

export async function addedUrls(edit: SeenEdit): Promise<string[]> {
  return (await broughtBy(edit)).added;
}

/** Sends each new link to wait until it has proved that it will stay. */
export async function queueNewLinks(context: Context, edit: SeenEdit): Promise<void> {
  const { wiki, pageId, title, revisionId, time } = edit;
  const page = { wiki: wiki.id, pageId, page: title };
  const at = time + wiki.config.wait;
  const isEarlier = ({ data, createdAt }: LinkJob): boolean => {
    if (data.revisionId === undefined) return createdAt < time || data.origin === 'old';
    // An undeleted page comes back with the revision that it had.
    const hasReturned = edit.isArrival === true && (data.waitsFrom ?? data.addedAt ?? 0) < time;
    return data.revisionId === revisionId ? hasReturned : data.revisionId < revisionId;
  };
  const [came, how] = edit.isArrival ? [{ waitsFrom: time }, 'Came with its page'] : [{ addedAt: time }, 'Added'];

  const queue = async (url: string): Promise<void> => {
    const data: LinkData = { ...page, url, origin: 'edit', ...came, revisionId };
    await context.outcomes.recordOnce(`added#${revisionId}`, {
      job: linkId(page, url),
      kind: linkKind.name,
      step: 'added',
      name: 'added',
      reason: `${how} in revision ${revisionId}, and due on ${readableTime(at)}`,
      url,
      wiki: wiki.id,
      page: title,
      details: { revisionId, dueAt: at },
    });
    const { id, created } = await context.jobs.enqueue(linkKind, linkIdentity(page, url), data, {
      at,
      reopen: isEarlier,
    });
    if (created) return;
    // Removed and added again: the wait starts anew.
    await context.jobs.steer(linkKind, id, (job) =>
      job.state === 'waiting' && job.data.origin !== 'request' && isEarlier(job)
        ? { next: 'validate', at, data: { ...data, rechecks: job.data.rechecks }, priority: Priority.normal }
        : undefined,
    );
  };
  const { added, restored } = await broughtBy(edit);
  await pMap(added, queue, { concurrency: 8 });
  await resumeRestoredLinks(context, edit, restored);
}
