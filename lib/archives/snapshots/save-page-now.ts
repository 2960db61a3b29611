import { z } from 'zod';
import { fromTimestamp } from '../../core/archive-urls.ts';
import { HOUR, MINUTE, SECOND } from '../../core/time.ts';
import type { RateLimit } from '../../limits/rate-limiter.ts';
import type { HttpResponse } from '../../web/http/response.ts';
import type { ArchiveContext } from '../archives.ts';
import { STATUS, WAYBACK_SERVICES, waybackLimits } from '../limits.ts';
import { Endpoint, unexpected } from '../providers/endpoint.ts';
import { archivedForm } from '../providers/provider.ts';
import { relationsOf, replayed } from '../providers/replay.ts';
import { WAYBACK_TITLE } from '../providers/wayback.ts';
import { DAY_SPENT, type Refusal, refusalOf } from './refusals.ts';

export type SaveStatus =
  | { state: 'pending' }
  /** `original` is the address after redirects, and `status` what the site answered. */
  | { state: 'made'; time: number; original?: string; status?: number }
  | { state: 'refused'; refusal: Refusal };

export type Submission =
  | Exclude<SaveStatus, { state: 'pending' }>
  | { state: 'accepted'; saveJobId: string; delay: number }
  /** The archive has a snapshot already, and does not say which. */
  | { state: 'exists' };

/** A snapshot is cut off after two minutes, and an anonymous request stays open until then. */
const ANONYMOUS_TIMEOUT = 150 * SECOND;

const text = z.string().nullish();
const replySchema = z.object({
  status: text,
  status_ext: text,
  message: text,
  job_id: text,
  timestamp: text,
  original_url: text,
  http_status: z.coerce.number().optional().catch(undefined),
});
const accountSchema = z.object({ available: z.number(), processing: z.number() });

type Reply = z.output<typeof replySchema>;

/** Save Page Now. The caller acquires the token for a submission, because it needs a slot with it. */
export class SavePageNow {
  private readonly root: string;
  private readonly headers: Record<string, string>;

  constructor(
    private readonly context: ArchiveContext,
    keys: string | undefined,
  ) {
    this.root = `${context.config.wayback.url}/save`;
    this.headers = { accept: 'application/json', ...(keys && { authorization: `LOW ${keys}` }) };
  }

  submit(url: string, file?: boolean): Promise<Submission> {
    const form = { url: archivedForm(url), skip_first_archive: '1', ...(file && { force_get: '1' }) };
    const endpoint = this.endpoint(waybackLimits(this.context.config).capture);
    return endpoint.send(url, this.root, { headers: this.headers, form }, readSubmission);
  }

  submitAnonymously(url: string): Promise<Submission> {
    const endpoint = this.endpoint(waybackLimits(this.context.config).anonymous);
    return endpoint.send(url, `${this.root}/${archivedForm(url)}`, { timeout: ANONYMOUS_TIMEOUT }, readAnonymous);
  }

  progress(saveJobId: string): Promise<SaveStatus> {
    const address = `${this.root}/status/${encodeURIComponent(saveJobId)}`;
    return this.endpoint(STATUS).ask(saveJobId, address, { headers: this.headers }, async (response) => {
      // A status is kept for about an hour.
      if (response.status === 404) return refused('no-result', 'The archive no longer knows of this snapshot');
      return progressOf(replySchema.parse(await json(response)));
    });
  }

  /** Which of these snapshots have ended. */
  ended(saveJobIds: string[]): Promise<string[]> {
    const request = { headers: this.headers, form: { job_ids: saveJobIds.join(',') } };
    return this.endpoint(STATUS).ask('several', `${this.root}/status`, request, async (response) => {
      const replies = z.array(replySchema).parse([await json(response)].flat());
      return replies.flatMap(({ status, job_id }) => (job_id && status && status !== 'pending' ? [job_id] : []));
    });
  }

  /** How many snapshots the account may run at once, or nothing if the keys are refused. It spends no snapshot. */
  slots(): Promise<number | undefined> {
    const address = `${this.root}/status/user?_t=${this.context.clock.now()}`;
    return this.endpoint(STATUS).ask('account', address, { headers: this.headers }, async (response) => {
      if (response.status === 401) return undefined;
      const { available, processing } = accountSchema.parse(await json(response));
      return available + processing;
    });
  }

  private endpoint(limit: RateLimit): Endpoint {
    return new Endpoint(this.context, { title: WAYBACK_TITLE, limit, siblings: WAYBACK_SERVICES, endsDay: DAY_SPENT });
  }
}

function refused(code: string, message: string): Extract<SaveStatus, { state: 'refused' }> {
  return { state: 'refused', refusal: refusalOf(code, message) };
}

async function json(response: HttpResponse): Promise<unknown> {
  const body = (await response.text()).trim();
  if (response.status >= 500 || !/^[[{]/.test(body)) throw unexpected(response);
  return JSON.parse(body);
}

/** Refusals usually come with HTTP 200, so the body decides. */
async function readSubmission(response: HttpResponse): Promise<Submission> {
  if (response.status === 401) return refused('not-logged-in', 'You need to be logged in');
  if (response.status === 400) return refused('bad-request', 'The archive could not read the request');
  const { status, status_ext, message, job_id } = replySchema.parse(await json(response));
  if (status !== 'error' && job_id) return { state: 'accepted', saveJobId: job_id, delay: startDelay(message ?? '') };
  if (status !== 'error' && /same snapshot/i.test(message ?? '')) return { state: 'exists' };
  return { state: 'refused', refusal: refusalOf(status_ext, message) };
}

function startDelay(message: string): number {
  const span = /capture will start in(.{0,80})/i.exec(message)?.[1] ?? '';
  const count = (unit: string): number => Number(new RegExp(`(\\d+) ${unit}`).exec(span)?.[1] ?? 0);
  return count('hour') * HOUR + count('minute') * MINUTE + count('second') * SECOND;
}

function progressOf(reply: Reply): SaveStatus {
  if (reply.status === 'pending') return { state: 'pending' };
  if (reply.status === 'error') return { state: 'refused', refusal: refusalOf(reply.status_ext, reply.message) };
  if (reply.status !== 'success') throw new Error('its reply has no status');
  const time = reply.timestamp?.length === 14 ? fromTimestamp(reply.timestamp) : undefined;
  if (time === undefined) return refused('no-result', 'The archive reported success without a timestamp');
  return { state: 'made', time, original: reply.original_url ?? undefined, status: reply.http_status };
}

const ANONYMOUS_CODES: Record<number, string> = { 401: 'unauthorized', 403: 'no-access', 404: 'not-found' };

async function readAnonymous(response: HttpResponse): Promise<Submission> {
  const { status } = response;
  // The site's own Content-Location can come through, so only an address with a timestamp counts.
  const places = [
    response.header('location'),
    response.header('content-location'),
    relationsOf(response).get('memento'),
  ];
  const snapshot = places.map((place) => replayed(place ?? '')).find((found) => found !== undefined);
  if (snapshot && status < 400) return { state: 'made', time: snapshot.time, original: snapshot.url };
  const runtimeError = response.header('x-archive-wayback-runtime-error');
  // Any other body is the site's own page, whose words must not pass for the archive's.
  const body = response.header('memento-datetime') ? '' : await response.text();
  const { code } = refusalOf(ANONYMOUS_CODES[status] ?? 'no-result', `${runtimeError} ${body}`);
  return refused(code, runtimeError ?? `The archive answered HTTP ${status} and named no snapshot`);
}
