import { once } from 'node:events';
import { Client, type ConnectOptions, type Events } from 'irc-framework';
import type { Context } from '../context.ts';
import { messageOf } from '../core/errors.ts';
import { MINUTE, SECOND } from '../core/time.ts';
import { answer, commandIn } from './chat.ts';
import { tellCompletions, tellStranded } from './notices.ts';
import { Roster } from './roster.ts';
import { linesOf, Speaker } from './speaker.ts';

export interface Disconnection {
  reason: string;
  /** The server turned down our password or nick. */
  refused: boolean;
  registered: boolean;
}

/** Beyond these many unsent lines and unanswered commands, more commands are ignored. */
const MAX_BACKLOG = { voiced: 500, others: 12 };
const MAX_NICK_TRIES = 5;
const LOOK_EVERY = 2 * SECOND;

/** One connection to the server, from its opening to its end. All that must outlive it is in the table. */
export class Connection {
  private readonly client = new Client();
  private readonly closed = new AbortController();
  private readonly roster = new Roster(this.client);
  private readonly speaker: Speaker;
  private readonly ending: Disconnection = {
    reason: 'the server closed the connection',
    refused: false,
    registered: false,
  };
  private commands: Promise<void> = Promise.resolve();
  private unanswered = 0;
  private chores: Promise<void> | undefined;

  constructor(
    private readonly context: Context,
    private readonly options: ConnectOptions,
  ) {
    this.speaker = new Speaker(this.client, context.clock, context.config.irc.gap, this.closed.signal);
  }

  async run(stop: AbortSignal): Promise<Disconnection> {
    const { client, closed } = this;
    const quit = (): void => client.connection.end('QUIT :Stopping', true);
    this.register();
    client.on('privmsg', (message) => this.hear(message));
    client.on('socket close', (error) => {
      if (error && !this.ending.refused) this.ending.reason = messageOf(error);
      closed.abort();
    });
    stop.addEventListener('abort', quit, { signal: closed.signal });
    client.connect({ ...this.options });
    await once(closed.signal, 'abort');
    await Promise.all([this.commands, this.chores]);
    return this.ending;
  }

  private register(): void {
    const { client, options, ending } = this;
    const { reporter } = this.context;
    let loggedIn = false;
    let nickTries = 0;
    const refuse = (reason: string): void => {
      if (!ending.refused) Object.assign(ending, { reason, refused: true });
      client.connection.end(undefined, true);
    };
    client.on('loggedin', () => {
      loggedIn = true;
    });
    client.on('sasl failed', ({ reason, message }) => refuse(`the SASL login failed (${message ?? reason})`));
    client.on('nick invalid', ({ nick, reason }) => refuse(`the nick ${nick} is not allowed (${reason})`));
    client.on('nick in use', () => {
      if (ending.registered) return;
      if (++nickTries > MAX_NICK_TRIES) client.connection.end(undefined, true);
      // No longer than our own, which is known to fit.
      else client.changeNick(`${options.nick.slice(0, -1) || options.nick}${nickTries}`);
    });
    client.on('irc error', ({ error, reason = error, channel }) => {
      const isDenied = error === 'password_mismatch' || (!ending.registered && /password/i.test(reason));
      if (isDenied) refuse('the server password is wrong or missing');
      else if (error === 'irc' && !ending.refused) ending.reason = reason;
      else if (channel) reporter.warn(`${channel}: ${reason}`);
    });
    client.on('userlist', ({ channel }) =>
      reporter.info(`Joined ${channel} on ${options.host} as ${client.user.nick}.`),
    );
    client.on('registered', () => {
      if (options.account.account && !loggedIn) return refuse('the server offers no SASL login');
      ending.registered = true;
      this.chores ??= this.doChores();
    });
  }

  private audienceOf(channel: string): string {
    return `${this.options.host}/${channel}`.toLowerCase();
  }

  private hear({ nick, target, message, batch }: Events['privmsg']): void {
    const { client, roster, speaker, context } = this;
    // A batch is history that the server plays back.
    if (!nick || batch || !commandIn(message)) return;
    const isTarget = (name: string): boolean => client.caseLower(name) === client.caseLower(target);
    const channel = context.config.irc.channels.find(isTarget);
    if (!channel && !isTarget(client.user.nick)) return;
    // The role is taken now: by the time that the command runs, the nick may be someone else's.
    const role = channel ? roster.roleOf(channel, nick) : 'stranger';
    const limit = role === 'voice' || role === 'operator' ? MAX_BACKLOG.voiced : MAX_BACKLOG.others;
    if (speaker.backlog + this.unanswered >= limit) return;
    const caller = { name: nick, role, audience: channel && this.audienceOf(channel) };
    this.unanswered++;
    this.commands = this.commands.then(async () => {
      for (const text of await answer(context, caller, message)) void speaker.say(channel ?? nick, linesOf(nick, text));
      this.unanswered--;
    });
  }

  private async doChores(): Promise<void> {
    const { client, roster, options, closed } = this;
    const { clock, config, reporter } = this.context;
    const mutedUntil = new Map<string, number>();
    for (let roundAt = 0; !closed.signal.aborted; await clock.sleep(LOOK_EVERY, closed.signal)) {
      const isRound = clock.now() >= roundAt;
      if (isRound) roundAt = clock.now() + MINUTE;
      if (isRound && client.user.nick !== options.nick) client.changeNick(options.nick);
      for (const channel of config.irc.channels) {
        if (!roster.isIn(channel)) {
          if (isRound) client.join(channel);
        } else if ((mutedUntil.get(channel) ?? 0) <= clock.now()) {
          const heard = await this.tell(channel, isRound).catch((error: unknown) => {
            reporter.warn(`Notices for ${channel} will be tried again: ${messageOf(error)}`);
          });
          if (!heard) mutedUntil.set(channel, clock.now() + MINUTE);
        }
      }
    }
  }

  private async tell(channel: string, isRound: boolean): Promise<boolean> {
    const audience = this.audienceOf(channel);
    const deliver = async (lines: string[]): Promise<boolean> =>
      (await this.speaker.deliver(channel, lines)) && this.roster.isIn(channel);
    if (isRound) await tellStranded(this.context, audience, deliver);
    return tellCompletions(this.context, audience, deliver);
  }
}
