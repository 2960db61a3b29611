import type { Archives } from '../archives/archives.ts';
import type { WikiConfig } from '../config/wikis.ts';
import { plural } from '../core/text.ts';
import type { Context } from '../jobs/context.ts';
import type { Job } from '../jobs/job.ts';
import type { Task } from '../jobs/tasks.ts';
import { type LinkData, type LinkResult, type LinkStep, linkKind } from './kinds.ts';
import { trialIsOver } from './trial.ts';

/** Why a link's work is left undone until the operator changes something. */
export const HOLDS = {
  preview: 'until the mode is archive or edit',
  archive: 'until the mode is edit',
  trial: 'until maxEdits is raised',
  keys: 'until CITEKEEPER_WAYBACK_KEYS is set',
  private: 'until shareLinks is true, since the wiki is private',
} as const;

export type Hold = keyof typeof HOLDS;

const BATCH = 500;

export function holdName(wiki: string, hold: Hold): string {
  return `${wiki}:${hold}`;
}

/** Stored data can hold requests that do not name their mode. One that only the mode has held was a look. */
function goOn({ step, data }: Job<LinkData, LinkStep>, hold: Hold): LinkResult {
  const isOnlyAsked = data.origin === 'request' && data.revisionId === undefined && data.rechecks === undefined;
  const wasLook = isOnlyAsked && data.askedIn === undefined && (hold === 'preview' || hold === 'archive');
  return { next: wasLook ? 'lapse' : step };
}

/** Takes up the held links again once what held them has changed. */
export function releaseTask(context: Context, archives: Archives, wiki: WikiConfig): Task {
  const isLifted: Record<Hold, () => boolean | Promise<boolean>> = {
    preview: () => wiki.mode !== 'preview',
    archive: () => wiki.mode === 'edit',
    trial: async () => wiki.mode === 'edit' && !(await trialIsOver(context.table, wiki)),
    keys: () => archives.canCapture(),
    private: () => wiki.shareLinks,
  };
  return {
    name: `held links of ${wiki.id}`,
    async run(stop) {
      let total = 0;
      for (const hold of Object.keys(HOLDS) as Hold[]) {
        for (let released = BATCH; released === BATCH && !stop.aborted && (await isLifted[hold]()); total += released) {
          released = await context.jobs.release(linkKind, holdName(wiki.id, hold), BATCH, (job) => goOn(job, hold));
        }
      }
      if (total > 0)
        context.reporter.info(`${wiki.id}: taking up ${plural(total, 'link')} that earlier runs left undone`);
    },
  };
}
