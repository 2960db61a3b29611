import { plural } from '../core/text.ts';
import { activeJobs, countBlocked, countWaiting, showCount, waitingJobs } from '../jobs/backlog.ts';
import type { Job } from '../jobs/job.ts';
import { allRows, rowsOf } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import {
  type CaptureItem,
  holderOf,
  isInLimbo,
  isOver,
  itemOfJob,
  readItem,
  type UrlIndexRow,
  urlIndexOf,
} from './item.ts';
import { GENERAL_QUEUE, ITEM, type ItemJob, pinnedQueue, stashBlock, UPLOAD_QUEUE } from './kinds.ts';
import { knownPipelines, type Pipeline, type PipelineContext } from './pipelines.ts';
import type { StashRow } from './stashes.ts';

/** Lists of items, for people. Each reads an index, and none loads a browser or an HTTP client. */

export * from './item.ts';
export * from './results.ts';

function itemsAmong(table: Table, jobs: Job[]): Promise<CaptureItem[]> {
  return Promise.all(jobs.filter(({ kind }) => kind === ITEM.name).map((job) => itemOfJob(table, job as ItemJob)));
}

async function itemsOn(table: Table, indexRows: { data: UrlIndexRow }[]): Promise<CaptureItem[]> {
  const items = await Promise.all(indexRows.map(({ data }) => readItem(table, data.id)));
  return items.filter((item) => item !== undefined);
}

/** The first waiting items of one pipeline's own queue, or of the queue that all share. */
export async function waitingItems(table: Table, pin: string | undefined, limit: number): Promise<CaptureItem[]> {
  return itemsAmong(table, await waitingJobs(table, pin === undefined ? GENERAL_QUEUE : pinnedQueue(pin), limit));
}

/** The first waiting items in the order of service: pinned ones, then the rest. */
export async function queuedItems(source: PipelineContext, now: number, limit: number): Promise<CaptureItem[]> {
  const pins = [...(await knownPipelines(source, now)).map(({ name }) => name), undefined];
  const items: CaptureItem[] = [];
  for (const pin of pins) {
    if (items.length < limit) items.push(...(await waitingItems(source.table, pin, limit - items.length)));
  }
  return items;
}

/** The oldest claim first. */
export async function claimedItems(table: Table): Promise<CaptureItem[]> {
  const items = await itemsAmong(table, await activeJobs(table, 'capture'));
  return items.filter(({ status }) => status === 'claimed').sort((a, b) => (a.claimedAt ?? 0) - (b.claimedAt ?? 0));
}

/** Done or failed, the newest first. */
export async function finishedItems(table: Table, limit: number): Promise<CaptureItem[]> {
  const indexRows = await rowsOf<UrlIndexRow>(
    table,
    await table.queryIndex(Index.finishedItems(), { limit, descending: true }),
  );
  return (await itemsOn(table, indexRows)).filter(({ status }) => isOver(status));
}

/** Items that asked for this URL or ended at it, the newest first. */
export async function itemsByUrl(table: Table, url: string, limit: number): Promise<CaptureItem[]> {
  return itemsOn(table, await table.query<UrlIndexRow>(urlIndexOf(url), { limit, descending: true }));
}

export interface PipelineStatus extends Pipeline {
  claims: CaptureItem[];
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
  claims: CaptureItem[];
  limbo: CaptureItem[];
  pipelines: PipelineStatus[];
  stashes: StashStatus[];
}

export async function queueStatus(source: PipelineContext, now: number): Promise<QueueStatus> {
  const { table } = source;
  const [known, claims, general] = await Promise.all([
    knownPipelines(source, now),
    claimedItems(table),
    countWaiting(table, GENERAL_QUEUE),
  ]);
  const pipelines = await Promise.all(
    known.map(async (pipeline) => ({
      ...pipeline,
      claims: claims.filter((item) => holderOf(item) === pipeline.name),
      pinned: await countWaiting(table, pinnedQueue(pipeline.name)),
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

/** Every queue in which browser captures and their uploads wait. */
export async function captureQueues(source: PipelineContext, now: number): Promise<string[]> {
  return [UPLOAD_QUEUE, ...(await knownPipelines(source, now)).map(({ name }) => pinnedQueue(name)), GENERAL_QUEUE];
}

/** What the operator should know about captures. */
export async function captureNotices(source: PipelineContext, now: number): Promise<string[]> {
  const { pending, limbo, pipelines, stashes } = await queueStatus(source, now);
  const general = pipelines.reduce((left, { pinned }) => left - pinned, pending);
  const stranded = general > 0 && !pipelines.some(({ alive }) => alive);
  return [
    ...(stranded ? ['Browser captures wait, and no pipeline is alive. Start "citekeeper worker".'] : []),
    ...pipelines
      .filter(({ pinned }) => pinned > 0)
      .map(({ name, pinned, alive }) => {
        const advice = alive ? '' : `. It is not alive: start "citekeeper worker --pipeline ${name}"`;
        return `Browser captures pinned to ${name}: ${showCount(pinned)}${advice}.`;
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
