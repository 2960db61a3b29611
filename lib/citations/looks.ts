import { DAY } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { type Handler, isFinished } from '../jobs/job.ts';
import { wikiOf } from '../wiki/wiki.ts';
import { linksOfPage } from './gathering.ts';
import { isLook, type LinkData, type LinkJob, type LinkResult, type LinkStep, type PageRef } from './kinds.ts';

/**
 * A look is what `page` starts in a mode that does not edit. It is a job beside the link's own, which it never
 * touches. It goes as far as a plan to show, and then lapses: it is never ready for an edit, held or checked again.
 */

type LinkHandler = Handler<LinkData, LinkStep>;

/** Time enough for the command, which takes its pages in order, to show the plan. */
const SHOWN_FOR = DAY;
const ON_THE_WAY: LinkStep[] = ['check', 'plan', 'search', 'collect'];

/** A look that was cut short must not do more in a fuller mode than it was asked to. */
export function isOutdatedLook(context: Context, data: Pick<LinkData, 'wiki' | 'askedIn'>): boolean {
  return isLook(data) && data.askedIn !== wikiOf(context, data.wiki).config.mode;
}

/** Runs a link's step, and stops a look where the link's own job would go on to an edit, a hold or a later check. */
export function stoppingLooks(context: Context, step: LinkHandler): LinkHandler {
  return async (job): Promise<LinkResult> => {
    if (!isLook(job.data)) return step(job);
    if (isOutdatedLook(context, job.data)) return { next: 'lapse' };
    const result = await step(job);
    if ('end' in result || ON_THE_WAY.includes(result.next)) return result;
    const { data, outcomes } = result;
    // A hold's note says that the work will be taken up.
    const note = 'hold' in result ? undefined : result.note;
    return { next: 'lapse', at: context.clock.now() + SHOWN_FOR, data, outcomes, note };
  };
}

/** A page's unfinished links that have a plan. Where a link has been looked at as well, the later check counts. */
export async function plannedLinks(context: Context, page: PageRef): Promise<LinkData[]> {
  const checkedAt = ({ data }: LinkJob): number => data.plan?.checkedAt ?? 0;
  const links = (await linksOfPage(context, page))
    .filter((link) => !isFinished(link) && link.data.plan && !isOutdatedLook(context, link.data))
    .sort((a, b) => checkedAt(a) - checkedAt(b));
  return [...new Map(links.map(({ data }) => [data.url, data])).values()];
}
