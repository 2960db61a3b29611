import type { WikiConfig } from '../config/wikis.ts';
import { Cache } from '../core/cache.ts';
import { RetryLater } from '../core/errors.ts';
import { DAY, HOUR, MINUTE } from '../core/time.ts';
import { VERSION } from '../core/version.ts';
import { type Messages, messagesFor } from '../messages/messages.ts';
import { Rows } from '../storage/schema.ts';
import { isAhead } from '../storage/wrong-clock.ts';
import type { WebContext } from '../web/context.ts';
import { isPrivateHost } from '../web/http/address-guard.ts';
import { PROFILES, type Profile } from '../wikitext/profiles/profile.ts';
import { isWikimedia } from './address.ts';
import { botNameOf } from './client/account.ts';
import { Api, type Query } from './client/api.ts';
import { pageLoader, pagesByTitle, type WikiPage } from './client/pages.ts';
import { askToRender } from './client/rendering.ts';
import { RequestLimiter } from './client/request-limiter.ts';
import { hasRevertTags } from './client/revisions.ts';
import { readSite, type SiteInfo } from './client/site.ts';
import { learnProfile } from './profile/learn.ts';

export type { SiteInfo, WikiPage };

export const PRIVATE_WIKI =
  'The wiki is private, so its links are not sent to the public archives. To allow that, set "shareLinks: true" for it.';

export interface Dated<Value> {
  value: Value;
  until: number;
}

/** One wiki. An outage comes out of every method as `RetryLater`. */
export class Wiki {
  readonly id: string;
  /** The user name without `@app`. */
  readonly botName: string;
  readonly api: Api;
  /** Any reading request. Gives the whole reply, and throws `ApiError` for an error in it. */
  readonly query: Query = (params) =>
    this.api.outages.reporting(
      params.action === 'parse' ? askToRender(this.api, this.id, params) : this.api.read(params),
    );
  /** Whether its links may be sent to a public archive. What a private wiki cites is private too. */
  readonly sharesLinks = (): Promise<boolean> =>
    this.cached.sharesLinks.share(
      this.id,
      async () =>
        this.config.shareLinks ||
        (!isPrivateHost(new URL((await this.site()).server)) && (await this.api.isReadableByAll())),
    );
  private readonly cached: {
    site: Cache<Promise<SiteInfo>>;
    profile: Cache<Promise<Dated<Profile>>>;
    untriedProfile: Cache<Promise<Profile>>;
    sharesLinks: Cache<Promise<boolean>>;
    tagsReverts: Cache<Promise<boolean>>;
  };
  private readonly loader = pageLoader(this.query);
  /** Profiles that were learned without trying the templates out, with what prevented that. */
  private readonly untried = new WeakMap<Profile, unknown>();

  constructor(
    readonly context: WikiContext,
    readonly config: WikiConfig,
  ) {
    const { clock } = context;
    this.id = config.id;
    this.botName = botNameOf(config);
    this.api = new Api(context, config);
    this.cached = {
      site: new Cache(clock, DAY),
      profile: new Cache(clock, DAY),
      untriedProfile: new Cache(clock, DAY),
      sharesLinks: new Cache(clock, HOUR),
      tagsReverts: new Cache(clock, DAY),
    };
  }

  site(): Promise<SiteInfo> {
    return this.cached.site.share(this.id, () => readSite(this.api));
  }

  async messages(): Promise<Messages> {
    return messagesFor(await this.site(), this.config);
  }

  async profile(): Promise<Profile> {
    const load = (): Promise<Dated<Profile>> =>
      this.loadProfile().catch((error: unknown) => this.untriedProfile(error));
    return (await this.cached.profile.share(this.id, load, ({ until }) => until)).value;
  }

  /** Whether it marks every kind of revert with a change tag. */
  tagsReverts(): Promise<boolean> {
    return this.cached.tagsReverts.share(
      this.id,
      async () => isWikimedia(this.config.url) || hasRevertTags(this.query),
    );
  }

  /** For a command to fail early: checks the address, and the account if one is needed or given. It reports nothing itself. */
  async login(): Promise<void> {
    await this.api.login();
    await this.site();
  }

  /** The current text, wherever the page has moved. Nothing when it is deleted. */
  pageById(id: number): Promise<WikiPage | undefined> {
    return this.loader.load(id);
  }

  pagesByTitle(titles: string[], { followRedirects = false } = {}): Promise<(WikiPage | undefined)[]> {
    return pagesByTitle(this.query, titles, followRedirects);
  }

  isOurs(user: string | undefined): boolean {
    return this.config.username !== undefined && user === this.botName;
  }

  /** The time for waits and for the dates that we write: the wiki's, if our clock has leapt ahead of it. */
  now(): number {
    return this.context.clock.now() - this.api.transport.lead;
  }

  /** An untried profile is only good for reading. This throws what kept it from being tried. */
  requireTried(profile: Profile): void {
    if (this.untried.has(profile)) throw this.untried.get(profile);
  }

  /** Lets links be checked and archived while the wiki cannot render. With any other outage, this fails too. */
  private async untriedProfile(cause: unknown): Promise<Dated<Profile>> {
    const learn = (): Promise<Profile> =>
      learnProfile(this.config, this.query, { triesOut: false }).then(({ profile }) => profile);
    const value = await this.cached.untriedProfile.share(this.id, learn);
    this.untried.set(value, cause);
    return { value, until: cause instanceof RetryLater ? cause.at : this.context.clock.now() + MINUTE };
  }

  private async loadProfile(): Promise<Dated<Profile>> {
    const { table, clock } = this.context;
    const { url, profile, language, messages } = this.config;
    // What was learned from other shipped profiles may lack a part that these have.
    const key = Rows.profile(this.id, JSON.stringify([VERSION, url, profile, language, messages, PROFILES]));
    const stored = (await table.get<Dated<Profile>>(key))?.data;
    if (stored && stored.until > clock.now() && !isAhead(stored.until - DAY, clock.now())) return stored;
    const data = { value: (await learnProfile(this.config, this.query)).profile, until: clock.now() + DAY };
    await table.put({ ...key, data, expiresAt: data.until });
    return data;
  }
}

export interface WikiContext extends WebContext {
  wikis: Wikis;
}

/** The configured wikis, each opened once. */
export class Wikis {
  /** Wikimedia counts the requests to all of its sites together. */
  readonly wikimediaLimiter: RequestLimiter;
  private readonly context: WikiContext;
  private readonly opened = new Map<string, Wiki>();

  constructor(context: WebContext) {
    this.context = { ...context, wikis: this };
    this.wikimediaLimiter = new RequestLimiter(context, true);
  }

  get(id: string): Wiki {
    const config = this.context.config.wikis.find((wiki) => wiki.id === id);
    if (!config) {
      const message = `The wiki "${id}" is no longer in the configuration. Its work waits until it is put back.`;
      throw new RetryLater(message, this.context.clock.now() + DAY);
    }
    const wiki = this.opened.get(id) ?? new Wiki(this.context, config);
    this.opened.set(id, wiki);
    return wiki;
  }
}
