import type { Reporter } from '../core/reporter.ts';
import { oneLine } from '../core/text.ts';

/** Results go to standard output. Line breaks and tabs stay, and untrusted escape codes do not. */
export function print(text: string): void {
  process.stdout.write(`${text.replace(/[^\n\t]+/g, oneLine)}\n`);
}

export function printJson(value: unknown): void {
  // The lines of one turn of the event loop go out in one write.
  if (!process.stdout.writableCorked) {
    process.stdout.cork();
    setImmediate(() => process.stdout.uncork());
  }
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Progress and messages go to standard error, a line each. */
export function say(message: string): void {
  process.stderr.write(`${oneLine(message)}\n`);
}

/** Events are results, so each command prints those that it cares about. */
export function terminalReporter(event: Reporter['event'] = () => {}): Reporter {
  return {
    info: (message) => say(message),
    warn: (message) => say(`Warning: ${message}`),
    alarm: (name, message) => say(`Alarm (${name}): ${message}`),
    event,
  };
}
