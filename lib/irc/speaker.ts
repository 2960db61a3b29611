import type { Client } from 'irc-framework';
import { lineBreak } from 'irc-framework/src/linebreak.js';
import { oneLine } from '../core/text.ts';
import { type Clock, SECOND } from '../core/time.ts';

/** With the server's prefix and a channel's name before it, a line stays within IRC's 512 bytes. */
const LINE_BYTES = 340;
const BURST = 4;
const RECEIPT_WITHIN = 30 * SECOND;

/** Whatever the text holds, each line is one harmless message. None begins with a stranger's words, which a bot could obey. */
export function linesOf(nick: string, text: string, inRed?: string): string[] {
  const options = { bytes: LINE_BYTES, allowBreakingWords: true, allowBreakingGraphemes: true };
  return [...lineBreak(oneLine(`${nick}: ${text}`), options)].map((line, at) => {
    const marked = inRed ? line.replace(` ${inRed} `, ` \x0304${inRed}\x0f `) : line;
    return at === 0 ? marked : `… ${marked}`;
  });
}

/** Says things in order, no faster than servers allow. */
export class Speaker {
  /** Lines that wait to be sent. */
  backlog = 0;
  private freeAt = 0;
  private last: Promise<void> = Promise.resolve();
  private refusals = 0;
  private pings = 0;
  private readonly receipts = new Map<string, AbortController>();

  constructor(
    private readonly client: Client,
    private readonly clock: Clock,
    private readonly interval: number,
    private readonly closed: AbortSignal,
  ) {
    client.on('pong', ({ message }) => this.receipts.get(message)?.abort());
    client.on('irc error', ({ error }) => {
      if (error === 'cannot_send_to_channel') this.refusals++;
    });
    closed.addEventListener('abort', () => {
      for (const receipt of this.receipts.values()) receipt.abort();
    });
  }

  say(target: string, lines: string[]): Promise<void> {
    return this.send(lines.map((line) => `PRIVMSG ${target} :${line}`));
  }

  /** Says whether the server took the lines: it answers in order, so its PONG comes after any refusal. */
  async deliver(target: string, lines: string[]): Promise<boolean> {
    const { refusals } = this;
    const token = `receipt${this.pings++}`;
    const receipt = new AbortController();
    this.receipts.set(token, receipt);
    await this.say(target, lines);
    await this.send([`PING ${token}`]);
    if (!this.closed.aborted) await this.clock.sleep(RECEIPT_WITHIN, receipt.signal);
    this.receipts.delete(token);
    return receipt.signal.aborted && !this.closed.aborted && refusals === this.refusals;
  }

  private send(lines: string[]): Promise<void> {
    this.backlog += lines.length;
    this.last = this.last.then(async () => {
      for (const line of lines) {
        const now = this.clock.now();
        this.freeAt = Math.max(this.freeAt, now) + this.interval;
        const wait = this.freeAt - now - BURST * this.interval;
        if (wait > 0) await this.clock.sleep(wait, this.closed);
        if (!this.closed.aborted) this.client.raw(line);
        this.backlog--;
      }
    });
    return this.last;
  }
}
