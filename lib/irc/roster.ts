import type { Client } from 'irc-framework';
import type { CallerRole } from '../capture-commands/catalog.ts';

/** Who is in each channel that we are in, and with which modes, as the server has told us. */
export class Roster {
  private readonly channels = new Map<string, Map<string, Set<string>>>();

  constructor(private readonly client: Client) {
    const fold = (name: string): string => client.caseLower(name);
    const leave = (channel: string, nick: string): void => {
      if (fold(nick) === fold(client.user.nick)) this.channels.delete(fold(channel));
      else this.membersOf(channel)?.delete(fold(nick));
    };
    client.on('userlist', ({ channel, users }) => {
      this.channels.set(fold(channel), new Map(users.map(({ nick, modes }) => [fold(nick), new Set(modes)])));
    });
    client.on('join', ({ channel, nick }) => this.membersOf(channel)?.set(fold(nick), new Set()));
    client.on('part', ({ channel, nick }) => leave(channel, nick));
    client.on('kick', ({ channel, kicked }) => leave(channel, kicked));
    client.on('quit', ({ nick }) => {
      for (const members of this.channels.values()) members.delete(fold(nick));
    });
    client.on('nick', ({ nick, new_nick }) => {
      for (const members of this.channels.values()) {
        const modes = members.get(fold(nick));
        members.delete(fold(nick));
        if (modes) members.set(fold(new_nick), modes);
      }
    });
    client.on('mode', ({ target, modes }) => {
      for (const { mode, param } of modes) {
        const ranks = param ? this.membersOf(target)?.get(fold(param)) : undefined;
        if (mode.startsWith('+')) ranks?.add(mode.slice(1));
        else ranks?.delete(mode.slice(1));
      }
    });
  }

  isIn(channel: string): boolean {
    return this.membersOf(channel) !== undefined;
  }

  roleOf(channel: string, nick: string): CallerRole {
    const modes = this.membersOf(channel)?.get(this.client.caseLower(nick));
    if (!modes) return 'stranger';
    // The server lists its ranks from the highest down. A letter that is not among them, as +q for quiet, is no rank.
    const ranks = this.client.network.options.PREFIX.map(({ mode }) => mode);
    const reaches = (least: string): boolean =>
      ranks.slice(0, ranks.indexOf(least) + 1).some((rank) => modes.has(rank));
    if (reaches('o')) return 'operator';
    return reaches('v') ? 'voice' : 'member';
  }

  private membersOf(channel: string): Map<string, Set<string>> | undefined {
    return this.channels.get(this.client.caseLower(channel));
  }
}
