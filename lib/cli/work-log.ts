import type { LoggedEvent } from '../core/events.ts';
import type { AlarmName, Reporter } from '../core/reporter.ts';
import { terminalReporter } from './output.ts';
import { showEvent } from './show-work.ts';

/** Shows a run's events as they happen, and remembers enough to sum it up. */
export class WorkLog implements Reporter {
  private readonly terminal = terminalReporter();
  private readonly counts = new Map<string, number>();
  private alarmed = false;

  constructor(private readonly json: boolean | undefined) {}

  /** "3 added, 2 alive", or nothing if nothing happened. */
  get summary(): string {
    return [...this.counts].map(([name, count]) => `${count} ${name}`).join(', ');
  }

  get hadTrouble(): boolean {
    return this.alarmed || this.counts.has('failed');
  }

  info = (message: string): void => this.terminal.info(message);

  warn = (message: string): void => this.terminal.warn(message);

  alarm = (name: AlarmName, message: string): void => {
    this.alarmed = true;
    this.terminal.alarm(name, message);
  };

  event = (event: LoggedEvent): void => {
    this.counts.set(event.name, (this.counts.get(event.name) ?? 0) + 1);
    showEvent(event, this.json);
  };
}
