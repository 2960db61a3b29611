import type { ConnectOptions } from 'irc-framework';
import type { Context } from '../context.ts';
import { UsageError } from '../core/errors.ts';
import { type RetryPolicy, retryDelay } from '../core/retry.ts';
import { MINUTE, SECOND } from '../core/time.ts';
import { Connection } from './connection.ts';

const PASSWORD = 'CITEKEEPER_IRC_PASSWORD';
const RECONNECT: RetryPolicy = { first: 2 * SECOND, factor: 2, longest: 5 * MINUTE };
/** A connection that lasts this long shows that the outage is over. */
const STEADY_AFTER = MINUTE;

async function connectOptions({ config, secrets }: Context): Promise<ConnectOptions> {
  const { server, tls, port = tls ? 6697 : 6667, nick, account, channels } = config.irc;
  if (!server)
    throw new UsageError('Set irc.server and irc.channels in citekeeper.yaml: see docs/browser-captures.md.');
  if (channels.length === 0) {
    throw new UsageError(
      'irc.channels names no channel. Put each in quotes, as in "#citekeeper": a bare # starts a comment.',
    );
  }
  const password = await secrets.get(PASSWORD);
  if (account && !password) throw new UsageError(`irc.account needs its password in ${PASSWORD}.`);
  if (password && /[\r\n\0]/.test(password)) throw new UsageError(`${PASSWORD} must be one line.`);
  if (password && !tls && !/^(localhost|127(\.\d+){3}|::1)$/.test(server)) {
    throw new UsageError(`${PASSWORD} would cross the network unencrypted. Turn irc.tls on.`);
  }
  return {
    host: server,
    port,
    tls,
    rejectUnauthorized: true,
    nick,
    username: 'citekeeper',
    gecos: 'Citekeeper: say !help',
    password: account ? undefined : password,
    // An empty account keeps the library from trying the server's password for SASL too.
    account: account ? { account, password } : {},
    // The library's answers to CTCP would bypass our flood control.
    version: null,
    // Its own reconnecting gives up after a few tries, and never starts if the first connection fails.
    auto_reconnect: false,
    sasl_disconnect_on_fail: true,
  };
}

/** Stays connected until `stop` aborts. Only a login that has never worked ends it early. */
export async function runBot(context: Context, stop: AbortSignal): Promise<void> {
  const { clock, random, reporter } = context;
  const options = await connectOptions(context);
  const server = `${options.host}:${options.port}`;
  let hasWorked = false;
  for (let failures = 1; !stop.aborted; failures++) {
    const openedAt = clock.now();
    const { reason, refused, registered } = await new Connection(context, options).run(stop);
    if (stop.aborted) return;
    if (refused && !hasWorked)
      throw new UsageError(`${server}: ${reason}. Check irc.nick, irc.account and ${PASSWORD}.`);
    hasWorked ||= registered;
    if (registered && clock.now() - openedAt > STEADY_AFTER) failures = 1;
    const wait = retryDelay(RECONNECT, failures) * (0.5 + random() / 2);
    reporter.warn(`${server}: ${reason.trim()}. Connecting again in ${Math.round(wait / SECOND)} s.`);
    await clock.sleep(wait, stop);
  }
}
