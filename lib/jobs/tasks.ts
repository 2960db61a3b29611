import { messageOf, StoreFullError } from '../core/errors.ts';
import { MINUTE } from '../core/time.ts';
import { updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import { isAhead } from '../storage/wrong-clock.ts';
import type { JobContext } from './context.ts';

/** Work on a schedule. Two runs may overlap, so a task must be safe to repeat. */
export interface Task {
  name: string;
  /** The schedule ticks once a minute, which is also the default. */
  every?: number;
  /** Should return soon after `stop` aborts, leaving the rest for the next run. */
  run(stop: AbortSignal): Promise<void>;
}

export const TICK: number = MINUTE;

/** Whether the time for a run has come. Only one of those who ask is told so. */
export async function claimRun(
  { table, clock }: JobContext,
  { name, every = TICK }: Omit<Task, 'run'>,
): Promise<boolean> {
  if (every <= TICK) return true;
  let claimed = false;
  await updateRow(table, Rows.task(name), (lastRun) => {
    claimed = lastRun === undefined || clock.now() - lastRun >= every || isAhead(lastRun, clock.now());
    return claimed ? { data: clock.now() } : undefined;
  });
  return claimed;
}

/** Runs a task if its time has come. A failure is reported, and gives false. */
export async function runTask(context: JobContext, task: Task, stop: AbortSignal): Promise<boolean> {
  try {
    if (await claimRun(context, task)) await task.run(stop);
    return true;
  } catch (error) {
    if (error instanceof StoreFullError) throw error;
    context.reporter.warn(`${task.name}: ${messageOf(error)}`);
    return false;
  }
}
