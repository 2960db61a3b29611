import type { WikiConfig } from '../../config/wikis.ts';
import { RetryLater, StoreFullError } from '../../core/errors.ts';
import { digest } from '../../core/text.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { type ActiveJob, defineWorker, type JobKind, type Worker } from '../../jobs/job.ts';
import { BATCH, inBatches } from '../client/replies.ts';
import type { Revision } from '../client/revisions.ts';
import { readService } from '../limits.ts';
import type { Wiki, WikiContext } from '../wiki.ts';
import { listedSpan } from './recent-changes.ts';
import { type RevisionPair, type SeenEdit, seenEdit, textsOf } from './seen-edits.ts';

export interface EditObserver {
  wants(wiki: WikiConfig, namespace: number): boolean;
  /** May be called again for the same edit, and for a page's edits in any order. */
  observe(edit: SeenEdit): Promise<void>;
}

interface Batch {
  wiki: string;
  changes: RevisionPair[];
}

const route = { pool: 'validate', queue: ({ wiki }: Batch) => readService(wiki) } as const;
const changesJob: JobKind<Batch, 'read' | 'reread'> = {
  name: 'changes',
  first: 'read',
  steps: { read: route, reread: route },
};

const CHANGES_PER_JOB = 50;
/** A revision that seems deleted may only have been asked of a database replica that lags. */
export const REREAD_AFTER: number = 5 * MINUTE;

export async function enqueueChanges(
  wiki: Wiki,
  all: RevisionPair[],
  options: { priority: number; reopen: boolean },
): Promise<void> {
  for (const changes of inBatches(all, CHANGES_PER_JOB)) {
    const identity = `${wiki.id}:${digest(changes.join())}`;
    await wiki.context.jobs.enqueue(changesJob, identity, { wiki: wiki.id, changes }, options);
  }
}

async function show(wiki: Wiki, observers: EditObserver[], made: Revision, parent?: Revision): Promise<void> {
  const interested = observers.filter((observer) => observer.wants(wiki.config, made.namespace));
  const edit = interested.length > 0 && (await seenEdit(wiki, made, parent));
  if (edit) await tell(interested, edit);
}

/** One observer's failure must not hide the edit from the others. */
export async function tell(observers: EditObserver[], edit: SeenEdit): Promise<void> {
  // The wiki's clock can have been wrong when the edit was made. Only the wiki can say, for ours may be the wrong one.
  const isDoubtful = edit.time > edit.wiki.context.clock.now() + DAY;
  const dated = isDoubtful ? { ...edit, time: Math.min(edit.time, (await listedSpan(edit.wiki)).now) } : edit;
  for (const shown of await Promise.allSettled(observers.map(async (observer) => observer.observe(dated)))) {
    if (shown.status === 'rejected') throw shown.reason;
  }
}

/** Gives the changes that the wiki does not have. One that fails becomes a job of its own, with its own tries. */
async function readBatch(
  context: WikiContext,
  observers: EditObserver[],
  job: ActiveJob<Batch>,
): Promise<RevisionPair[]> {
  const wiki = context.wikis.get(job.data.wiki);
  const setAside = async (error: unknown, changes: RevisionPair[]): Promise<undefined> => {
    if (error instanceof RetryLater || error instanceof StoreFullError || job.data.changes.length === 1) throw error;
    for (const change of changes) await enqueueChanges(wiki, [change], { priority: job.priority, reopen: true });
  };
  const missing: RevisionPair[] = [];
  for (const changes of inBatches(job.data.changes, BATCH / 2)) {
    const texts = await textsOf(wiki, changes).catch((error: unknown) => setAside(error, changes));
    if (!texts) continue;
    for (const change of changes) {
      const [made, parent] = change.map((id) => texts.get(id));
      if (made) await show(wiki, observers, made, parent).catch((error: unknown) => setAside(error, [change]));
      else missing.push(change);
    }
  }
  return missing;
}

export function changesWorker(context: WikiContext, observers: EditObserver[]): Worker {
  return defineWorker(changesJob, {
    async read(job) {
      const changes = await readBatch(context, observers, job);
      if (changes.length === 0) return { end: 'done' };
      return { next: 'reread', at: context.clock.now() + REREAD_AFTER, data: { ...job.data, changes } };
    },
    async reread(job) {
      await readBatch(context, observers, job);
      return { end: 'done' };
    },
  });
}
