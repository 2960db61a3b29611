import { plural } from '../core/text.ts';
import { COUNT_CAP, countBlocked, showCount } from '../jobs/backlog.ts';
import { jobIdOf } from '../jobs/index-keys.ts';
import { allRows, rowsOf } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { holderOf, type Item, isInLimbo, isOver, readItem, withCard } from './item.ts';
import { GENERAL_QUEUE, ITEM, type ItemJob, pinnedQueue, stashBlock } from './kinds.ts';
import { knownPipelines, type Pipeline, type Source } from './pipelines.ts';
import { type Card, cardsOf } from './rows.ts';
import type { StashRow } from './stashes.ts';

/** Lists of items, for people. Each reads an index, and none loads a browser or an HTTP client. */

export * from './item.ts';
export * from './results.ts';

async function itemsAt(table: Table, place: string, limit: number): Promise<Item[]> {
  const rows = await Promise.all(
    (await table.queryIndex(place, { limit })).map(({ row }) => table.get(Rows.job<ItemJob>(jobIdOf(row)))),
  );
  // Any place in the list will do: renewing a lease moves a claim within it.
  const jobs = rows.flatMap((row) => (row?.index?.pk === place && row.data.kind === ITEM.name ? [row.data] : []));
  return Promise.all(jobs.map((job) => withCard(table, job)));
}

async function itemsOn(table: Table, cards: { data: Card }[]): Promise<Item[]> {
  const items = await Promise.all(cards.map(({ data }) => readItem(table, data.id)));
  return items.filter((item) => item !== undefined);
}

/** The first waiting items of one pipeline's own list, or of the list that all share. */
export function waitingItems(table: Table, pin: string | undefined, limit: number): Promise<Item[]> {
  return itemsAt(table, Index.ready(pin === undefined ? GENERAL_QUEUE : pinnedQueue(pin)), limit);
}

/** The first waiting items in the order of service: pinned ones, then the rest. */
export async function queuedItems(source: Source, now: number, limit: number): Promise<Item[]> {
  const pins = [...(await knownPipelines(source, now)).map(({ name }) => name), undefined];
  const items: Item[] = [];
  for (const pin of pins) {
    if (items.length < limit) items.push(...(await waitingItems(source.table, pin, limit - items.length)));
  }
  return items;
}

/** The oldest claim first. */
export async function claimedItems(table: Table): Promise<Item[]> {
  const items = await itemsAt(table, Index.active('capture'), COUNT_CAP);
  return items.filter(({ status }) => status === 'claimed').sort((a, b) => (a.claimedAt ?? 0) - (b.claimedAt ?? 0));
}

/** Done or failed, the newest first. */
export async function finishedItems(table: Table, limit: number): Promise<Item[]> {
  const cards = await rowsOf<Card>(table, await table.queryIndex(Index.finishedItems(), { limit, descending: true }));
  return (await itemsOn(table, cards)).filter(({ status }) => isOver(status));
}

/** Items that asked for this URL or ended at it, the newest first. */
export async function itemsByUrl(table: Table, url: string, limit: number): Promise<Item[]> {
  return itemsOn(table, await table.query<Card>(cardsOf(url), { limit, descending: true }));
}

export interface PipelineStatus extends Pipeline {
  claims: Item[];
  /** Waiting items that are pinned to it. */
  pinned: number;
}

export interface StashStatus {
  name: string;
  /** 0 while it is not being dripfed. */
  limit: number;
  stashed: number;
}

/** Each count stops at `COUNT_CAP`. */
export interface QueueStatus {
  /** Pinned items included. */
  pending: number;
  claims: Item[];
  limbo: Item[];
  pipelines: PipelineStatus[];
  stashes: StashStatus[];
}

export async function queueStatus(source: Source, now: number): Promise<QueueStatus> {
  const { table } = source;
  const count = async (list: string): Promise<number> =>
    (await table.queryIndex(Index.ready(list), { limit: COUNT_CAP })).length;
  const [known, claims, general] = await Promise.all([
    knownPipelines(source, now),
    claimedItems(table),
    count(GENERAL_QUEUE),
  ]);
  const pipelines = await Promise.all(
    known.map(async (pipeline) => ({
      ...pipeline,
      claims: claims.filter((item) => holderOf(item) === pipeline.name),
      pinned: await count(pinnedQueue(pipeline.name)),
    })),
  );
  const stashes: StashStatus[] = [];
  for await (const { sk: name, data } of allRows<StashRow>(table, Rows.stash('').pk)) {
    const stashed = await countBlocked(table, stashBlock(name));
    if (stashed > 0) stashes.push({ name, limit: data.limit, stashed });
  }
  return {
    pending: pipelines.reduce((sum, { pinned }) => sum + pinned, general),
    claims,
    limbo: claims.filter((item) => isInLimbo(item, now)),
    pipelines: pipelines.filter(({ lastSeen, pinned }) => lastSeen !== undefined || pinned > 0),
    stashes,
  };
}

/** What the operator should know about captures. */
export async function captureNotices(source: Source, now: number): Promise<string[]> {
  const { pending, limbo, pipelines, stashes } = await queueStatus(source, now);
  const general = pipelines.reduce((left, { pinned }) => left - pinned, pending);
  const stranded = general > 0 && !pipelines.some(({ alive }) => alive);
  return [
    ...(stranded ? ['Browser captures wait, and no pipeline is alive. Start "citekeeper worker".'] : []),
    ...pipelines
      .filter(({ pinned }) => pinned > 0)
      .map(({ name, pinned, alive }) => {
        const trouble = alive ? '' : `. It is not alive: start "citekeeper worker --pipeline ${name}"`;
        return `Browser captures pinned to ${name}: ${showCount(pinned)}${trouble}.`;
      }),
    ...(limbo.length > 0
      ? [`${plural(limbo.length, 'browser capture')} in limbo. "citekeeper queue limbo" lists them.`]
      : []),
    ...stashes.map(({ name, limit, stashed }) => {
      const pace = limit > 0 ? `dripfed ${limit} at a time` : `until "citekeeper queue dripfeed ${name} N"`;
      return `Stash ${name} holds ${showCount(stashed)}, ${pace}.`;
    }),
  ];
}
