import type { Context } from '../context.ts';
import { anotherTry, completeItem, failedTry, type ItemStep, lastStep } from './completion.ts';
import { isOver, readItemJob, statusOf, type UrlIndexRow, urlIndexKey } from './item.ts';
import { type AdminEntry, ITEM, type ItemData, type ItemJob, itemJobId } from './kinds.ts';

/** What people do to an item from outside. A worker that holds it is fenced off. */

type Intervention = Pick<AdminEntry, 'by' | 'reason'>;

function logged({ clock }: Context, data: ItemData, entry: Omit<AdminEntry, 'at'>): ItemData {
  return { ...data, adminLog: [...(data.adminLog ?? []), { at: clock.now(), ...entry }] };
}

async function intervene(
  context: Context,
  id: string,
  decide: (job: ItemJob) => ItemStep | undefined,
): Promise<boolean> {
  if (!(await context.jobs.forceTransition(ITEM, itemJobId(id), decide))) return false;
  const job = await readItemJob(context.table, id);
  if (job) await completeItem(context, job);
  return true;
}

/** Fails the try that is under way. Says whether the item was claimed. */
export function reclaimItem(context: Context, id: string, { by, reason }: Intervention): Promise<boolean> {
  return intervene(context, id, (job) => {
    if (statusOf(job) !== 'claimed') return undefined;
    const entered = logged(context, job.data, { action: 'reclaim', by, reason });
    const after = failedTry(context, { ...job, data: entered }, `Reclaimed by ${by}: ${reason}`);
    return after.data.ending ? lastStep(after) : anotherTry(after, job.dueAt);
  });
}

/** Ends an item for good. Says whether it was still unfinished. */
export function abortItem(context: Context, id: string, { by, reason }: Intervention): Promise<boolean> {
  return intervene(context, id, (job) => {
    if (isOver(statusOf(job))) return undefined;
    const entered = logged(context, job.data, { action: 'abort', by, reason });
    // Who aborts their own item has the reply, and needs no notice too.
    const data = { ...entered, audience: by === entered.queuedBy ? undefined : entered.audience };
    return lastStep(failedTry(context, { ...job, data }, `Aborted by ${by}${reason ? `: ${reason}` : ''}`, true));
  });
}

/** An empty text clears the explanation. */
export async function explainItem({ table }: Context, id: string, explanation: string): Promise<void> {
  const job = await readItemJob(table, id);
  if (!job) return;
  const key = urlIndexKey(job, job.data.url);
  for (let written = false; !written; ) {
    const row = await table.get<UrlIndexRow>(key);
    written = Boolean(await table.put({ ...row, ...key, data: { id, explanation } }, row?.version ?? null));
  }
}
