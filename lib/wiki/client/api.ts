import { isDeepStrictEqual } from 'node:util';
import type { WikiConfig } from '../../config/wikis.ts';
import { codeOf } from '../../core/errors.ts';
import { editService, limitsOf, loginService, readService } from '../limits.ts';
import type { WikiContext } from '../wiki.ts';
import { Account, isLoggedOut, type Session } from './account.ts';
import { Outages, WikiUnavailableError } from './outages.ts';
import type { ApiReply, Params } from './replies.ts';
import { ANONYMOUS, Transport } from './transport.ts';

/** Sends one reading request. The action is `query` unless another is named. */
export type Query = (params: Params) => Promise<ApiReply>;

/** The replies to a query and to each of its continuations. */
export async function* continued(query: Query, params: Params): AsyncGenerator<ApiReply> {
  let position: ApiReply['continue'] = {};
  while (position) {
    const reply: ApiReply = await query({ ...params, ...position });
    yield reply;
    if (isDeepStrictEqual(reply.continue, position)) throw new Error('The wiki repeats its reply');
    position = reply.continue;
  }
}

/** Requests under the wiki's breakers and account. Their errors are the caller's to show. */
export class Api {
  readonly outages: Outages;
  readonly transport: Transport;
  readonly account: Account;

  constructor(
    private readonly context: WikiContext,
    private readonly config: WikiConfig,
  ) {
    this.outages = new Outages(context);
    this.transport = new Transport(context, config);
    this.account = new Account(context, config, this.transport, this.outages);
  }

  readonly read: Query = (params) => this.readAs(params, (reply) => reply);

  /** `interpret` may find an outage in the reply. */
  readAs<Result>(params: Params, interpret: (reply: ApiReply) => Result): Promise<Result> {
    return this.reading(async () => interpret(await this.readAsAnyone({ action: 'query', ...params })));
  }

  /** Whether a visitor who is not logged in may read the wiki. */
  async isReadableByAll(): Promise<boolean> {
    if (!(await this.account.credentials())) return true;
    const ask = (): Promise<ApiReply> => this.transport.get({ action: 'query', meta: 'siteinfo' }, ANONYMOUS);
    return this.reading(() =>
      ask().then(Boolean, (error: unknown) => {
        if (codeOf(error) !== 'readapidenied') throw error;
        return false;
      }),
    );
  }

  address(): Promise<string> {
    return this.reading(() => this.transport.address());
  }

  /** Lets a new process try at once what an earlier one found broken. */
  async startAfresh(): Promise<void> {
    for (const name of [readService, editService]) await this.outages.liftOnce(name(this.config.id));
  }

  /** Makes sure that the wiki answers and, when there is an account to use, that it lets us in. */
  async login(): Promise<Session | undefined> {
    await this.startAfresh();
    await this.address();
    if (this.config.mode !== 'edit' && !(await this.account.credentials())) return undefined;
    try {
      return await this.asUser(async (session) => {
        await this.transport.get({ action: 'query', assert: 'user' }, session);
        return session;
      });
    } catch (error) {
      throw error instanceof WikiUnavailableError ? await this.outages.open(editService(this.config.id), error) : error;
    }
  }

  /** When the wiki turns the request down because the session has lapsed, logs in and sends it once more. */
  async asUser<Result>(request: (session: Session) => Promise<Result>): Promise<Result> {
    for (let isRetry = false; ; isRetry = true) {
      const session = await this.account.session();
      try {
        return await request(session);
      } catch (error) {
        if (!isLoggedOut(error)) throw error;
        this.account.forget(session);
        if (!isRetry) continue;
        const { id } = this.config;
        const message = `The wiki "${id}" forgets each login at once. Ask its host to check the session store.`;
        const outage = new WikiUnavailableError(message, { account: true });
        await this.outages.open(loginService(id), outage);
        throw outage;
      }
    }
  }

  private async reading<Result>(work: () => Promise<Result>): Promise<Result> {
    const limit = limitsOf(this.config).read;
    await this.outages.liftOnce(limit.name);
    await this.context.throttle.acquire(limit);
    return this.outages.guard(limit.name, work);
  }

  /** Reading needs no account, so a refused login does not stop it. */
  private async readAsAnyone(params: Params): Promise<ApiReply> {
    try {
      if (await this.account.credentials()) {
        return await this.asUser((session) => this.transport.get({ ...params, assert: 'user' }, session));
      }
    } catch (error) {
      if (!(error instanceof WikiUnavailableError && error.detail.account)) throw error;
      this.outages.tell(loginService(this.config.id), error);
    }
    // What a visitor may do says nothing of what the bot may.
    return this.transport.get({ ...params, intestactions: undefined }, ANONYMOUS).catch((error: unknown) => {
      if (codeOf(error) !== 'readapidenied') throw error;
      throw new WikiUnavailableError(
        `The wiki at ${new URL(this.config.url).host} is private. Give it a "username" and a working bot password: see docs/wiki-setup.md.`,
      );
    });
  }
}
