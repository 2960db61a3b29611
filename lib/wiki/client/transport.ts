import type { CookieJar } from 'tough-cookie';
import type { WikiConfig } from '../../config/wikis.ts';
import { messageOf } from '../../core/errors.ts';
import { HOUR, isoDay, MINUTE, SECOND } from '../../core/time.ts';
import { hasLeaptPast } from '../../storage/wrong-clock.ts';
import { encodeForm, type HttpRequest } from '../../web/http/client.ts';
import { apiCandidates, isWikimedia } from '../address.ts';
import type { WikiContext } from '../wiki.ts';
import { WikiUnavailableError } from './outages.ts';
import { ApiError, type ApiReply, envelope, type Params, quoted } from './replies.ts';
import { type AuthLevel, RequestLimiter } from './request-limiter.ts';

/** Who is asking. */
export interface Identity {
  level: AuthLevel;
  cookies?: CookieJar;
  bearer?: string;
}

export const ANONYMOUS: Identity = { level: 'anonymous' };

/** No answer came from MediaWiki itself, so the request may or may not have taken effect. */
class NoAnswer extends WikiUnavailableError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

const PROBE: Params = { action: 'query', meta: 'userinfo', curtimestamp: true };
const MAX_QUERY_LENGTH = 2000;
const READ_TIMEOUT = MINUTE;
/** Saving parses the page, which Wikimedia allows 200 s. */
const WRITE_TIMEOUT = 210 * SECOND;
const SHORTEST_WAIT = 5 * SECOND;

function encode(params: Params): Record<string, string> {
  const given = Object.entries({ format: 'json', formatversion: 2, ...params }) as [string, Params[string]][];
  return Object.fromEntries(
    given
      .filter(([, value]) => value !== undefined && value !== false)
      .map(([name, value]) => [name, Array.isArray(value) ? value.join('|') : String(value)]),
  );
}

function parseReply(text: string): ApiReply | undefined {
  try {
    return envelope.parse(JSON.parse(text.trimStart()));
  } catch {
    return undefined;
  }
}

/** Finds a wiki's api.php and carries requests to it. It tells an outage of the wiki from the failure of one request. */
export class Transport {
  /** How far our clock has leapt ahead of the wiki's, if it has. */
  lead = 0;
  private readonly limiter: RequestLimiter;
  private found: Promise<string> | undefined;

  constructor(
    private readonly context: WikiContext,
    private readonly config: WikiConfig,
  ) {
    this.limiter = isWikimedia(config.url) ? context.wikis.wikimediaLimiter : new RequestLimiter(context, false);
  }

  address(): Promise<string> {
    this.found ??= this.discover().catch((error: unknown) => {
      this.found = undefined;
      throw error;
    });
    return this.found;
  }

