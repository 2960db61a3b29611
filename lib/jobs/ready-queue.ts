import { LAST, sortable } from '../storage/rows.ts';
import { Index } from '../storage/schema.ts';
import type { IndexEntry, Table } from '../storage/table.ts';
import { type Partition, readIndexKey } from './index-keys.ts';
import { Priority } from './job.ts';

export interface PartitionHead {
  partition: Partition;
  /** The due time of the partition's first job. */
  dueAt: number;
}

const BACKGROUND_SHARE = 10;

/** The partitions of a queue. It costs one query a partition, however long each is. */
export async function partitionsOf(table: Table, queue: string): Promise<PartitionHead[]> {
  const heads: PartitionHead[] = [];
  for (let from: string | undefined; ; ) {
    const [entry] = await table.queryIndex(Index.ready(queue), { from, limit: 1 });
    if (!entry) return heads;
    const head = readIndexKey(entry.index.sk);
    heads.push(head);
    from = head.partition.prefix + LAST;
  }
}

/** A partition's first jobs that are due between two times. */
export function dueIn(
  table: Table,
  queue: string,
  partition: Partition,
  { from = 0, to, limit }: { from?: number; to?: number; limit: number },
): Promise<IndexEntry[]> {
  const end = to === undefined ? '' : sortable(Math.floor(to));
  return table.queryIndex(Index.ready(queue), {
    from: partition.prefix + sortable(from),
    to: partition.prefix + end + LAST,
    limit,
  });
}

/** Picks by priority. Partitions of one priority are served in rotation, and every tenth pick goes to background work. */
export function roundRobin<Item>(
  partitions: { partition: Partition; items: Item[] }[],
  count: number,
  firstTurn: number,
): Item[] {
  const picked: Item[] = [];
  for (let turn = firstTurn; picked.length < count; turn++) {
    const waiting = partitions.filter(({ items }) => items.length > 0);
    const background = waiting.filter(({ partition }) => partition.priority >= Priority.background);
    const round = Math.floor(turn / BACKGROUND_SHARE);
    const isBackgroundTurn = background.length > 0 && turn % BACKGROUND_SHARE === BACKGROUND_SHARE - 1;
    const pool = isBackgroundTurn ? background : waiting;
    const best = Math.min(...pool.map(({ partition }) => partition.priority));
    const peers = pool.filter(({ partition }) => partition.priority === best);
    const ownTurn = isBackgroundTurn ? round : turn - (background.length > 0 ? round : 0);
    const item = peers[ownTurn % peers.length]?.items.shift();
    if (item === undefined) break;
    picked.push(item);
  }
  return picked;
}
