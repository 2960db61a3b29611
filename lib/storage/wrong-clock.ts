import { DAY, HOUR, MINUTE } from '../core/time.ts';
import { updateRow } from './rows.ts';
import { Rows } from './schema.ts';
import type { Table } from './table.ts';

/**
 * A machine's clock can be wrong for a run or two. Afterwards, a record that was written in the future gives itself
 * away, and its times are not waited for. Meanwhile, a clock that has leapt ahead is not believed where that would
 * do harm that cannot be undone.
 */

/** Two clocks that are both in order differ by less. */
const TOLERANCE = 10 * MINUTE;
/** Any shorter gap is an ordinary pause between two runs. */
const LEAP = 7 * DAY;
/** A clock that has kept to its leap for this long is taken to be right. */
const DOUBT_LASTS = 30 * DAY;

export interface ClockState {
  at: number;
  leap?: { from: number; to: number };
}

/** Whether a time that should be past is so far in the future that one of the two clocks was wrong. */
export function isAhead(time: number | undefined, now: number): boolean {
  return time !== undefined && time > now + TOLERANCE;
}

/** Notes the time, and gives the latest one that is beyond doubt: now, unless the clock has lately leapt ahead. */
export async function trustedTime(table: Table, now: number): Promise<number> {
  const row = await updateRow(table, Rows.clock(), (seen) => {
    if (seen && Math.abs(now - seen.at) < HOUR) return undefined;
    const known = seen?.leap && now > seen.leap.to - LEAP && now < seen.leap.to + DOUBT_LASTS ? seen.leap : undefined;
    const fresh = seen && now - seen.at > LEAP ? { from: seen.at, to: now } : undefined;
    return { data: { at: now, leap: known ?? fresh } };
  });
  return Math.min(now, row?.data.leap?.from ?? now);
}

/**
 * Whether our clock has leapt ahead of another, which needs no earlier run to tell. A lead that has grown in steps
 * shorter than a leap is let pass, as when someone tries the waits out with a false clock.
 */
export async function hasLeaptPast(table: Table, other: string, theirs: number, now: number): Promise<boolean> {
  const lead = now - theirs;
  if (!(lead > HOUR)) return false;
  const accepted = await updateRow(table, Rows.clockLead(other), (known = 0) =>
    lead - known > LEAP || Math.abs(lead - known) < HOUR ? undefined : { data: lead },
  );
  if (lead - (accepted?.data ?? 0) <= LEAP) return false;
  // With their time as the last one seen, ours shows as a leap, and nothing is deleted by it.
  await trustedTime(table, theirs);
  return true;
}
