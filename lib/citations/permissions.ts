import type { TaskName, WikiConfig } from '../config/wikis.ts';
import { DAY } from '../core/time.ts';
import type { Fix } from '../wikitext/fixes.ts';

/** What the operator has allowed. It can change while a link waits, so it is asked again before each edit. */

/** A new edit; a person's request or sweep; or an older link of a page that is being edited. */
export type Origin = 'edit' | 'request' | 'old';

const REVIEW_LASTS = DAY;

/** A review is of the links as they were then. It does not vouch for one that fails some other day. */
export function isReviewed({ reviewed, askedAt = 0 }: { reviewed?: boolean; askedAt?: number }, now: number): boolean {
  return reviewed === true && now - askedAt < REVIEW_LASTS;
}

export function tasksFor({ tasks }: WikiConfig, origin: Origin): readonly TaskName[] {
  if (origin !== 'old') return tasks;
  return tasks.includes('rescue-old') ? [...tasks.filter((task) => task !== 'tag-dead'), 'rescue-dead'] : [];
}

export function withinTasks(fix: Fix, tasks: readonly TaskName[]): Fix {
  const ifOn = <Value>(task: TaskName, value: Value): Value | undefined => (tasks.includes(task) ? value : undefined);
  return {
    ...fix,
    archive: ifOn(fix.archive?.status === 'live' ? 'archive-live' : 'rescue-dead', fix.archive),
    tagDead: ifOn('tag-dead', fix.tagDead),
    revive: ifOn('rescue-dead', fix.revive),
    convertBare: ifOn('convert-bare', fix.convertBare),
    onlyConverts: !tasks.includes('metadata'),
  };
}
