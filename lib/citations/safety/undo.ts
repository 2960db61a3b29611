import type { Context } from '../../context.ts';
import { messageOf, RetryLater, StoreFullError } from '../../core/errors.ts';
import { Rows } from '../../storage/schema.ts';
import type { Key } from '../../storage/table.ts';
import { saveEdit } from '../../wiki/client/editing.ts';
import type { Wiki, WikiPage } from '../../wiki/wiki.ts';
import type { Change } from '../../wikitext/edit/fixes.ts';
import { undoChanges } from '../../wikitext/edit/undo.ts';
import { pageNotices } from '../../wikitext/parse/notices.ts';
import { diffOf, type ShownEdit } from '../drafts.ts';
import { type PageRef, pageIdentity } from '../page-job.ts';
import { editSummary } from '../summary.ts';
import { amendEdit, type EditRecord, editsOfPage, editsSince } from './edit-records.ts';
import { recordUnansweredEdits, revisionOf, type SentEdit } from './lost-replies.ts';

export interface Undoing {
  page: string;
  edit?: ShownEdit;
  /** Why all or part of our change stays. */
  problem?: string;
}

/** Stored before the edit is sent, so that the next try or the next `undo` can find out whether it happened. */
export interface UndoIntent extends SentEdit {
  /** The edits that it takes back. */
  revisions: number[];
  problem?: string;
}

const MAX_TRIES = 3;

const intentKey = (page: PageRef): Key<UndoIntent> => Rows.undoIntent(pageIdentity(page));

/** Takes back our edits since a time, one edit a page, keeping what people wrote after them. */
export async function* undoSince(context: Context, wiki: Wiki, since: number, saves: boolean): AsyncGenerator<Undoing> {
  const { table } = context;
  const seen = new Set<number>();
  // The index can lag, so what was recorded a moment ago is not looked up there.
  const recovered = (await recordUnansweredEdits(context, wiki)).filter(({ at }) => at >= since);
  for (const records of [recovered, editsSince(table, wiki.id, since)]) {
    for await (const ref of records) {
      if (seen.has(ref.pageId)) continue;
      seen.add(ref.pageId);
      const interrupted = await settleIntent(context, wiki, ref);
      if (interrupted?.problem) yield { page: ref.page, problem: interrupted.problem };
      const edits = (await editsOfPage(table, ref)).filter(({ at, undoneAt }) => at >= since && !undoneAt);
      if (edits.length > 0) yield await undoPage(context, wiki, ref, edits.reverse(), saves);
    }
  }
}

async function undoPage(
  context: Context,
  wiki: Wiki,
  ref: PageRef,
  newestFirst: EditRecord[],
  saves: boolean,
): Promise<Undoing> {
  const profile = await wiki.profile();
  let failure = '';
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const page = await wiki.pageById(ref.pageId);
    if (!page) return { page: ref.page };
    if (pageNotices(page.text, profile, wiki.botName).excluded)
      return { page: ref.page, problem: 'The page excludes this bot' };
    const { text, summary, problem } = await draftUndo(wiki, page, newestFirst);
    if (text === page.text) return { page: page.title, problem };
    const diff = diffOf(page.title, page.text, text);
    const edit = { wiki: wiki.id, page: page.title, summary, diff, provisional: [] };
    if (!saves) return { page: page.title, edit, problem };

    const revisions = newestFirst.map(({ revisionId }) => revisionId);
    const intent: UndoIntent = { baseRevision: page.revisionId, summary, revisions, problem };
    const beforeSend = async (): Promise<void> => void (await context.table.put({ ...intentKey(ref), data: intent }));
    const reply = await saveEdit(wiki, { page, text, summary, beforeSend, despitePause: true }).catch(unanswered);
    if (reply.result === 'saved') await markUndone(context, ref, intent);
    const revisionId = 'revisionId' in reply ? reply.revisionId : (await settleIntent(context, wiki, ref))?.revisionId;
    if (revisionId) return { page: page.title, edit: { ...edit, revisionId }, problem };
    failure = 'reason' in reply ? reply.reason : `The wiki answered "${reply.result}"`;
    if (reply.result === 'conflict') failure = 'The page keeps changing';
    else if (reply.result !== 'unanswered') break;
  }
  return { page: ref.page, problem: failure };
}

/** One page's failure must not keep the others from being taken back. */
function unanswered(error: unknown): { result: 'unanswered'; reason: string } {
  if (error instanceof RetryLater || error instanceof StoreFullError) throw error;
  return { result: 'unanswered', reason: messageOf(error) };
}

async function draftUndo(
  wiki: Wiki,
  { text }: WikiPage,
  newestFirst: EditRecord[],
): Promise<{ text: string; summary: string; problem?: string }> {
  const profile = await wiki.profile();
  const undone: Change[] = [];
  const kept: Change[] = [];
  for (const edit of newestFirst) {
    const result = undoChanges(text, edit.changes, profile);
    text = result.text;
    undone.push(...result.undone);
    kept.push(...result.kept.filter(({ url }) => !edit.reverted?.includes(url)));
  }
  const problem = kept.length > 0 ? `People have since changed ${kept.map(({ url }) => url).join(', ')}` : undefined;
  const summary = await editSummary(
    wiki,
    undone.map(({ url }) => ({ url, actions: ['undone'] })),
  );
  return { text, summary, problem };
}

/** Finishes the bookkeeping for an edit that was sent and not answered, if the wiki saved it. */
async function settleIntent(
  context: Context,
  wiki: Wiki,
  ref: PageRef,
): Promise<{ revisionId: number; problem?: string } | undefined> {
  const intent = (await context.table.get(intentKey(ref)))?.data;
  const saved = intent && (await revisionOf(wiki, ref.pageId, intent));
  if (!intent || !saved) return undefined;
  await markUndone(context, ref, intent);
  return { revisionId: saved.id, problem: intent.problem };
}

async function markUndone({ table, clock }: Context, ref: PageRef, { revisions }: UndoIntent): Promise<void> {
  for (const edit of await editsOfPage(table, ref)) {
    if (revisions.includes(edit.revisionId))
      await amendEdit(table, edit, (current) => ({ ...current, undoneAt: clock.now() }));
  }
  await table.delete(intentKey(ref));
}
