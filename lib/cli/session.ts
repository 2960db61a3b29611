import { withAlarmWebhook } from '../app/alarm-webhook.ts';
import type { Store } from '../app/local-home.ts';
import type { LoggedOutcome } from '../core/reporter.ts';
import { systemClock } from '../core/time.ts';
import { type Context, createContext } from '../jobs/context.ts';
import { type Needs, openHome } from './home.ts';
import { say, terminalReporter } from './output.ts';
import type { GlobalOptions } from './usage/action.ts';

export async function withContext<Result>(
  options: GlobalOptions,
  needs: Needs,
  work: (context: Context, store: Store) => Promise<Result>,
): Promise<Result> {
  const home = await openHome(options, needs);
  const reporter = withAlarmWebhook(needs.reporter ?? terminalReporter(), { ...home, clock: systemClock });
  let hasNews = false;
  const outcome = (logged: LoggedOutcome): void => {
    hasNews = true;
    reporter.outcome(logged);
  };
  const context = createContext({
    ...home,
    reporter: { ...reporter, outcome },
    clock: systemClock,
    random: Math.random,
  });
  try {
    const result = await work(context, home);
    // A stack writes its logs by itself.
    if (hasNews && needs.store !== 'scratch' && !options.stack) {
      await (await import('../reports/roll-up.ts')).updateLogs(context);
    }
    return result;
  } finally {
    await reporter.flush();
    await context.http.close();
    home.close();
  }
}

/** Aborts at the first Ctrl+C or SIGTERM, so that work in hand can finish. A second one quits at once. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      if (stop.signal.aborted) process.exit(130);
      say('Finishing the work in hand. Press Ctrl+C again to quit at once.');
      stop.abort();
    });
  }
  return stop.signal;
}
