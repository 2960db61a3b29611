import { EventEmitter, once } from 'node:events';
import type { Clock } from '../../core/time.ts';
import type { Message, Queue } from '../queue.ts';

/** Messages die with the process. Their jobs stay in the table, and the next run takes them back. */
export class MemoryQueue implements Queue {
  private readonly ready: string[] = [];
  private readonly events = new EventEmitter();
  private delayed = 0;

  constructor(private readonly clock: Clock) {}

  /** Messages sent and not yet received. */
  get length(): number {
    return this.ready.length + this.delayed;
  }

  async send(messages: Message[]): Promise<void> {
    for (const { job, delay } of messages) {
      if (delay <= 0) {
        this.deliver(job);
        continue;
      }
      this.delayed++;
      void this.clock.sleep(delay).then(() => {
        this.delayed--;
        this.deliver(job);
      });
    }
  }

  /** Waits for messages, and gives their jobs. Gives none once the signal aborts. */
  async receive(signal: AbortSignal): Promise<string[]> {
    if (this.ready.length === 0) await once(this.events, 'message', { signal }).catch(() => {});
    return signal.aborted ? [] : this.ready.splice(0);
  }

  private deliver(job: string): void {
    this.ready.push(job);
    this.events.emit('message');
  }
}
