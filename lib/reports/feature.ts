import type { Context } from '../context.ts';
import { MINUTE } from '../core/time.ts';
import type { Feature } from '../jobs/feature.ts';
import type { RollUpOptions } from './roll-up.ts';
import { updateLogs } from './roll-up.ts';
import { queueWikiLogs, wikiLogWorker } from './wiki-logs.ts';

/** Each run costs a few writes and files, however little happened. The viewer reads what is newer from the table. */
const ROLL_UP_EVERY = 5 * MINUTE;

export function reportsFeature(context: Context, onLogged?: RollUpOptions['onLogged']): Feature {
  const run = async (stop: AbortSignal): Promise<void> => {
    await updateLogs(context, { stop, onLogged });
    await queueWikiLogs(context);
  };
  return { workers: [wikiLogWorker(context)], tasks: [{ name: 'logs', every: ROLL_UP_EVERY, run }] };
}
