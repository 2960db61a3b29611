import { ANONYMOUS, CAPTURE, INDEX, PLAYBACK } from '../archives/budgets.ts';
import { UPLOADS } from '../archives/items/item.ts';
import { captureNotices } from '../capture/items.ts';
import { pinnedList, UPLOAD_LIST } from '../capture/kinds.ts';
import { knownPipelines } from '../capture/pipelines.ts';
import { HOLDS, type Hold, holdName } from '../citations/holds.ts';
import { trialEditsUsed } from '../citations/trial.ts';
import type { WikiConfig } from '../config/wikis.ts';
import { plural } from '../core/text.ts';
import { DAY, HOUR, readableTime, systemClock } from '../core/time.ts';
import { backlogOf, countActive, countFailed, countHeld, type LineBacklog, showCount } from '../jobs/backlog.ts';
import { Budgets, pausedUntil } from '../jobs/budgets.ts';
import type { Home } from '../jobs/context.ts';
import { LANES, type Lane } from '../jobs/job.ts';
import { siteBudget } from '../media/kinds.ts';
import { SITES } from '../media/links/media-link.ts';
import { mediaNotices } from '../media/notices.ts';
import { editBudget, readBudget } from '../wiki/budgets.ts';
import { feedStatus } from '../wiki/feed-status.ts';
import { type DayTotals, recentDays, sumDays } from './totals.ts';

export interface WikiOverview {
  id: string;
  mode: WikiConfig['mode'];
  feed: Awaited<ReturnType<typeof feedStatus>>;
  trial?: { used: number; limit: number };
  held: { count: number; until: string }[];
}

/** The state of all work. Counts stop at `COUNT_CAP`, so its cost does not grow with the backlog. */
export interface Overview {
  wikis: WikiOverview[];
  queues: LineBacklog[];
  active: { lane: Lane; count: number }[];
  failed: number;
  /** Jobs that ended as "no allowance" in the last week. */
  noAllowance: number;
  /** What the operator should know: pauses, failing feeds, demand beyond the allowance. */
  notices: string[];
}

type Source = Pick<Home, 'config' | 'table'>;

const WEEK = 7;

/** `days` saves reading the totals again, for a caller that has those of the last week or more. */
export async function overviewOf(source: Source, now: number, days?: DayTotals[]): Promise<Overview> {
  const { config, table } = source;
  const budgets = [
    PLAYBACK,
    INDEX,
    CAPTURE,
    ANONYMOUS,
    ...config.wikis.flatMap(({ id }) => [readBudget(id), editBudget(id)]),
  ];
  const pinned = (await knownPipelines(source, now)).map(({ name }) => pinnedList(name));
  // Media and browser captures explain their own hold-ups.
  const others = [...SITES.map(siteBudget), UPLOADS, UPLOAD_LIST, ...pinned];
  const [wikis, lists, active, failed, pauses, media, captures, totals] = await Promise.all([
    Promise.all(config.wikis.map((wiki) => wikiOverview(source, wiki))),
    Promise.all([...new Set([...budgets, ...others, ...LANES])].map((list) => backlogOf(table, list, now))),
    Promise.all(LANES.map(async (lane) => ({ lane, count: await countActive(table, lane) }))),
    countFailed(table),
    Promise.all(budgets.map((name) => pauseNotice(source, name, now))),
    mediaNotices(source, now),
    captureNotices(source, now),
    days ?? recentDays(table, now, WEEK),
  ]);
  const noAllowance = sumDays(totals.slice(-WEEK)).outcomes['no-allowance'] ?? 0;
  const queues = lists.flat();
  const notices = [
    ...wikis.flatMap(({ id, feed }) => (feed?.error ? [`${id} cannot be read: ${feed.error}`] : [])),
    ...pauses.flat(),
    ...shortfalls(queues, budgets, now),
    ...(noAllowance > 0 ? [`${plural(noAllowance, 'job')} ended as "no allowance" in the last ${WEEK} days.`] : []),
    ...media,
    ...captures,
  ];
  return { wikis, queues, active: active.filter(({ count }) => count > 0), failed, noAllowance, notices };
}

async function wikiOverview(source: Source, wiki: WikiConfig): Promise<WikiOverview> {
  const { table } = source;
  const { id, mode, maxEdits } = wiki;
  const held = await Promise.all(
    Object.entries(HOLDS).map(async ([hold, until]) => ({
      until,
      count: await countHeld(table, holdName(id, hold as Hold)),
    })),
  );
  const trial = maxEdits === undefined ? undefined : { used: await trialEditsUsed(table, wiki), limit: maxEdits };
  return { id, mode, trial, feed: await feedStatus(source, id), held: held.filter(({ count }) => count > 0) };
}

async function pauseNotice({ table }: Source, name: string, now: number): Promise<string[]> {
  const state = await new Budgets(table, { ...systemClock, now: () => now }).state(name);
  if (state.stopped) return [`${name} is stopped: ${state.stopped.reason}`];
  return pausedUntil(state) > now
    ? [`${name} is paused until ${readableTime(pausedUntil(state))}: ${state.reason}`]
    : [];
}

function shortfalls(queues: LineBacklog[], budgets: string[], now: number): string[] {
  return budgets.flatMap((budget) => {
    const lines = queues.filter(({ list, due }) => list === budget && due > 0);
    const behind = now - Math.min(now, ...lines.map(({ firstAt }) => firstAt));
    if (behind < 6 * HOUR) return [];
    const due = showCount(lines.reduce((sum, line) => sum + line.due, 0));
    const age = behind < 2 * DAY ? plural(Math.round(behind / HOUR), 'hour') : plural(Math.round(behind / DAY), 'day');
    return [
      `${budget} is ${age} behind, with ${due} due. Either nothing is running, or demand is above the allowance; work that waits 30 days ends as "no allowance".`,
    ];
  });
}
