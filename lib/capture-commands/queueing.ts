import { type CaptureItem, itemLink } from '../capture/item.ts';
import type { ItemRequest } from '../capture/kinds.ts';
import { eligible, knownPipelines, notePipeline, plainName } from '../capture/pipelines.ts';
import { addItem, checkUrl, derivedId, fetchScript, malformed, refusalOf, storeScript } from '../capture/requests.ts';
import { dripfeed, noteStash, readStash } from '../capture/stashes.ts';
import { UsageError } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { type CommandCall, type CommandReply, demand, findItem, prose } from './call.ts';
import type { CaptureOptions } from './catalog.ts';
import { itemRecord, shownUrl } from './reports.ts';

const LEAST_VOICED_NICE = -10;

function checkRights(
  { caller, context }: CommandCall,
  { nice, customJs, skipUrlValidation, depth = 0 }: CaptureOptions,
): void {
  if (nice < LEAST_VOICED_NICE) demand(caller, 'operator', `--nice below ${LEAST_VOICED_NICE}`);
  if (customJs !== undefined) demand(caller, 'operator', '--custom-js');
  if (skipUrlValidation) demand(caller, 'operator', '--skip-url-validation');
  if (depth > 0) demand(caller, 'operator', '--depth');
  const { maxDepth } = context.config.capture;
  if (depth > maxDepth) throw new UsageError(`--depth can be ${maxDepth} at most, as capture.maxDepth says.`);
}

async function scriptOf({ caller, context }: CommandCall, source: string): Promise<string> {
  const local = /^https?:/i.test(source) ? undefined : await caller.readFile?.(source);
  return storeScript(context, local ?? (await fetchScript(context, source)));
}

/** All of a request but its URL. */
async function prepare(call: CommandCall, options: CaptureOptions): Promise<Omit<ItemRequest, 'url'>> {
  const { context, caller } = call;
  const { userAgent, nice, depth, customJs } = options;
  const explanation = prose([options.explanation ?? options.explain]) || undefined;
  const pipeline = options.pipeline === undefined ? undefined : plainName('pipeline', options.pipeline);
  const stash = options.stash === undefined ? undefined : plainName('stash', options.stash);
  const script = customJs === undefined ? undefined : await scriptOf(call, customJs);
  if (pipeline) await notePipeline(context.table, pipeline);
  if (stash) await noteStash(context.table, stash);
  const { name: queuedBy, audience } = caller;
  return { queuedBy, audience, explanation, userAgent, nice, depth, script, pipeline, stash };
}

/** What keeps the request from being worked, if anything does. */
export async function obstacles(
  { context, caller }: CommandCall,
  { pipeline, stash }: Pick<ItemRequest, 'pipeline' | 'stash'>,
): Promise<CommandReply[]> {
  if (stash && !(await readStash(context.table, stash))?.limit) {
    return [{ text: `The stash ${stash} waits for "${caller.spell('dripfeed')} ${stash} N".` }];
  }
  const known = await knownPipelines(context, context.clock.now());
  if (eligible(known, pipeline).some(({ alive }) => alive)) return [];
  if (!pipeline) return [{ text: 'No pipeline is alive, so it will wait until a worker starts.' }];
  const living = known.filter(({ alive }) => alive).map(({ name }) => name);
  const others = living.length > 0 ? ` These are alive: ${living.join(', ')}.` : '';
  return [{ text: `The pipeline ${pipeline} is not alive, so it will wait until that starts.${others}` }];
}

export async function queueItem(call: CommandCall, url: string, options: CaptureOptions): Promise<CaptureItem> {
  const { context } = call;
  checkRights(call, options);
  const problem = malformed(url);
  if (problem) throw new UsageError(`${problem}.`);
  if (!options.skipUrlValidation) await checkUrl(context, url);
  const request = await prepare(call, options);
  const { id } = await addItem(context, { ...request, url });
  if (request.stash) await dripfeed(context, request.stash);
  return findItem(call, id);
}

export async function capture(
  call: CommandCall,
  [url = '']: string[],
  options: CaptureOptions,
): Promise<CommandReply[]> {
  const { context, caller } = call;
  const item = await queueItem(call, url, options);
  const text = [
    item.stash ? `Stashed ${shownUrl(url)} in ${item.stash}.` : `Queued ${shownUrl(url)} for capture.`,
    caller.audience && 'You will hear when it ends.',
    `Use "${caller.spell('status')} ${item.id}" for details.`,
    itemLink(context.config, item.id),
  ];
  return [{ text: text.filter(Boolean).join(' '), json: itemRecord(context, item) }, ...(await obstacles(call, item))];
}

/** Adds each URL to a stash once, however often the list is given. */
export async function fillStash(
  call: CommandCall,
  urls: string[],
  options: CaptureOptions & { stash: string },
): Promise<CommandReply[]> {
  const { context } = call;
  checkRights(call, options);
  const request = await prepare(call, options);
  const stash = plainName('stash', options.stash);
  const refusals: CommandReply[] = [];
  let added = 0;
  for (const url of urls) {
    const reason = options.skipUrlValidation ? malformed(url) : refusalOf(context, url);
    if (reason) refusals.push({ text: `Left out: ${reason}.`, json: { url, refused: reason }, failed: true });
    else if ((await addItem(context, { ...request, url }, derivedId(`stash ${stash}`, url))).created) added++;
  }
  await dripfeed(context, stash);
  const repeated = urls.length - added - refusals.length;
  const text = `Added ${plural(added, 'URL')} to the stash ${stash}${repeated > 0 ? `, which had ${repeated} already` : ''}.`;
  const json = { stash, added, repeated, refused: refusals.length };
  return [...refusals, { text, json }, ...(await obstacles(call, request))];
}
