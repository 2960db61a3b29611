import { type DayTotals, sumDays } from './totals.ts';

/** The columns of the statistics, on the wiki and in the viewer. */
export const STATISTIC_NAMES = [
  'added',
  'archived',
  'rescued',
  'tagged',
  'revived',
  'moved',
  'repaired',
  'skipped',
  'saved',
  'reverted',
] as const;

export type Statistics = Record<(typeof STATISTIC_NAMES)[number], number>;

export function statisticsOf(days: DayTotals[], wiki?: string): Statistics {
  const { outcomes, actions } = sumDays(days, wiki);
  const { added = 0, skipped = 0, saved = 0, reverted = 0 } = outcomes;
  const { archived = 0, rescued = 0, tagged = 0, revived = 0, moved = 0, repaired = 0 } = actions;
  return { added, archived, rescued, tagged, revived, moved, repaired, skipped, saved, reverted };
}