  /** A request that changes nothing, and so is sent again if its answer is lost. */
  async get(params: Params, identity: Identity): Promise<ApiReply> {
    const api = await this.address();
    const ask = async (): Promise<ApiReply> => this.accept(await this.exchange(api, params, identity, READ_TIMEOUT));
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      await this.probe(api, identity);
      return ask().catch((again: unknown) => this.blame(again, api, identity));
    }
  }

  /** A request that is sent once, whatever happens. */
  async post(params: Params, identity: Identity): Promise<ApiReply> {
    const api = await this.address();
    try {
      return this.accept(await this.exchange(api, params, identity, WRITE_TIMEOUT, true));
    } catch (error) {
      return this.blame(error, api, identity);
    }
  }

  /** A request that fails on a wiki that is up must not pause the wiki: it would hold up all the others for ever. */
  private async blame(error: unknown, api: string, identity: Identity): Promise<never> {
    if (!(error instanceof NoAnswer)) throw error;
    await this.probe(api, identity);
    throw new Error(`The wiki is up, but gave no answer to this request (${error.status ?? 'connection lost'})`);
  }

  private async probe(api: string, identity: Identity): Promise<void> {
    // The wiki may have moved, so the next request looks for it again.
    this.found = undefined;
    await this.exchange(api, PROBE, identity);
  }

  private async discover(): Promise<string> {
    const candidates = apiCandidates(this.config.url);
    let telling: NoAnswer | undefined;
    for (const candidate of candidates) {
      try {
        const { reply, url } = await this.exchange(candidate, PROBE, ANONYMOUS);
        // A POST does not survive a redirect, so the address where it ended is kept.
        if (reply.query || reply.error) return url.origin + url.pathname;
      } catch (error) {
        // Going on past a wiki that is down could find its neighbour on the same host.
        if (!(error instanceof NoAnswer) || error.status === undefined || error.status >= 500) throw error;
        if (error.status === 401 || error.status === 403) telling ??= error;
      }
    }
    throw (
      telling ??
      new WikiUnavailableError(
        `No MediaWiki API answers at ${candidates[0]}${candidates.length > 1 ? ' or the other usual places' : ''}. Give the address of api.php, which the wiki's page Special:Version shows.`,
      )
    );
  }

  private accept({ reply }: { reply: ApiReply }): ApiReply {
    if (reply.error) throw new ApiError(reply.error);
    return reply;
  }

  /** What is wrong, while our clock has leapt ahead of the wiki's. */
  get clockWarning(): string | undefined {
    if (this.lead === 0) return undefined;
    const now = this.context.clock.now();
    return `This machine's clock has leapt to ${isoDay(now)}, while the wiki "${this.config.id}" says that it is ${isoDay(now - this.lead)}. New links wait, and edits are dated, by the wiki's clock. Set the wrong one right.`;
  }

  private async compareClocks(reply: ApiReply | undefined, now: number): Promise<void> {
    const theirs = Date.parse(String(reply?.curtimestamp));
    if (Number.isNaN(theirs)) return;
    const hasLeapt = await hasLeaptPast(this.context.table, this.config.id, theirs, now);
    const isNews = this.lead === 0;
    this.lead = hasLeapt ? now - theirs : 0;
    if (isNews && this.clockWarning) this.context.reporter.warn(this.clockWarning);
  }

  private async exchange(
    api: string,
    params: Params,
    { level, cookies, bearer }: Identity,
    timeout?: number,
    writes = false,
  ): Promise<{ reply: ApiReply; url: URL }> {
    const { http, clock } = this.context;
    const form = encode(params);
    const query = writes ? '' : encodeForm(form);
    const posts = writes || query.length > MAX_QUERY_LENGTH;
    const headers = bearer ? { authorization: `Bearer ${bearer}` } : undefined;
    const request: HttpRequest = { trusted: true, cookies, headers, timeout, ...(posts && { form, redirects: 0 }) };
    const wiki = `The wiki at ${new URL(api).host}`;
    const { response, text } = await this.limiter.run(level, async () => {
      try {
        const response = await http.open(posts ? api : `${api}?${query}`, request);
        return { response, text: await response.text() };
      } catch (error) {
        throw new NoAnswer(
          `${wiki} cannot be reached (${messageOf(error)}). Check its address and your network; behind a proxy, set network.proxy.`,
        );
      }
    });
    const { status, url } = response;
    const reply = parseReply(text);
    const { code = '', info = '', readonlyreason = info } = reply?.error ?? {};
    const now = clock.now();
    const named = response.retryAt(now);
    const until = named && Math.min(Math.max(named, now + SHORTEST_WAIT), now + HOUR);
    const resumes = 'Work goes on by itself afterwards.';
    if (code === 'maxlag') {
      throw new WikiUnavailableError(`${wiki} is lagging, and asks bots to wait. ${resumes}`, {
        until: until ?? now + MINUTE,
      });
    }
    if (status === 429 || code === 'ratelimited') {
      const remedy = writes ? 'raise editGap, or ask for the bot flag' : 'log in with a bot account';
      throw new WikiUnavailableError(`${wiki} asks us to slow down. If this keeps happening, ${remedy}.`, { until });
    }
    if (code === 'readonly')
      throw new WikiUnavailableError(`${wiki} is read-only: ${quoted(readonlyreason)}. ${resumes}`);
    if (/^internal_api_error_DB(Connection|ReadOnly)/.test(code) || (status === 503 && until)) {
      throw new WikiUnavailableError(`${wiki} is out of service. ${resumes}`, { until });
    }
    if (bearer && (status === 401 || code.startsWith('mwoauth-'))) {
      throw new ApiError({ code: 'assertuserfailed', info });
    }
    await this.compareClocks(reply, now);
    if (reply && (status === 200 || reply.error)) return { reply, url };
    if (status >= 500) throw new NoAnswer(`${wiki} is failing (HTTP ${status}). Try again when it is back.`, status);
    const remedy =
      status === 401 || status === 403
        ? "A firewall may be turning bots away: ask the wiki's host to let this one in."
        : 'Check that the address is that of its api.php.';
    throw new NoAnswer(`${wiki} answered HTTP ${status}, not as MediaWiki does. ${remedy}`, status);
  }
}
