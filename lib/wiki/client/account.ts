import { CookieJar } from 'tough-cookie';
import { z } from 'zod';
import { wikiSecretName } from '../../config/secrets.ts';
import type { WikiConfig } from '../../config/wikis.ts';
import { codeOf } from '../../core/errors.ts';
import { digest } from '../../core/text.ts';
import { DAY } from '../../core/time.ts';
import { pausedUntil } from '../../limits/circuit-breaker.ts';
import { Rows } from '../../storage/schema.ts';
import { loginService } from '../limits.ts';
import type { WikiContext } from '../wiki.ts';
import { type Outages, WikiUnavailableError } from './outages.ts';
import { quoted, shaped } from './replies.ts';
import type { Identity, Transport } from './transport.ts';

export interface Session extends Identity {
  editToken: string;
  rights: string[];
}

export interface StoredSession {
  fingerprint: string;
  cookies: string;
  editToken: string;
  rights: string[];
}

interface Credentials {
  kind: 'PASSWORD' | 'TOKEN';
  secret: string;
}

const KEEP_SESSION = 30 * DAY;
const RIGHTS_OF_NOTE = ['bot', 'edit', 'createpage', 'skipcaptcha'];

const loginToken = z.object({ query: z.object({ tokens: z.object({ logintoken: z.string() }) }) });
const loginResult = z.object({ login: z.object({ result: z.string(), reason: z.string().optional() }) });
const whoAmI = z.object({
  query: z.object({
    tokens: z.object({ csrftoken: z.string() }),
    userinfo: z.object({ name: z.string(), anon: z.boolean().optional(), rights: z.array(z.string()) }),
  }),
});

/** The account's name as the wiki writes it. */
export function botNameOf({ username = 'Citekeeper' }: WikiConfig): string {
  const [name = ''] = username.split('@');
  return name
    .replace(/[_ ]+/g, ' ')
    .trim()
    .replace(/^./u, (first) => first.toUpperCase());
}

export function isLoggedOut(error: unknown): boolean {
  return /^(assert(named)?userfailed|badtoken|notloggedin)$/.test(codeOf(error) ?? '');
}

function levelOf(rights: string[]): Session['level'] {
  return rights.includes('bot') ? 'bot' : 'user';
}

/** Logs in when asked, and shares the session with other processes through the table. */
export class Account {
  private current: Session | undefined;
  private opening: Promise<Session> | undefined;
  private lapsedToken: string | undefined;

  constructor(
    private readonly context: WikiContext,
    private readonly config: WikiConfig,
    private readonly transport: Transport,
    private readonly breakers: Outages,
  ) {}

  async credentials(): Promise<Credentials | undefined> {
    for (const kind of this.config.username ? (['TOKEN', 'PASSWORD'] as const) : (['TOKEN'] as const)) {
      const secret = await this.context.secrets.get(wikiSecretName(this.config.id, kind));
      if (secret) return { kind, secret };
    }
    return undefined;
  }

  /** Throws `WikiUnavailableError` when there is no way in. */
  async session(): Promise<Session> {
    if (this.current) return this.current;
    this.opening ??= this.open().finally(() => {
      this.opening = undefined;
    });
    this.current = await this.opening;
    return this.current;
  }

  /** The wiki no longer knows this session. */
  forget(session: Session): void {
    if (this.current !== session) return;
    this.current = undefined;
    this.lapsedToken = session.editToken;
  }

  private async open(): Promise<Session> {
    const { table, breakers, clock } = this.context;
    const { id, url, username } = this.config;
    const credentials = await this.credentials();
    if (!credentials) {
      throw new WikiUnavailableError(
        `There is no password for the wiki "${id}". Make a bot password at Special:BotPasswords, and set ${wikiSecretName(id, 'PASSWORD')} to it.`,
        { account: true },
      );
    }
    const key = Rows.session(id);
    // Long enough to notice a changed secret, and too short to give it away.
    const fingerprint = digest([url, username, credentials.secret].join('\n')).slice(0, 6);
    const bearer = credentials.kind === 'TOKEN' ? credentials.secret : undefined;
    const stored = (await table.get<StoredSession>(key))?.data;
    if (stored?.fingerprint === fingerprint && stored.editToken !== this.lapsedToken) {
      return { ...stored, bearer, cookies: CookieJar.fromJSON(stored.cookies), level: levelOf(stored.rights) };
    }

    await this.breakers.liftOnce(loginService(id));
    const breaker = await breakers.state(loginService(id));
    if (pausedUntil(breaker) > clock.now()) throw new WikiUnavailableError(breaker.reason ?? '', { account: true });
    const cookies = new CookieJar();
    const identity: Identity = { level: 'anonymous', cookies, bearer };
    const { editToken, rights } = await this.logIn(credentials, identity).catch(async (error: unknown) => {
      if (error instanceof WikiUnavailableError && error.detail.account)
        await this.breakers.open(loginService(id), error);
      throw error;
    });
    await this.breakers.recovered(loginService(id));
    const data: StoredSession = { fingerprint, cookies: JSON.stringify(cookies), editToken, rights };
    await table.put({ ...key, data, expiresAt: clock.now() + KEEP_SESSION });
    return { ...identity, editToken, rights, level: levelOf(rights) };
  }

  private async logIn(
    { kind, secret }: Credentials,
    identity: Identity,
  ): Promise<Pick<Session, 'editToken' | 'rights'>> {
    const { id, username } = this.config;
    const remedy =
      kind === 'TOKEN'
        ? `Set ${wikiSecretName(id, kind)} to the access token of an owner-only OAuth 2 client of that account.`
        : `Check "username" and ${wikiSecretName(id, kind)} against Special:BotPasswords.`;
    const refusal = (why: string): WikiUnavailableError =>
      new WikiUnavailableError(`The wiki "${id}" refused the login of ${username ?? 'the bot'}: ${why}. ${remedy}`, {
        account: true,
      });

    if (kind === 'PASSWORD') {
      const asked = await this.transport.get({ action: 'query', meta: 'tokens', type: 'login' }, identity);
      const lgtoken = shaped(loginToken, asked).query.tokens.logintoken;
      const sent = { action: 'login', lgname: username, lgpassword: secret, lgtoken };
      const { result, reason = result } = shaped(loginResult, await this.transport.post(sent, identity)).login;
      if (result !== 'Success') throw refusal(quoted(reason.replaceAll(secret, '…')));
    }
    const reply = await this.transport
      .get({ action: 'query', meta: 'tokens|userinfo', uiprop: 'rights' }, identity)
      .catch((error: unknown) => {
        throw isLoggedOut(error) || codeOf(error) === 'readapidenied' ? refusal('it does not know us') : error;
      });
    const { tokens, userinfo } = shaped(whoAmI, reply).query;
    if (userinfo.anon) throw refusal('it does not know us');
    // The shut-off page and the telling of our own edits both go by the configured name.
    if (username && userinfo.name !== botNameOf(this.config)) throw refusal(`the account is ${quoted(userinfo.name)}`);
    return { editToken: tokens.csrftoken, rights: RIGHTS_OF_NOTE.filter((right) => userinfo.rights.includes(right)) };
  }
}
