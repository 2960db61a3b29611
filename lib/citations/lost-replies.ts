import type { Context } from '../jobs/context.ts';
import { jobId } from '../jobs/job.ts';
import { activeList, FAILED, jobIdOf, readyList } from '../jobs/places.ts';
import { allEntries } from '../storage/rows.ts';
import { editBudget } from '../wiki/budgets.ts';
import { revisionsSince } from '../wiki/editing.ts';
import type { Revision } from '../wiki/revisions.ts';
import type { Wiki } from '../wiki/wiki.ts';
import { type EditRecord, recordEdit } from './edit-records.ts';
import { type EditData, type EditIntent, editKind } from './kinds.ts';

export type SentEdit = Pick<EditIntent, 'baseRevision' | 'summary'>;

/** The revision that an edit became, if the wiki saved it. A hidden summary may be ours. */
export async function revisionOf(wiki: Wiki, pageId: number, sent: SentEdit): Promise<Revision | undefined> {
  const later = await revisionsSince(wiki, pageId, sent.baseRevision);
  return later.find(({ user, comment = sent.summary }) => wiki.isOurs(user) && comment === sent.summary);
}

/** Records the edits that were saved without our hearing of it. Their jobs find the record, and leave it as it is. */
export async function recordUnansweredEdits({ table, jobs }: Context, wiki: Wiki): Promise<EditRecord[]> {
  const found: EditRecord[] = [];
  const ofWiki = jobId(editKind, `${wiki.id}.`);
  for (const list of [activeList('edit'), readyList('edit'), readyList(editBudget(wiki.id)), FAILED]) {
    for await (const entry of allEntries(table, list)) {
      const id = jobIdOf(entry.row);
      const data = id.startsWith(ofWiki) ? (await jobs.get<EditData>(id))?.data : undefined;
      if (!data?.intent) continue;
      const { pageId, page, intent } = data;
      const saved = await revisionOf(wiki, pageId, intent);
      if (!saved) continue;
      const { summary, changes } = intent;
      const edit = { wiki: wiki.id, pageId, page, revisionId: saved.id, at: saved.time, summary, changes };
      await recordEdit(table, edit);
      found.push(edit);
    }
  }
  return found;
}
