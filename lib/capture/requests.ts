import { hash, randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import { promisify } from 'node:util';
import type { Context } from '../context.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { decodeText } from '../core/read-text.ts';
import { digest, shorten } from '../core/text.ts';
import { SECOND } from '../core/time.ts';
import { Rows } from '../storage/schema.ts';
import { BlockedAddressError } from '../web/http/address-guard.ts';
import { checkScript } from './browser/user-agents.ts';
import { readItemJob, type UrlIndexRow, urlIndexKey } from './item.ts';
import { ITEM, type ItemRequest, stashBlock } from './kinds.ts';

const MAX_URL_LENGTH = 8000;
const LOOKUP_TIME = 3 * SECOND;
/** A script shares no row, and a row holds 380 kB. */
const MAX_SCRIPT_BYTES = 250 * 1024;

/** Why the text is not a web address, or nothing if it is one. */
export function malformed(text: string): string | undefined {
  const shown = shorten(text, 100);
  if (text.length > MAX_URL_LENGTH) return `${shown} is longer than ${MAX_URL_LENGTH} characters`;
  if (!/^https?:/i.test(text)) return `"${shown}" does not start with http:// or https://`;
  return URL.canParse(text) ? undefined : `"${shown}" is not a valid URL`;
}

/** Why the URL is refused, as far as that shows without asking DNS. */
export function refusalOf({ http }: Pick<Context, 'http'>, text: string): string | undefined {
  const problem = malformed(text);
  if (problem) return problem;
  // `new URL` silently repairs these, and the repair may not be what was meant.
  if (!/^https?:\/\/[^/\\]/i.test(text)) return `"${shorten(text, 100)}" needs exactly two slashes after the colon`;
  if (/[\s\p{Cc}]/u.test(text)) return `"${shorten(text, 100)}" holds a space or a control character`;
  const url = new URL(text);
  if (url.username || url.password) return 'The URL holds a login, which everyone could read in the queue';
  const host = url.hostname.replace(/^\[|\]$/g, '');
  return isIP(host) && !http.guard.permits(host) ? new BlockedAddressError(host, host).message : undefined;
}

/** A courtesy to the requester: the guard checks every connection anyway. A name that does not resolve may do so later. */
export async function checkUrl(context: Pick<Context, 'http' | 'clock'>, text: string): Promise<void> {
  const refusal = refusalOf(context, text);
  if (refusal) throw new UsageError(`${refusal}.`);
  const { hostname } = new URL(text);
  if (isIP(hostname) || hostname.startsWith('[')) return;
  const answered = new AbortController();
  try {
    const lookup = promisify(context.http.guard.lookup)(hostname, {});
    await Promise.race([lookup, context.clock.sleep(LOOKUP_TIME, answered.signal)]);
  } catch (error) {
    if (error instanceof BlockedAddressError) throw new UsageError(`${error.message}.`);
  } finally {
    answered.abort();
  }
}

export async function fetchScript({ http }: Pick<Context, 'http'>, url: string): Promise<Buffer> {
  try {
    const problem = malformed(url);
    if (problem) throw new Error(problem);
    const response = await http.open(url);
    if (response.status === 200) return (await response.bytes(MAX_SCRIPT_BYTES + 1)).bytes;
    response.discard();
    throw new Error(`it answered ${response.status}, not 200`);
  } catch (error) {
    throw new UsageError(`The custom JavaScript could not be fetched: ${messageOf(error)}.`);
  }
}

/** Gives the name by which items refer to the script. */
export async function storeScript({ table }: Pick<Context, 'table'>, bytes: Buffer): Promise<string> {
  if (bytes.length > MAX_SCRIPT_BYTES) throw new UsageError('The custom JavaScript is larger than 250 kB.');
  const text = decodeText(bytes);
  const problem = checkScript(text);
  if (problem) throw new UsageError(`${problem}.`);
  await table.put({ ...Rows.captureScript(digest(text)), data: text }, null);
  return digest(text);
}

/** A UUID (version 8) that is the same for the same URL in the same family, so that adding it twice adds it once. */
export function derivedId(family: string, url: string): string {
  const hex = hash('sha256', `${family}\n${url}`, 'hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

/** The caller has checked the request, and made its pipeline and stash known. */
export async function addItem(
  { jobs, table }: Pick<Context, 'jobs' | 'table'>,
  request: ItemRequest,
  id: string = randomUUID(),
): Promise<{ id: string; created: boolean }> {
  const options = { priority: request.nice, block: request.stash && stashBlock(request.stash) };
  const { created } = await jobs.enqueue(ITEM, id, { ...request, attempts: [] }, options);
  const job = await readItemJob(table, id);
  if (job) await table.put<UrlIndexRow>({ ...urlIndexKey(job, request.url), data: { id } }, null);
  return { id, created };
}
