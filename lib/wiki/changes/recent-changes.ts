import { z } from 'zod';
import { isoSecond } from '../../core/time.ts';
import { continued } from '../client/api.ts';
import { BATCH, type Params, shaped, timestamp } from '../client/replies.ts';
import type { Wiki } from '../wiki.ts';
import type { Arrival } from './arrivals.ts';
import { type RevisionPair, type SeenEdit, seenEdit, textsOf } from './seen-edits.ts';

export interface RecentChange {
  /** The wiki's `rcid`. */
  id: number;
  time: number;
  /** A row has one of these two. */
  change?: RevisionPair;
  arrival?: Arrival;
}

const changeRow = z.object({
  rcid: z.int(),
  ns: z.int().default(0),
  revid: z.int().default(0),
  old_revid: z.int().default(0),
  user: z.string().optional(),
  timestamp,
  pageid: z.int().default(0),
  type: z.string().optional(),
  logtype: z.string().optional(),
  logaction: z.string().optional(),
  // Each type of log has parameters of its own, and a hidden entry has none.
  logparams: z.object({ target_ns: z.int() }).optional().catch(undefined),
});
const changesReply = z.object({ curtimestamp: timestamp, query: z.object({ recentchanges: z.array(changeRow) }) });
const anyRevision = z.object({ query: z.object({ allrevisions: z.array(z.unknown()) }) });

const LIST: Params = { list: 'recentchanges', rcprop: 'ids|title|timestamp|user|loginfo', curtimestamp: true };
/** Few, so that a dry run shows something soon. */
const NEWEST_AT_ONCE = 10;

function arrivalIn(row: z.output<typeof changeRow>): Arrival | undefined {
  const { pageid: pageId, timestamp: time, ns, logtype, logaction, logparams } = row;
  if (pageId === 0) return undefined;
  if (logtype === 'move') return logparams && { pageId, time, namespace: logparams.target_ns, from: ns };
  const appears = logtype === 'import' || (logtype === 'delete' && logaction === 'restore');
  return appears ? { pageId, time, namespace: ns } : undefined;
}

/**
 * Other people's edits in these namespaces, and the pages that arrive there, a reply at a time. `reached` is the time
 * up to which the list is read. A move is listed under the namespace that it left, so all are read by default.
 */
export async function* recentChanges(
  wiki: Wiki,
  namespaces: number[],
  params: Params,
): AsyncGenerator<{ rows: RecentChange[]; reached: number; isLast: boolean }> {
  for await (const reply of continued(wiki.api.read, { ...LIST, rctype: 'edit|new|log', rclimit: 500, ...params })) {
    const { curtimestamp, query } = shaped(changesReply, reply);
    const rows = query.recentchanges.flatMap((row): RecentChange[] => {
      const { rcid: id, timestamp: time, type, ns, revid, user } = row;
      const arrival = arrivalIn(row);
      if (arrival) return namespaces.includes(arrival.namespace) ? [{ id, time, arrival }] : [];
      const isWanted = type !== 'log' && revid > 0 && namespaces.includes(ns) && !wiki.isOurs(user);
      return isWanted ? [{ id, time, change: [revid, row.old_revid] }] : [];
    });
    const isLast = !reply.continue;
    yield { rows, isLast, reached: isLast ? curtimestamp : (query.recentchanges.at(-1)?.timestamp ?? 0) };
  }
}

export function changesIn(rows: RecentChange[]): RevisionPair[] {
  return rows.flatMap(({ change }) => (change ? [change] : []));
}

/** The wiki's clock, and the time of the oldest change that it still lists. */
export async function listedSpan(wiki: Wiki): Promise<{ oldest: number; now: number }> {
  const { curtimestamp, query } = shaped(changesReply, await wiki.api.read({ ...LIST, rcdir: 'newer', rclimit: 1 }));
  return { oldest: query.recentchanges[0]?.timestamp ?? curtimestamp, now: curtimestamp };
}

/** Histories outlast the list of recent changes, so they tell a gap from a quiet spell. */
export async function wasEdited(wiki: Wiki, from: number, to: number): Promise<boolean> {
  const span = { arvdir: 'newer', arvstart: isoSecond(from), arvend: isoSecond(to) };
  const reply = await wiki.api.read({ list: 'allrevisions', arvprop: 'ids', arvlimit: 1, ...span });
  return shaped(anyRevision, reply).query.allrevisions.length > 0;
}

/** Edits in the configured namespaces, newest first, for as long as the caller reads. It stores nothing. */
export async function* newestEdits(wiki: Wiki): AsyncGenerator<SeenEdit> {
  let atOnce = NEWEST_AT_ONCE;
  const { namespaces } = wiki.config;
  const params = {
    rcdir: 'older',
    rctype: 'edit|new',
    rcnamespace: namespaces.length > BATCH ? undefined : namespaces,
  };
  for await (const { rows } of recentChanges(wiki, namespaces, params)) {
    const waiting = changesIn(rows);
    for (; waiting.length > 0; atOnce = BATCH / 2) {
      const changes = waiting.splice(0, atOnce);
      const texts = await textsOf(wiki, changes);
      for (const [id, parent] of changes) {
        const made = texts.get(id);
        const edit = made?.text !== undefined && (await seenEdit(wiki, made, texts.get(parent)));
        if (edit) yield edit;
      }
    }
  }
}
