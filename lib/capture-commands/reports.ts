import ms from 'ms';
import {
  type CaptureItem,
  filesOf,
  holderOf,
  itemJson,
  itemLink,
  itemsByUrl,
  type PipelineStatus,
  queueStatus,
  readItem,
  statusOfItem,
} from '../capture/items.ts';
import type { Context } from '../context.ts';
import { plural, shorten } from '../core/text.ts';
import { isoSecond, SECOND } from '../core/time.ts';
import { showCount } from '../jobs/backlog.ts';
import { type CommandCall, type CommandReply, findItem, unknownItem } from './call.ts';

/** The commands that change nothing. */

const ITEMS_PER_URL = 3;
const CLAIMS_NAMED = 4;

export const shownUrl = (url: string): string => shorten(url, 200);

const ago = (now: number, time: number): string => `${ms(Math.max(SECOND, now - time), { long: true })} ago`;

/** mnbot's item, with what a script needs next. */
export function itemRecord({ config, blobs }: Context, item: CaptureItem): Record<string, unknown> {
  const files = Object.values(filesOf(item)).map(({ kind, key }) => [kind, blobs.locate(key)]);
  const { id, url, error } = item;
  return {
    ...itemJson(item),
    url,
    error,
    warning: item.attempts.at(-1)?.warning,
    link: itemLink(config, id),
    files: Object.fromEntries(files),
  };
}

export function itemReply(context: Context, item: CaptureItem): CommandReply {
  const { id, url, queuedAt, explanation } = item;
  const { state, note } = statusOfItem(item, context.clock.now());
  const text = [
    `${id} ("${shownUrl(url)}") is ${state.toUpperCase()}, queued at ${isoSecond(queuedAt)}.`,
    itemLink(context.config, id),
    explanation && `Explanation: ${explanation}`,
    note && `(${note})`,
  ];
  return { text: text.filter(Boolean).join(' '), json: itemRecord(context, item) };
}

async function lookUp(context: Context, subject: string): Promise<CommandReply[]> {
  const isUrl = /^https?:/i.test(subject);
  const found = isUrl
    ? await itemsByUrl(context.table, subject, ITEMS_PER_URL)
    : [await readItem(context.table, subject)];
  const replies = found.flatMap((item) => (item ? [itemReply(context, item)] : []));
  const text = isUrl ? `No item is for ${shownUrl(subject)}` : unknownItem(subject);
  return replies.length > 0 ? replies : [{ text, failed: true }];
}

export async function status({ context, caller }: CommandCall, subjects: string[]): Promise<CommandReply[]> {
  if (subjects.length > 0) return (await Promise.all(subjects.map((subject) => lookUp(context, subject)))).flat();
  const { pending, claims, limbo, pipelines, stashes } = await queueStatus(context, context.clock.now());
  const stashed = stashes.reduce((sum, stash) => sum + stash.stashed, 0);
  const alive = pipelines.filter((pipeline) => pipeline.alive).length;
  const counts = `Captures: ${showCount(pending)} pending, ${claims.length} in progress, ${showCount(stashed)} stashed.`;
  const text = [
    pending + claims.length + stashed === 0 ? 'The queue is empty.' : counts,
    limbo.length > 0 && `${limbo.length} in limbo: see "${caller.spell('limbo')}".`,
    alive > 0 ? `${plural(alive, 'pipeline is', 'pipelines are')} alive.` : 'No pipeline is alive.',
  ];
  const json = { pending, claimed: claims.length, stashed, limbo: limbo.length, pipelines: alive, stashes };
  const paces = stashes.map(
    ({ name, stashed, limit }) =>
      `${name} (${showCount(stashed)}, ${limit > 0 ? `${limit} at a time` : 'not dripfed'})`,
  );
  return [
    { text: text.filter(Boolean).join(' '), json },
    ...(paces.length > 0 ? [{ text: `Stashes: ${paces.join(', ')}.` }] : []),
  ];
}

export async function limbo({ context }: CommandCall): Promise<CommandReply[]> {
  const now = context.clock.now();
  const replies = (await queueStatus(context, now)).limbo.map((item) => ({
    text: `${item.id} ("${shownUrl(item.url)}") was claimed by ${holderOf(item) ?? 'a pipeline'} ${ago(now, item.claimedAt ?? now)}.`,
    json: itemRecord(context, item),
  }));
  return replies.length > 0 ? replies : [{ text: 'Nothing is in limbo.' }];
}

export async function whereis(call: CommandCall, [id]: string[]): Promise<CommandReply[]> {
  const item = await findItem(call, id);
  const last = item.attempts.at(-1);
  const json = { id: item.id, status: item.status, pipeline: last?.pipeline ?? null };
  if (!last) return [{ text: `${item.id} has not been claimed.`, json }];
  const since = ago(call.context.clock.now(), last.at);
  const text = holderOf(item)
    ? `${item.id} is claimed by ${last.pipeline}, which took it ${since}.`
    : `${item.id} was last claimed by ${last.pipeline} ${since}, and is now ${item.status.toUpperCase()}.`;
  return [{ text, json }];
}

function pipelineReply({ claims, ...pipeline }: PipelineStatus, now: number): CommandReply {
  const { name, provider, region, alive, lastSeen, pinned } = pipeline;
  const place = [provider, region].filter(Boolean).join(', ');
  const ids = claims.map(({ id }) => id);
  const facts = [
    alive ? 'alive' : 'not alive',
    lastSeen === undefined ? 'never heard from' : `last heartbeat ${ago(now, lastSeen)}`,
    pinned > 0 && `${showCount(pinned)} pinned to it`,
    ids.length > 0 && `working on ${ids.length}: ${ids.slice(0, CLAIMS_NAMED).join(' ')}`,
  ];
  return {
    text: `${name}${place && ` (${place})`} is ${facts.filter(Boolean).join('; ')}`,
    json: { ...pipeline, lastSeen: lastSeen && isoSecond(lastSeen), claims: ids },
  };
}

export async function pipelines({ context }: CommandCall): Promise<CommandReply[]> {
  const now = context.clock.now();
  const known = (await queueStatus(context, now)).pipelines.toSorted((a, b) => Number(b.alive) - Number(a.alive));
  if (known.length > 0) return known.map((pipeline) => pipelineReply(pipeline, now));
  return [{ text: 'No pipeline has been heard from. "citekeeper worker --pipeline NAME" starts one.' }];
}
