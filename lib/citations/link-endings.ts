import { toTimestamp } from '../core/archive-urls.ts';
import type { Outcome } from '../core/reporter.ts';
import { DAY } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { isFinished, Priority, staysDue } from '../jobs/job.ts';
import { wikiOf } from '../wiki/wiki.ts';
import { absolute } from './eligibility.ts';
import { HOLDS, type Hold, holdName } from './holds.ts';
import { editId, editKind, type LinkData, type LinkJob, type LinkResult, type PageRef, pageIdentity } from './kinds.ts';
import { type Plan, withCapture } from './planner.ts';
import { dropPreview } from './previews.ts';

/** Where a link goes once it has a plan: to its page's edit, to a hold, or to a recheck. */

const RECHECK_AFTER_DAYS = [30, 90, 180];
const LAST_RECHECK_GAP_DAYS = 365;
const ASK_AFTER_EDIT = 7 * DAY;
/** Any sooner, a request for a capture can be answered with the result of the one that has just ended. */
const ASK_ARCHIVE_AGAIN = 2 * DAY;

/** Starts the page's edit, or has it look at the page's links again. */
export async function callEdit(
  { jobs }: Pick<Context, 'jobs'>,
  { wiki, pageId, page }: PageRef,
  urgency: { priority: number; group: string },
): Promise<void> {
  const ref = { wiki, pageId, page };
  let isUnanswered = false;
  const { id, created } = await jobs.enqueue(editKind, pageIdentity(ref), ref, {
    ...urgency,
    again: true,
    reopen({ data }) {
      isUnanswered = data.intent !== undefined;
      return !isUnanswered;
    },
  });
  // A job that gave up may have had its edit saved. Only its intent can tell, so it goes on and is not replaced.
  if (isUnanswered)
    await jobs.steer(editKind, id, (job) => (isFinished(job) ? { next: 'gather', ...urgency } : undefined));
  else if (!created) await jobs.wake(id);
}

/** Hands the plan to the page's edit. A provisional plan is only shown, and the link goes on at `checkAgainAt`. */
export async function awaitEdit(
  context: Context,
  { data, priority, group }: LinkJob,
  outcomes: Outcome[] = [],
  checkAgainAt?: number,
): Promise<LinkResult> {
  const { mode } = wikiOf(context, data.wiki).config;
  if (checkAgainAt === undefined || mode !== 'edit') await callEdit(context, data, { priority, group });
  if (checkAgainAt !== undefined) return { next: 'validate', at: checkAgainAt, data, outcomes, note: data.provisional };
  if (mode !== 'edit') return { ...heldFor(data, mode), outcomes };
  return { next: 'ready', at: context.clock.now() + ASK_AFTER_EDIT, data, outcomes };
}

/** The edit ends its links. One that is still here a week later asks what became of it. */
export async function askAfterEdit(context: Context, link: LinkJob): Promise<LinkResult> {
  const edit = await context.jobs.get(editId(link.data));
  if (edit && !isFinished(edit)) return { next: 'ready', at: context.clock.now() + ASK_AFTER_EDIT };
  if (!edit?.overdue || staysDue(link)) return { next: 'validate' };
  return { end: 'done', outcomes: [{ name: 'no-allowance', reason: edit.history.at(-1)?.text ?? '' }] };
}

/** A recheck outlives the capture that it waited for, if that got no turn. */
export function keepingRecheck(link: LinkJob, result: LinkResult, now: number): LinkResult {
  const noTurn = result.outcomes?.find(({ name }) => name === 'no-allowance');
  if (!noTurn || !staysDue(link)) return result;
  const data = { ...link.data, plan: undefined, snapshot: undefined };
  return { next: 'validate', at: now + ASK_ARCHIVE_AGAIN, data, note: noTurn.reason };
}

/** The page's preview is made anew without the look, since that part of it will never be saved. */
export async function endLook(context: Context, { data, priority, group }: LinkJob): Promise<LinkResult> {
  if (data.plan) {
    await dropPreview(context.table, data);
    await callEdit(context, data, { priority, group });
  }
  return { end: 'done' };
}

export function heldFor(data: LinkData, hold: Hold, note = `Left undone ${HOLDS[hold]}`): LinkResult {
  return { hold: holdName(data.wiki, hold), next: 'validate', data, note };
}

/** We have set something on the citation that depends on whether the link works. */
export function isOursToRecheck({ cited }: LinkData): boolean {
  return cited?.deadTag === 'ours' || Boolean(cited?.rescued ?? cited?.revived);
}

/** A link that we tagged is looked at again, ever more seldom: it may return, or a capture may turn up. */
export function nextRecheck(data: LinkData, now: number): LinkResult {
  const rechecks = data.rechecks ?? 0;
  return {
    next: 'validate',
    at: now + (RECHECK_AFTER_DAYS[rechecks] ?? LAST_RECHECK_GAP_DAYS) * DAY,
    priority: Priority.background,
    group: data.wiki,
    data: { ...data, rechecks: rechecks + 1, plan: undefined, doubts: undefined },
  };
}

/** For previews: the address that a capture made now would have. */
export function withProvisionalCapture(plan: Plan, url: string, now: number): Plan {
  return withCapture(plan, { url: `https://web.archive.org/web/${toTimestamp(now)}/${absolute(url)}`, time: now });
}
