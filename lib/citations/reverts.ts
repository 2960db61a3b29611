import { plural } from '../core/text.ts';
import { DAY } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { updateRow } from '../storage/rows.ts';
import { editBudget } from '../wiki/budgets.ts';
import type { SeenEdit } from '../wiki/feed.ts';
import type { Change } from '../wikitext/fixes.ts';
import { scanLinks } from '../wikitext/links.ts';
import { undoChanges } from '../wikitext/undo.ts';
import { amendEdit, countEditsSince, type EditRecord, editsOfPage } from './edit-records.ts';
import { linkId, linkKind } from './kinds.ts';

/** A wiki is paused when, within a day, this many of our edits and one in twenty are undone, or `MANY` are. */
const FEW = 3;
const SHARE = 1 / 20;
const MANY = 25;
/** Later changes to a citation are ordinary editing, not a verdict on our edit. */
const WATCH_FOR = 90 * DAY;

/** Notices when an edit takes one of our changes back while keeping its link. */
export async function noticeReverts(context: Context, seen: SeenEdit): Promise<void> {
  const { wiki, before, after } = seen;
  const page = { wiki: wiki.id, pageId: seen.pageId };
  const ours = (await editsOfPage(context.table, page)).filter(
    (edit) => edit.revisionId < seen.revisionId && seen.time - edit.at < WATCH_FOR && !edit.undoneAt,
  );
  if (ours.length === 0 || before === undefined) return;
  const profile = await wiki.profile();
  const links = scanLinks(after, profile);
  const present = new Set(links.map(({ url }) => url));
  const unarchived = new Set(links.flatMap((link) => (link.archived ? [] : [link.url])));
  // A person who swaps our archive for a better one has not undone us. To undo a revival leaves an archive too.
  const isSuspect = ({ url, actions }: Change): boolean =>
    (actions.includes('revived') ? present : unarchived).has(url);
  for (const edit of ours) {
    const suspects = edit.changes.filter((change) => isSuspect(change) && !edit.reverted?.includes(change.url));
    if (suspects.length === 0) continue;
    const standingIn = (text: string): Set<string> =>
      new Set(undoChanges(text, suspects, profile).undone.map(({ url }) => url));
    const standing = standingIn(after);
    const urls = [...standingIn(before)].filter((url) => !standing.has(url));
    if (urls.length === 0) continue;
    for (const url of urls) {
      await context.outcomes.recordOnce(`reverted#${edit.revisionId}`, {
        job: linkId(page, url),
        kind: linkKind.name,
        step: 'reverted',
        name: 'reverted',
        reason: `Revision ${seen.revisionId} undid our change, which will not be made again`,
        url,
        wiki: wiki.id,
        page: seen.title,
        details: { revisionId: seen.revisionId },
      });
    }
    if (!edit.reverted) await pauseOnJump(context, edit, seen.time);
    await amendEdit(context.table, edit, (current) => ({
      ...current,
      reverted: [...(current.reverted ?? []), ...urls],
    }));
  }
}

async function pauseOnJump(context: Context, { wiki, revisionId }: EditRecord, at: number): Promise<void> {
  const { table, budgets, reporter } = context;
  const key = { pk: `reverts#${wiki}`, sk: '-' };
  const row = await updateRow<{ revisionId: number; at: number }[]>(table, key, (known = []) => ({
    data: [...known.filter((other) => at - other.at < DAY && other.revisionId !== revisionId), { revisionId, at }],
  }));
  const reverts = row?.data.length ?? 0;
  if (reverts < FEW) return;
  const tolerable = Math.ceil(reverts / SHARE);
  if (reverts < MANY && (await countEditsSince(table, wiki, at - DAY, tolerable + 1)) > tolerable) return;
  const reason = `Editing on ${wiki} is paused: people undid ${plural(reverts, 'edit')} of ours within a day. Find out why, then run "citekeeper resume --wiki ${wiki}".`;
  await budgets.stop(editBudget(wiki), reason);
  reporter.alarm('revert-jump', reason);
  // The count starts afresh, or the first revert after resuming would pause it again.
  await table.delete(key);
}
