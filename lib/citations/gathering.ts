import { MINUTE, SECOND } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { isFinished, type Job, Priority } from '../jobs/job.ts';
import { isAhead } from '../jobs/wrong-clock.ts';
import { wikiOf } from '../wiki/wiki.ts';
import { editsOfPage } from './edit-records.ts';
import { type EditData, type EditResult, type LinkJob, linkKind, type PageRef, pageIdentity } from './kinds.ts';

/** One edit should carry all of a page's links, but a backlog at the archive must not hold it for days. */
const LONGEST_GATHERING = 15 * MINUTE;
/** A link asks for the edit just before it writes its own row, so it is usually ready a moment later. */
const NAPS = [10, 50, 250];

export async function linksOfPage({ jobs }: Context, page: Pick<PageRef, 'wiki' | 'pageId'>): Promise<LinkJob[]> {
  const links: LinkJob[] = [];
  for await (const link of jobs.family(linkKind, pageIdentity(page))) links.push(link);
  return links;
}

export function isReady(link: LinkJob): boolean {
  return link.step === 'ready' && !isFinished(link) && link.state !== 'held';
}

/** Being worked, or due within a minute. */
export function isUnderWay(job: Job | undefined, now: number): boolean {
  return job !== undefined && !isFinished(job) && job.state !== 'held' && job.dueAt <= now + MINUTE;
}

export async function isInHand({ jobs, clock }: Context, link: LinkJob): Promise<boolean> {
  if (isFinished(link) || isReady(link)) return false;
  if (isUnderWay(link, clock.now())) return true;
  if (link.step !== 'collect' || !link.data.snapshot) return false;
  const capture = await jobs.get(link.data.snapshot);
  // A capture that has ended is about to wake the link.
  return capture !== undefined && (isFinished(capture) || isUnderWay(capture, clock.now()));
}

/** Waits for the page's other links, and for `pageGap`. */
export async function gather(context: Context, job: Job<EditData>): Promise<EditResult> {
  const { clock, table } = context;
  const { mode, pageGap } = wikiOf(context, job.data.wiki).config;
  let links = await linksOfPage(context, job.data);
  for (const nap of NAPS) {
    if (!links.some(({ state }) => state === 'running')) break;
    await clock.sleep(nap);
    links = await linksOfPage(context, job.data);
  }
  const now = clock.now();
  const { since = now, gatheringSince = now } = job.data;
  const waited = now - gatheringSince;
  const inHand = await Promise.all(
    links.map((link) => link.state === 'running' || (waited < LONGEST_GATHERING && isInHand(context, link))),
  );
  if (inHand.includes(true)) {
    const at = now + Math.min(45 * SECOND, Math.max(2 * SECOND, waited));
    return { next: 'gather', at, data: { ...job.data, since, gatheringSince } };
  }
  const data = { ...job.data, since, gatheringSince: undefined };
  if (job.data.intent) return { next: 'save', at: since, data };
  if (mode !== 'edit') return { next: 'show', data };
  const ready = links.filter(isReady);
  if (ready.length === 0) return { end: 'done', data: { ...data, since: undefined } };
  const isAttended = ready.some((link) => link.data.origin === 'request' && link.priority === Priority.request);
  const last = (await editsOfPage(table, job.data)).findLast(({ at }) => !isAhead(at, now));
  const freeAt = last ? last.at + pageGap : now;
  if (!isAttended && freeAt > now) return { next: 'gather', at: freeAt, data, note: 'Waiting for pageGap' };
  return { next: 'save', at: since, data };
}
