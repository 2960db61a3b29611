import type { LoggedEvent } from './events.ts';

/** A fault that needs the operator. Each has an entry in the runbook. */
export type AlarmName =
  | 'feed-gap'
  | 'feed-failing'
  | 'account-blocked'
  | 'keys-refused'
  | 'revert-jump'
  | 'dead-jump'
  | 'job-failed'
  | 'store-full'
  | 'media-stuck';

/** Where messages go: a terminal on one machine, structured logs and metrics on AWS. */
export interface Reporter {
  info(message: string, fields?: { job?: string }): void;
  warn(message: string, fields?: { job?: string }): void;
  /** The message names the cause and the cure. */
  alarm(name: AlarmName, message: string): void;
  /** Called once for each event, after it is stored. */
  event(event: LoggedEvent): void;
}
