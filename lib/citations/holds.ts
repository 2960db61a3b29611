import type { Archives } from '../archives/archives.ts';
import type { WikiConfig } from '../config/wikis.ts';
import { RetryLater } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import type { Context } from '../jobs/context.ts';
import type { Task } from '../jobs/tasks.ts';
import { wikiOf } from '../wiki/wiki.ts';
import { wasHeldLook } from './early-data.ts';
import { linkKind } from './kinds.ts';
import { trialIsOver } from './trial.ts';

/** Why a link's work is left undone until the operator changes something. */
export const HOLDS = {
  preview: 'until the mode is archive or edit',
  archive: 'until the mode is edit',
  trial: 'until maxEdits is raised',
  keys: 'until CITEKEEPER_WAYBACK_KEYS is set',
  private: 'until shareLinks is true, or the wiki is no longer private',
} as const;

export type Hold = keyof typeof HOLDS;

const BATCH = 500;

export function holdName(wiki: string, hold: Hold): string {
  return `${wiki}:${hold}`;
}

/** Only links that are held are worth a question to the wiki. */
async function mayShareHeld(context: Context, { id }: WikiConfig): Promise<boolean> {
  if ((await context.jobs.held(holdName(id, 'private'), 1)).length === 0) return false;
  try {
    return await wikiOf(context, id).sharesLinks();
  } catch (error) {
    // The poll reports a wiki that is down.
    if (error instanceof RetryLater) return false;
    throw error;
  }
}

/** Takes up the held links again once what held them has changed. */
export function releaseTask(context: Context, archives: Archives, wiki: WikiConfig): Task {
  const isLifted: Record<Hold, () => boolean | Promise<boolean>> = {
    preview: () => wiki.mode !== 'preview',
    archive: () => wiki.mode === 'edit',
    trial: async () => wiki.mode === 'edit' && !(await trialIsOver(context.table, wiki)),
    keys: () => archives.canCapture(),
    private: () => mayShareHeld(context, wiki),
  };
  return {
    name: `held links of ${wiki.id}`,
    async run(stop) {
      let total = 0;
      for (const hold of Object.keys(HOLDS) as Hold[]) {
        for (let released = BATCH; released === BATCH && !stop.aborted && (await isLifted[hold]()); total += released) {
          released = await context.jobs.release(linkKind, holdName(wiki.id, hold), BATCH, ({ step, data }) => ({
            next: wasHeldLook(data, hold) ? 'lapse' : step,
          }));
        }
      }
      if (total > 0)
        context.reporter.info(`${wiki.id}: taking up ${plural(total, 'link')} that earlier runs left undone`);
    },
  };
}
