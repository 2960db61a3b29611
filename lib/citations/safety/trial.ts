import type { WikiConfig } from '../../config/wikis.ts';
import type { Context } from '../../context.ts';
import { isFinished } from '../../jobs/job.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { Key, Table } from '../../storage/table.ts';
import type { PageData } from '../page-job.ts';

/** Keeps a wiki within `maxEdits`, even when several edits are under way at once. */
export interface Trial {
  used: number;
  /** The jobs that may be saving now. */
  open: string[];
}

const UNUSED: Trial = { used: 0, open: [] };
const keyOf = (wiki: WikiConfig): Key<Trial> => Rows.trial(wiki.id);

export async function trialEditsUsed(table: Table, wiki: WikiConfig): Promise<number> {
  return (await table.get(keyOf(wiki)))?.data.used ?? 0;
}

export async function trialIsOver(table: Table, wiki: WikiConfig): Promise<boolean> {
  return wiki.maxEdits !== undefined && (await trialEditsUsed(table, wiki)) >= wiki.maxEdits;
}

/** Safe to repeat. False means that the edits that are made or under way fill the trial. */
export async function reserveTrialEdit(table: Table, wiki: WikiConfig, job: string): Promise<boolean> {
  const { maxEdits } = wiki;
  if (maxEdits === undefined) return true;
  const row = await updateRow<Trial>(table, keyOf(wiki), ({ used, open } = UNUSED) =>
    open.includes(job) || used + open.length >= maxEdits ? undefined : { data: { used, open: [...open, job] } },
  );
  return row?.data.open.includes(job) ?? false;
}

/** A job that has turned to other work would hold its place meanwhile. One that has sent its edit settles by itself. */
export async function settleAbandonedEdits({ table, jobs }: Context, wiki: WikiConfig): Promise<void> {
  for (const id of (await table.get(keyOf(wiki)))?.data.open ?? []) {
    const job = await jobs.get<PageData>(id);
    const hasLeft = !job || isFinished(job) || (job.step !== 'save' && !job.data.intent);
    if (hasLeft) await settleTrialEdit(table, wiki, id, !job);
  }
}

export async function settleTrialEdit(table: Table, wiki: WikiConfig, job: string, saved: boolean): Promise<void> {
  if (wiki.maxEdits === undefined) return;
  await updateRow<Trial>(table, keyOf(wiki), ({ used, open } = UNUSED) =>
    open.includes(job)
      ? { data: { used: used + Number(saved), open: open.filter((other) => other !== job) } }
      : undefined,
  );
}
