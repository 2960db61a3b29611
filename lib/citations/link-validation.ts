import { DAY, HOUR } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { Priority } from '../jobs/job.ts';
import { isAhead } from '../jobs/wrong-clock.ts';
import { wikiOf } from '../wiki/wiki.ts';
import { provenOrigin } from './early-data.ts';
import { isLook, type LinkJob, type LinkResult, linkIdentity, linkKind, pageIdentity, skipped } from './kinds.ts';
import { isOursToRecheck, nextRecheck } from './link-endings.ts';
import { OpenPage, type PageReader } from './page-reading.ts';

const LONGEST_PUT_OFF = 7 * DAY;
/** Vandalism can stand for months, and only the ended job tells that the link it removed was never looked after. */
const MAY_BE_RESTORED = { keep: 365 * DAY };

/** Goes on only if the link is still there, is a reference, and its page may be touched. */
export async function validateLink(context: Context, reader: PageReader, job: LinkJob): Promise<LinkResult> {
  const wiki = wikiOf(context, job.data.wiki);
  const now = context.clock.now();
  // A clock that was set back can make a job due early.
  const { origin, addedAt = 0, waitsFrom = addedAt } = job.data;
  const waitEnds = origin === 'edit' && !isAhead(waitsFrom, now) ? waitsFrom + wiki.config.wait : now;
  if (isAhead(waitEnds, now)) return { next: 'validate', at: waitEnds };
  // What we set comes back with its page or its text, however long those were closed or away.
  const isRecheck = job.data.rechecks !== undefined || isOursToRecheck(job.data);
  const open = await reader.open(wiki, await wiki.pageById(job.data.pageId));
  // The wait began by the wiki's clock, so a leap of ours does not end it.
  if (origin === 'edit' && !isRecheck && isAhead(waitEnds, wiki.now())) return { next: 'validate', at: now + HOUR };
  if (!(open instanceof OpenPage)) {
    if (!open.putOff && isRecheck) return { ...nextRecheck(job.data, now), note: open.reason };
    if (!open.putOff) return { ...skipped(open.reason), ...MAY_BE_RESTORED };
    const isNews = job.history.at(-1)?.text !== open.reason;
    const told = isNews ? { outcomes: [{ name: 'put-off', reason: open.reason }] } : {};
    const data = { ...job.data, plan: undefined, provisional: undefined };
    // Some tags stay for years, so the looks grow rarer as the wait grows.
    const gap = Math.min(LONGEST_PUT_OFF, (now - job.createdAt - wiki.config.wait) / 10);
    return { next: 'validate', at: now + Math.max(open.putOff, Math.round(gap)), data, ...told };
  }
  // A request starts at the check. Coming back here means that nobody is looking any more.
  const data = { ...job.data, page: open.page.title, plan: undefined, provisional: undefined, reviewed: undefined };
  const found = open.about(data.url, provenOrigin(data));
  if ('reason' in found) {
    if (isRecheck && !open.isPastRechecks(data.url)) return { ...nextRecheck(data, now), note: found.reason };
    const isAway = !open.links.some(({ url }) => url === data.url);
    return { ...skipped(found.reason), data, ...(isAway && MAY_BE_RESTORED) };
  }
  if (data.origin === 'edit' && !isRecheck && wiki.config.tasks.includes('rescue-old'))
    await queueOlderLinks(context, open);
  return { next: 'check', data: { ...data, cited: found.cited } };
}

async function queueOlderLinks({ jobs }: Context, open: OpenPage): Promise<void> {
  const page = { wiki: open.wiki.id, pageId: open.page.id, page: open.page.title };
  const known = new Set<string>();
  for await (const job of jobs.family(linkKind, pageIdentity(page))) if (!isLook(job.data)) known.add(job.data.url);
  for (const { url, cited } of open.sift('old').workable.filter((link) => !known.has(link.url))) {
    const data = { ...page, url, cited, origin: 'old' as const };
    await jobs.enqueue(linkKind, linkIdentity(page, url), data, { step: 'check', priority: Priority.background });
  }
}
