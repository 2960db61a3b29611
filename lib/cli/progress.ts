import { SingleBar } from 'cli-progress';
import ms from 'ms';
import { SECOND } from '../core/time.ts';

/** The first guess at the pace counts for as much as this many finished items. */
const GUESS_WEIGHT = 3;

export function roughly(span: number): string {
  return ms(Math.max(SECOND, span), { long: true });
}

/** A bar with counts and time left, on standard error. Where that is no terminal, it draws nothing. */
export class ProgressBar {
  private bar: SingleBar | undefined;
  private readonly counts = new Map<string, number>();
  private done = 0;
  private total = 0;
  private guess = 0;
  private startedAt = 0;

  constructor(private readonly stream: NodeJS.WriteStream = process.stderr) {}

  /** `guess` is the time that an item is expected to take. */
  start(total: number, guess: number): void {
    [this.total, this.guess, this.startedAt] = [total, guess, Date.now()];
    if (!this.stream.isTTY || total === 0) return;
    this.bar = new SingleBar({
      stream: this.stream,
      format: '[{bar}] {value}/{total}  {state}',
      barsize: 20,
      clearOnComplete: true,
      // These two leave nothing to restore, should the process be killed.
      linewrap: true,
      gracefulExit: false,
    });
    this.draw();
  }

  /** Counts a finished item, and lets `show` print its line, which begins with `place`. */
  count(name: string, show: (place: string) => void): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
    this.done++;
    this.above(() => show(`[${this.done}/${this.total}]`));
  }

  /** Lets `write` print lines without the bar in their way. */
  above(write: () => void): void {
    this.hide();
    write();
    this.draw();
  }

  /** Until the next line. A bar that stops puts the cursor back where it started, so it must start again below. */
  hide(): void {
    this.bar?.stop();
  }

  stop(): void {
    this.hide();
    this.bar = undefined;
  }

  private draw(): void {
    const pace = (Date.now() - this.startedAt + this.guess * GUESS_WEIGHT) / (this.done + GUESS_WEIGHT);
    const counts = [...this.counts].map(([name, count]) => `${count} ${name}`);
    const state = [...counts, `${roughly(pace * (this.total - this.done))} left`].join(', ');
    this.bar?.start(this.total, this.done, { state });
  }
}
