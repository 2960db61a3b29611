import { INDEX, PLAYBACK } from '../archives/budgets.ts';
import type { WikiConfig } from '../config/wikis.ts';
import { digest } from '../core/text.ts';
import { type Job, type JobKind, jobId, type StepResult } from '../jobs/job.ts';
import { editBudget, readBudget } from '../wiki/budgets.ts';
import type { Change } from '../wikitext/fixes.ts';
import type { Cited } from './eligibility.ts';
import type { Origin } from './permissions.ts';
import type { Plan } from './planner.ts';

export interface PageRef {
  wiki: string;
  /** Survives a move, which the title does not. */
  pageId: number;
  page: string;
}

/** One URL on one page. */
export interface LinkData extends PageRef {
  url: string;
  origin: Origin;
  addedAt?: number;
  revisionId?: number;
  /** When its wait began, if not at `addedAt`: it was restored, or came with its page. */
  waitsFrom?: number;
  /** A person asked at this time, so earlier checks do not count as "now". */
  askedAt?: number;
  /** The wiki's mode at that time. */
  askedIn?: WikiConfig['mode'];
  /** A person has looked at the diff, so one `dead` verdict is enough. */
  reviewed?: boolean;
  cited?: Cited;
  plan?: Plan;
  /** Set while the plan cannot be saved yet, with the reason, for previews. */
  provisional?: string;
  /** The capture job that this one waits for. */
  snapshot?: string;
  /** Its next failure counts from this time, so no earlier check will do. */
  checkFrom?: number;
  /** Checks that ended as `unknown`. */
  doubts?: number;
  /** Rechecks since we tagged or rescued it. */
  rechecks?: number;
}

export type LinkStep = 'validate' | 'check' | 'plan' | 'search' | 'collect' | 'ready' | 'lapse';
export type LinkJob = Job<LinkData>;
export type LinkResult = StepResult<LinkData, LinkStep>;

export const linkKind: JobKind<LinkData, LinkStep> = {
  name: 'link',
  first: 'validate',
  steps: {
    validate: { lane: 'validate', budget: ({ wiki }) => readBudget(wiki) },
    check: { lane: 'validate' },
    plan: { lane: 'archive', budget: () => PLAYBACK },
    search: { lane: 'archive', budget: () => INDEX },
    collect: { lane: 'archive' },
    ready: { lane: 'edit' },
    lapse: { lane: 'validate' },
  },
};

export interface EditIntent {
  baseRevision: number;
  summary: string;
  changes: Change[];
  /** Every link that the edit settles, changed or not. */
  urls: string[];
  skipped: { url: string; reason: string }[];
}

export interface EditData extends PageRef {
  /** When the page first had something to save. The job keeps this place in the wiki's line. */
  since?: number;
  /** When it began to wait for the links that are in hand. */
  gatheringSince?: number;
  /** Stored before the edit is sent, so that a retry can find out whether it happened. */
  intent?: EditIntent;
  /** Edit conflicts in a row. */
  conflicts?: number;
}

export type EditStep = 'gather' | 'save' | 'show';
export type EditResult = StepResult<EditData, EditStep>;

export const editKind: JobKind<EditData, EditStep> = {
  name: 'edit',
  first: 'gather',
  times: ['since', 'gatheringSince'],
  steps: {
    gather: { lane: 'edit' },
    save: { lane: 'edit', budget: ({ wiki }) => editBudget(wiki) },
    show: { lane: 'edit' },
  },
};

export function pageIdentity({ wiki, pageId }: Pick<PageRef, 'wiki' | 'pageId'>): string {
  return `${wiki}.${pageId}`;
}

export function linkIdentity(page: Pick<PageRef, 'wiki' | 'pageId'>, url: string): string {
  return `${pageIdentity(page)}/${digest(url)}`;
}

/** Asked for in a mode that does not edit, and so never to be saved. */
export function isLook({ askedIn = 'edit' }: Pick<LinkData, 'askedIn'>): boolean {
  return askedIn !== 'edit';
}

export function lookIdentity(page: Pick<PageRef, 'wiki' | 'pageId'>, url: string): string {
  return `${linkIdentity(page, url)}.look`;
}

export function linkId(page: Pick<PageRef, 'wiki' | 'pageId'>, url: string): string {
  return jobId(linkKind, linkIdentity(page, url));
}

export function editId(page: Pick<PageRef, 'wiki' | 'pageId'>): string {
  return jobId(editKind, pageIdentity(page));
}

export function skipped(reason: string): { end: 'done'; outcomes: [{ name: 'skipped'; reason: string }] } {
  return { end: 'done', outcomes: [{ name: 'skipped', reason }] };
}
