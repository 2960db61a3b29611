/** The command or configuration is wrong: exit status 2. The message names the cause and the cure. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Nothing is wrong with the work, but it cannot be done yet. A job that throws this spends no try. */
export class RetryLater extends Error {
  override readonly name = 'RetryLater';
  constructor(
    message: string,
    readonly at: number,
    /** The service that is rate limited or paused, if that is the cause. */
    readonly service?: string,
  ) {
    super(message);
  }
}

/** Our own store cannot be written, so no work can be recorded and all of it must stop. */
export class StoreFullError extends Error {
  override readonly name = 'StoreFullError';
}

/** Our own database is damaged. Trying again cannot help, and work that went on could repeat an undone edit. */
export class StoreDamagedError extends Error {
  override readonly name = 'StoreDamagedError';
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node and most libraries put on their errors. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
