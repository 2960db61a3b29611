import { DAY } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { Priority } from '../jobs/job.ts';
import type { Task } from '../jobs/tasks.ts';
import { type EditRecord, editsSince } from './edit-records.ts';
import type { Cited } from './eligibility.ts';
import type { Hold } from './holds.ts';
import { type LinkData, linkIdentity, linkKind } from './kinds.ts';
import type { Origin } from './permissions.ts';

/** What release 0.1.0 stored in format 1: requests with no mode, one title for all readings, rescues with no recheck. */

type Asked = Pick<LinkData, 'origin' | 'askedIn' | 'rechecks' | 'revisionId'>;

/** As long as a first recheck waits, so that these come no faster than a month's edits would. */
const SPREAD = 30 * DAY;
const EDITS_PER_WRITE = 100;

/** A link with rechecks has had an edit, which no look makes. */
function mayBeLook({ origin, askedIn, rechecks }: Asked): boolean {
  return origin === 'request' && askedIn === undefined && rechecks === undefined;
}

/** A request that may have been a look can do no more than a new link, which stays within the watched namespaces. */
export function provenOrigin(data: Asked): Origin {
  return mayBeLook(data) ? 'edit' : data.origin;
}

/** A request that only the mode has held, and that no edit brought, was a look. */
export function wasHeldLook(data: Asked, hold: Hold): boolean {
  return mayBeLook(data) && data.revisionId === undefined && (hold === 'preview' || hold === 'archive');
}

/** Its readings have no title to judge a capture by, so the page must be read again. */
export function hasEarlyTitle(cited: Cited): boolean {
  return 'title' in cited;
}

/** Goes once through a wiki's edits, and gives each rescue and tag a recheck unless its link has a job under way. */
export function missingRechecksTask(context: Context, wiki: string): Task {
  const { table } = context;
  const key = { pk: `missing-rechecks#${wiki}`, sk: '-' };
  let isDone = false;
  return {
    name: `missing rechecks of ${wiki}`,
    async run(stop) {
      if (isDone) return;
      // The time of the newest edit that is left, or 0 once none is.
      const until = (await table.get<number>(key))?.data;
      isDone = until === 0;
      if (isDone) return;
      let count = 0;
      for await (const edit of editsSince(table, wiki, 0, until)) {
        if (++count % EDITS_PER_WRITE === 0 || stop.aborted) await table.put({ ...key, data: edit.at });
        if (stop.aborted) return;
        await startRechecks(context, edit);
      }
      // A store with no edits may yet have an export imported into it.
      if (count > 0) await table.put({ ...key, data: 0 });
    },
  };
}

async function startRechecks({ jobs, clock, random }: Context, edit: EditRecord): Promise<void> {
  const { wiki, pageId, page, changes, reverted, undoneAt } = edit;
  for (const { url, actions } of undoneAt ? [] : changes) {
    if (reverted?.includes(url) || !(actions.includes('rescued') || actions.includes('tagged'))) continue;
    const at = Math.max(edit.at + SPREAD, clock.now() + Math.ceil(random() * SPREAD));
    const data: LinkData = { wiki, pageId, page, url, origin: 'edit', rechecks: 1 };
    await jobs.enqueue(linkKind, linkIdentity(data, url), data, { at, priority: Priority.background, reopen: true });
  }
}
