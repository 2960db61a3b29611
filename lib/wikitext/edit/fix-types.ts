import type { Citation, ParsedPage } from '../parse/page.ts';
import type { Target } from '../parse/target.ts';
import type { PageConventions } from './conventions.ts';
import type { Metadata } from './metadata.ts';
import type { Splice, Trace } from './splices.ts';

export interface Archive {
  url: string;
  time: number;
  /** The state of the original link. */
  status: 'live' | 'dead' | 'usurped';
}

/** One thing to do to a citation. */
export type Operation =
  /** A citation that has this very archive already only has its status changed from live to dead. */
  | { type: 'add-archive'; archive: Archive }
  | { type: 'tag-dead' }
  /** Takes away our own tag, and no one else's. */
  | { type: 'untag' }
  /**
   * The link works again. Turns the status that our rescue set, or takes the rescue back where the wiki shows no
   * archive beside such a link. No other operation is done with it.
   */
  | { type: 'revive' }
  | { type: 'add-metadata'; metadata: Metadata }
  /** Needs a title. */
  | { type: 'convert-bare'; metadata: Metadata }
  /** The work has moved. Our dead-link tag goes, and no other operation is done with it. */
  | { type: 'replace-url'; url: string };

/** What to do to the citations of a link. */
export interface Fix {
  url: string;
  /** Only to those with this `workKey`. */
  work?: string;
  operations: Operation[];
}

export function operationIn<Type extends Operation['type']>(
  operations: Operation[],
  type: Type,
): Extract<Operation, { type: Type }> | undefined {
  return operations.find((operation): operation is Extract<Operation, { type: Type }> => operation.type === type);
}

export function urlsWrittenBy(operation: Operation): string[] {
  return operation.type === 'add-archive'
    ? [operation.archive.url]
    : operation.type === 'replace-url'
      ? [operation.url]
      : [];
}

/** What the operations came to. Summaries and statistics count these. */
export type Action = 'archived' | 'rescued' | 'tagged' | 'untagged' | 'revived' | 'moved' | 'metadata' | 'converted';

/** What was done to one citation. */
export interface Change {
  /** As it was before the change. */
  url: string;
  /** The address that took its place, by which the citation is found from then on. */
  newUrl?: string;
  actions: Action[];
  /** Which of the link's citations it was after the edit, from 0, and how many the page had. */
  place: [index: number, count: number];
  /** For a move: a digest of the citation as we left it, and its place among those with the same text. */
  written?: { digest: string; place: [index: number, count: number] };
  /** Another citation of the link had an archive or a tag already, which could be mistaken for ours. */
  lookalike?: true;
  /** A rescue that would have to be changed if the link came back. */
  revivable?: true;
  /** A revival that took the archive away too. */
  tookBack?: true;
  traces: Trace[];
}

/** One citation, and all that is needed to fix it. */
export interface FixTarget extends Target {
  page: ParsedPage;
  citation: Citation;
  conventions: PageConventions;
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
export type FixResult = { actions: Action[]; splices: Splice[]; tookBack?: true } | string;
