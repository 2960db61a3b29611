import type { Habits } from './habits.ts';
import type { Metadata } from './metadata.ts';
import type { Citation, Page } from './page.ts';
import type { Splice, Trace } from './splices.ts';
import type { Target } from './target.ts';

export interface Archive {
  url: string;
  time: number;
  /** The state of the original link. */
  status: 'live' | 'dead' | 'usurped';
}

/** Settled facts about a link. */
export interface Fix {
  url: string;
  /** The fix is for the citations of this link with this access date; absent, for those with none. */
  accessDate?: number;
  /** In place of that: for the citations with this `workKey`. */
  work?: string;
  /** A citation that has this very archive already only has its status changed from live to dead. */
  archive?: Archive;
  tagDead?: boolean;
  /** Takes away our own tag, and no one else's. */
  untag?: boolean;
  /**
   * The link works again. Turns the status that our rescue set, or takes the rescue back where the wiki shows no
   * archive beside such a link. Nothing else in the fix is done.
   */
  revive?: true;
  metadata?: Metadata;
  /** Needs a title in `metadata`. */
  convertBare?: boolean;
  /** `metadata` goes only into a citation that is made from a bare address. */
  onlyConverts?: boolean;
}

export type Action = 'archived' | 'rescued' | 'tagged' | 'untagged' | 'revived' | 'metadata' | 'converted';

/** What was done to one citation. */
export interface Change {
  url: string;
  actions: Action[];
  /** Which of the link's citations it was, from 0, and how many the page had. */
  place: [index: number, count: number];
  /** Another citation of the link had an archive or a tag already, which could be mistaken for ours. */
  lookalike?: true;
  /** A rescue that would have to be changed if the link came back. */
  revivable?: true;
  /** A revival that took the archive away too. */
  tookBack?: true;
  traces: Trace[];
}

/** One citation, and all that is needed to mend it. */
export interface Task extends Target {
  page: Page;
  citation: Citation;
  habits: Habits;
  bot: string;
  now: number;
  /** A person has said that the address no longer shows the work. */
  isUnfit: boolean;
  /** Asked before writing a parameter that the citation would be right without. */
  keeps(name: string): boolean;
  /** We have just made the citation from a bare address. */
  isNew?: boolean;
}

/** Something to do, or the reason why not. */
export type Step = { actions: Action[]; splices: Splice[]; tookBack?: true } | string;
