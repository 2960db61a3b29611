import { neighbours, REVERT_TAGS, type Revision, revisionsById } from '../client/revisions.ts';
import type { Wiki } from '../wiki.ts';

export interface SeenEdit {
  wiki: Wiki;
  pageId: number;
  /** The page's title and namespace now. */
  title: string;
  namespace: number;
  revisionId: number;
  user?: string;
  time: number;
  isRevert: boolean;
  /** The page came by a move, an import or an undeletion, so its links can be far older than `time`. */
  isArrival?: boolean;
  /** Empty for a new page. Undefined when the parent is hidden, and no earlier revision can stand in. */
  before: string | undefined;
  after: string;
  /** The texts of a few revisions before `before`, newest first. It costs two requests. */
  earlierTexts(): Promise<string[]>;
}

/** A revision's id and its parent's, which is 0 for a new page. */
export type RevisionPair = [revision: number, parent: number];

const REVERT_SUMMARY = /^(undo|undid|revert(ed|ing)?|rvv?)\b/i;
/** As far back as MediaWiki looks for `mw-manual-revert`. */
const REVERT_DEPTH = 15;
const EARLIER_TEXTS = 5;
const MAX_HIDDEN_RUN = 499;
const ADDRESS = /\/\/[^\s|<>[\]{}]+/g;

async function isRevert(wiki: Wiki, revision: Revision, before: string, after: string): Promise<boolean> {
  if (revision.tags.some((tag) => REVERT_TAGS.includes(tag))) return true;
  if (revision.parentId === 0 || (await wiki.tagsReverts())) return false;
  if (REVERT_SUMMARY.test(revision.comment ?? '')) return true;
  // The history costs a request, which only an edit that brings in an address is worth.
  const known = new Set(before.match(ADDRESS));
  if ((after.match(ADDRESS) ?? []).every((address) => known.has(address))) return false;
  return (await neighbours(wiki.query, revision, 'older', REVERT_DEPTH)).some(
    ({ sha1 }) => sha1 && sha1 === revision.sha1,
  );
}

async function nearestVisible(wiki: Wiki, from: Revision, side: 'older' | 'newer'): Promise<Revision | undefined> {
  const nearest = (await neighbours(wiki.query, from, side, MAX_HIDDEN_RUN)).find(({ sha1 }) => sha1);
  return nearest && (await revisionsById(wiki.query, [nearest.id])).get(nearest.id);
}

async function textsBefore(wiki: Wiki, revision: Revision | undefined): Promise<string[]> {
  if (!revision?.parentId) return [];
  const ids = (await neighbours(wiki.query, revision, 'older', EARLIER_TEXTS)).map(({ id }) => id);
  const found = await revisionsById(wiki.query, ids);
  return ids.flatMap((id) => found.get(id)?.text ?? []);
}

/** Both texts of each change, in one request for 25 of them. */
export function textsOf(wiki: Wiki, changes: RevisionPair[]): Promise<Map<number, Revision>> {
  return revisionsById(wiki.query, changes.flat().filter(Boolean));
}

/** Where a revision or its parent is hidden, the nearest visible ones on either side are compared. */
export async function seenEdit(
  wiki: Wiki,
  made: Revision,
  parent: Revision | undefined,
): Promise<SeenEdit | undefined> {
  const shown = made.text === undefined ? await nearestVisible(wiki, made, 'newer') : made;
  if (shown?.text === undefined) return undefined;
  const revision = wiki.isOurs(shown.user) ? made : shown;
  const isNew = made.parentId === 0;
  const base = isNew || parent?.text !== undefined ? parent : await nearestVisible(wiki, made, 'older');
  const before = isNew && made === shown ? '' : base?.text;
  const { pageId, title, namespace, id: revisionId, user, time } = revision;
  let earlier: Promise<string[]> | undefined;
  return {
    wiki,
    pageId,
    title,
    namespace,
    revisionId,
    user,
    time,
    before,
    after: shown.text,
    isRevert: await isRevert(wiki, revision, before ?? '', shown.text),
    earlierTexts: () => {
      earlier ??= textsBefore(wiki, base);
      return earlier;
    },
  };
}
