import { applyPatch, structuredPatch } from 'diff';
import { type Clock, DAY } from '../../lib/core/time.ts';
import { ADMIN } from '../support/test-wiki.ts';

export const NAMESPACES: Record<number, string> = {
  0: '',
  1: 'Talk',
  2: 'User',
  3: 'User talk',
  4: 'Project',
  6: 'File',
  8: 'MediaWiki',
  10: 'Template',
  14: 'Category',
  828: 'Module',
};

export interface Page {
  id: number;
  ns: number;
  title: string;
  revisions: Revision[];
  isProtected?: boolean;
  isDeleted?: boolean;
}

export interface Revision {
  id: number;
  page: Page;
  parentId: number;
  /** In whole seconds, as MediaWiki keeps it. */
  time: number;
  /** When its row shows in recent changes. */
  listedAt: number;
  /** The row keeps the name that the page had then. */
  listedAs: Pick<Page, 'ns' | 'title'>;
  user: string;
  comment: string;
  text: string;
  tags: string[];
  isHidden?: boolean;
}

/** A log entry in recent changes, under the title that its page had then. */
export interface LogEntry {
  time: number;
  /** How many revisions there were, which places it among them. */
  after: number;
  row: {
    rcid: number;
    ns: number;
    title: string;
    pageid: number;
    revid: number;
    logtype: string;
    logaction: string;
    logparams: object;
  };
}

/** An answer of the form `{ error }`. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    readonly extra: object = {},
  ) {
    super(`The stand-in wiki answers ${code}`);
  }
}

export function parseTitle(given: string) {
  const tidy = (text: string) => text.trim().replace(/^./u, (first) => first.toUpperCase());
  const spaced = given.replace(/[_ ]+/g, ' ').replace(/^:|#.*/g, '');
  const [, prefix = '', rest = ''] = /^([^:]+):(.*)$/.exec(spaced) ?? [];
  const found = prefix && Object.entries(NAMESPACES).find(([, name]) => name.toLowerCase() === prefix.toLowerCase());
  return found ? { ns: Number(found[0]), title: `${found[1]}:${tidy(rest)}` } : { ns: 0, title: tidy(spaced) };
}

export const currentOf = (page: Page) => page.revisions.at(-1)!;
export const linksIn = (text: string): string[] => text.match(/https?:\/\/[^\s|<>[\]{}]+/g) ?? [];

export function redirectOf(page: Page) {
  const target = /^#redirect\s*\[\[([^\]|]+)/i.exec(currentOf(page).text)?.[1];
  return target && parseTitle(target).title;
}

/** Makes in `onto` the change from one text to another, line by line, unless they clash. */
export function merge(from: string, to: string, onto: string) {
  if (from === onto) return to;
  const merged = applyPatch(`${onto}\n`, structuredPatch('', '', `${from}\n`, `${to}\n`, '', '', { context: 1 }));
  if (merged === false) throw new Refusal('editconflict');
  return merged;
}

/** The pages and their histories, and the switches that tests throw. */
export class WikiStore {
  readonly byTitle = new Map<string, Page>();
  readonly byId = new Map<number, Page>();
  /** A revision's id is its place here, plus one. */
  readonly revisions: Revision[] = [];
  readonly log: LogEntry[] = [];
  readonly blacklist: RegExp[] = [];
  /** Groups beyond the implicit ones, by user. */
  readonly groups = new Map<string, string[]>();
  blocked = false;
  /** Setting this installs the Comments extension. A comment's id is its place here, plus one. */
  comments?: { page: Page; text: string; time: number }[];
  /** Setting this makes the wiki Fandom's. Newest first, as its API gives them. */
  posts?: object[];
  readonly switches = {
    /** Seconds of database lag. */
    lag: 0,
    readOnly: false,
    /** An HTTP status for every request, or `reset` to drop each connection. */
    outage: false as false | number | 'reset',
    /** How long after an edit its row shows in recent changes. */
    lateRows: 0,
    /** This many edits are saved, and then not answered. */
    lostReplies: 0,
    /** An edit that adds a link gets a captcha. */
    captcha: false,
    rateLimited: false,
    revertTags: true,
    generator: 'MediaWiki 1.39.17',
    /** Reading needs a login. */
    isPrivate: false,
    retention: 30 * DAY,
    /** The most bytes of text in a reply. The rest comes by continuation. */
    replySize: 8 * 1024 * 1024,
    /** Asking for the text of one of these revisions gives HTTP 500. */
    brokenRevisions: new Set<number>(),
  };

