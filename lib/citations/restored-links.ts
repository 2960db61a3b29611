import type { Context } from '../jobs/context.ts';
import { isFinished } from '../jobs/job.ts';
import type { SeenEdit } from '../wiki/feed.ts';
import { scanLinks } from '../wikitext/links.ts';
import { eligibleLinks } from './eligibility.ts';
import { isReady, linksOfPage } from './gathering.ts';
import { isLook, type LinkJob, linkIdentity, linkKind } from './kinds.ts';

/**
 * A link that a revert or a restored section brings back is not new. But if its job ended while it was away, it
 * has had nothing done, so the job starts again. A recheck may have been missed too, and is brought forward.
 * `restored` are the addresses that the text before did not have.
 */
export async function resumeRestoredLinks(context: Context, edit: SeenEdit, restored: string[]): Promise<void> {
  if (restored.length === 0 && !edit.isRevert) return;
  const { wiki, pageId, title, revisionId, time } = edit;
  const page = { wiki: wiki.id, pageId, page: title };
  // A revert can also make a reference of an address that never left, by mending the markup around it.
  const wasAway = (job: LinkJob): boolean =>
    restored.includes(job.data.url) || (edit.isRevert && job.step === 'validate');
  const isEarlier = ({ data }: LinkJob): boolean => (data.revisionId ?? 0) < revisionId;
  const mayHaveMissed = (job: LinkJob): boolean => isFinished(job) || job.state === 'running' || isReady(job);
  const at = time + wiki.config.wait;
  const note = `Restored in revision ${revisionId}`;
  const isLaterRecheck = ({ state, step, data, dueAt }: LinkJob): boolean =>
    state === 'waiting' && step === 'validate' && data.rechecks !== undefined && dueAt > at;
  const all = await linksOfPage(context, page);
  for (const { id } of all.filter((job) => isLaterRecheck(job) && restored.includes(job.data.url))) {
    await context.jobs.steer(linkKind, id, (job) => (isLaterRecheck(job) ? { next: 'validate', at, note } : undefined));
  }
  const links = all.filter((job) => !isLook(job.data) && mayHaveMissed(job) && wasAway(job) && isEarlier(job));
  if (links.length === 0) return;
  const cited = eligibleLinks(scanLinks(edit.after, await wiki.profile(), { bot: wiki.botName }), wiki.config.links);
  for (const { data } of links.filter((job) => cited.some(({ url }) => url === job.data.url))) {
    const { url, origin, askedIn, addedAt, rechecks } = data;
    await context.jobs.enqueue(
      linkKind,
      linkIdentity(page, url),
      { ...page, url, origin, askedIn, addedAt, rechecks, revisionId, waitsFrom: time },
      { at, reopen: isEarlier, again: true, note },
    );
  }
}
