import type { TaskName, WikiConfig } from '../../config/wikis.ts';

/** What the operator has allowed. It can change while a link waits, so it is asked again before each edit. */

/** A new edit; a person's request or sweep; or an older link of a page that is being edited. */
export type Origin = 'edit' | 'request' | 'old';

/** Why a link can be blocked, and what the operator must change. */
export const BLOCKED_UNTIL = {
  preview: 'until the mode is archive or edit',
  archive: 'until the mode is edit',
  trial: 'until maxEdits is raised',
  keys: 'until CITEKEEPER_WAYBACK_KEYS is set',
  private: 'until shareLinks is true, or the wiki is no longer private',
} as const;

export type BlockedReason = keyof typeof BLOCKED_UNTIL;

export function tasksFor({ tasks }: WikiConfig, origin: Origin): readonly TaskName[] {
  if (origin !== 'old') return tasks;
  return tasks.includes('rescue-old') ? [...tasks.filter((task) => task !== 'tag-dead'), 'rescue-dead'] : [];
}
