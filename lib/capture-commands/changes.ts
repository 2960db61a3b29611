import { stopCrawl } from '../capture/crawl.ts';
import { abortItem, explainItem, reclaimItem } from '../capture/interventions.ts';
import { plainName } from '../capture/pipelines.ts';
import { MAX_DRIPFEED, readStash, setDripfeed } from '../capture/stashes.ts';
import { UsageError } from '../core/errors.ts';
import { plural, shorten } from '../core/text.ts';
import { type CommandCall, type CommandReply, demand, findItem, prose } from './call.ts';
import { itemRecord } from './reports.ts';

/** The commands that change what is queued already. */

export async function explain(call: CommandCall, [given, ...words]: string[]): Promise<CommandReply[]> {
  const { id } = await findItem(call, given);
  const explanation = prose(words);
  await explainItem(call.context, id, explanation);
  const text = explanation ? `The explanation of ${id} is now: ${explanation}` : `${id} has no explanation now.`;
  return [{ text, json: itemRecord(call.context, await findItem(call, id)) }];
}

export async function reclaim(call: CommandCall, [given, ...words]: string[]): Promise<CommandReply[]> {
  const { context, caller } = call;
  const { id } = await findItem(call, given);
  const reason = prose(words);
  if (!reason) throw new UsageError('Give a reason after the id.');
  const reclaimed = await reclaimItem(context, id, { by: caller.name, reason });
  const item = await findItem(call, id);
  const json = itemRecord(context, item);
  if (!reclaimed) return [{ text: `${id} is not claimed: it is ${item.status.toUpperCase()}.`, json, failed: true }];
  const tries = `${item.failures} of ${context.config.capture.tries} tries`;
  const fate = item.status === 'error' ? `moved to error after ${tries}` : `back in todo, with ${tries} spent`;
  return [{ text: `Reclaimed ${id} (${reason}). It is ${fate}.`, json }];
}

export async function abort(call: CommandCall, [given, ...words]: string[]): Promise<CommandReply[]> {
  const { context, caller } = call;
  const { id, queuedBy, depth, root } = await findItem(call, given);
  if (queuedBy.toLowerCase() !== caller.name.toLowerCase()) demand(caller, 'operator', "Aborting another's item");
  const intervention = { by: caller.name, reason: prose(words) || undefined };
  const aborted = await abortItem(context, id, intervention);
  let pages = 0;
  for (const page of depth && !root ? await stopCrawl(context.table, id) : []) {
    if (await abortItem(context, page, intervention)) pages++;
  }
  const item = await findItem(call, id);
  const json = itemRecord(context, item);
  if (!aborted && pages === 0) return [{ text: `${id} is ${item.status.toUpperCase()} already.`, json, failed: true }];
  const ended = [aborted && id, pages > 0 && `${plural(pages, 'page')} that ${aborted ? 'it' : id} led to`];
  return [{ text: `Aborted ${ended.filter(Boolean).join(' and ')}.`, json }];
}

export async function dripfeed(
  { context }: CommandCall,
  [name = '', concurrency = '']: string[],
): Promise<CommandReply[]> {
  const stash = plainName('stash', name);
  if (!/^[-+]?\d+$/.test(concurrency) || Number(concurrency) > MAX_DRIPFEED) {
    throw new UsageError(
      `The concurrency must be a whole number up to ${MAX_DRIPFEED}, not "${shorten(concurrency, 20)}".`,
    );
  }
  const limit = Math.max(0, Number(concurrency));
  const isNew = !(await readStash(context.table, stash));
  await setDripfeed(context, stash, limit);
  const state = limit > 0 ? `enabled, with at most ${plural(limit, 'item')} in the queue` : 'disabled';
  const text = `Dripfeeding of ${stash} is ${state}.${isNew ? ' Nothing has been put in that stash yet.' : ''}`;
  return [{ text, json: { stash, limit } }];
}