  constructor(readonly clock: Clock) {}

  page(title: string) {
    return this.byTitle.get(parseTitle(title).title);
  }

  revision(id: number) {
    const revision = this.revisions[id - 1];
    return revision?.page.isDeleted ? undefined : revision;
  }

  /** Gives the page's current revision, which is the old one if nothing changed. */
  save(title: string, written: string, user: string, comment: string, tags: string[] = []) {
    const text = written.normalize().replaceAll('\r\n', '\n').trimEnd();
    const page = this.page(title) ?? this.create(title);
    const parent = page.revisions.at(-1);
    if (parent?.text === text) return parent;
    const restores = tags.length === 0 && page.revisions.slice(-16).some((earlier) => earlier.text === text);
    const allTags = restores ? ['mw-manual-revert'] : tags;
    return this.append(page, { text, user, comment, tags: this.switches.revertTags ? allTags : [] }, true);
  }

  /** Moves and protections leave a revision with the same text, which recent changes lists as a log entry only. */
  note(page: Page, comment: string) {
    this.append(page, { text: currentOf(page).text, user: ADMIN, comment, tags: [] }, false);
  }

  move(page: Page, to: string) {
    const { ns, title: from } = page;
    this.byTitle.delete(from);
    Object.assign(page, parseTitle(to));
    this.byTitle.set(page.title, page);
    const comment = `${ADMIN} moved page [[${from}]] to [[${page.title}]]`;
    this.note(page, comment);
    const target = { target_ns: page.ns, target_title: page.title, suppressredirect: false };
    this.logged({ ...page, ns, title: from }, 'move/move', currentOf(page).id, target);
    this.append(this.create(from), { text: `#REDIRECT [[${page.title}]]`, user: ADMIN, comment, tags: [] }, false);
  }

  remove(page: Page) {
    page.isDeleted = true;
    // Its rows leave recent changes, and an undeletion does not bring them back.
    for (const revision of page.revisions) revision.listedAt = Number.POSITIVE_INFINITY;
    this.byTitle.delete(page.title);
    this.logged(page, 'delete/delete', 0, {});
  }

  /** The page gets its id back, and no new revision. */
  undelete(title: string) {
    const page = [...this.byId.values()].findLast((other) => other.title === parseTitle(title).title)!;
    page.isDeleted = false;
    this.byTitle.set(page.title, page);
    this.logged(page, 'delete/restore', 0, { count: { revisions: page.revisions.length, files: 0 } });
  }

  importPage(title: string, text: string) {
    const page = this.create(title);
    this.append(page, { text, user: 'other>Ann', comment: '', tags: [] }, false);
    this.note(page, '1 revision imported');
    this.logged(page, 'import/upload', currentOf(page).id, { count: 1 });
  }

  private logged({ id: pageid, ns, title }: Page, event: string, revid: number, logparams: object) {
    const [logtype = '', logaction = ''] = event.split('/');
    const now = this.clock.now();
    const row = { rcid: 1e9 + this.log.length, ns, title, pageid, revid, logtype, logaction, logparams };
    this.log.push({ time: now - (now % 1000), after: this.revisions.length, row });
  }

  private create(title: string) {
    const page: Page = { id: this.byId.size + 1, ...parseTitle(title), revisions: [] };
    this.byId.set(page.id, page);
    this.byTitle.set(page.title, page);
    return page;
  }

  private append(page: Page, made: Pick<Revision, 'text' | 'user' | 'comment' | 'tags'>, isListed: boolean) {
    const now = this.clock.now();
    const revision: Revision = {
      ...made,
      id: this.revisions.length + 1,
      page,
      parentId: page.revisions.at(-1)?.id ?? 0,
      time: now - (now % 1000),
      listedAt: isListed ? now + this.switches.lateRows : Number.POSITIVE_INFINITY,
      listedAs: { ns: page.ns, title: page.title },
    };
    this.revisions.push(revision);
    page.revisions.push(revision);
    return revision;
  }
}
