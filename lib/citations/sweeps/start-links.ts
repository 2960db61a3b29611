import type { TaskName } from '../../config/wikis.ts';
import type { Context } from '../../context.ts';
import { readArchiveLink } from '../../core/archive-links.ts';
import { isArchiveUrl } from '../../core/archive-urls.ts';
import { plural } from '../../core/text.ts';
import { Priority } from '../../jobs/job.ts';
import type { Wiki, WikiPage } from '../../wiki/wiki.ts';
import { urlsIn } from '../../wikitext/links.ts';
import type { Link, LinkState } from '../link.ts';
import { isReady, type PageData } from '../page-job.ts';
import { changeLinks } from '../page-links.ts';
import { EditablePage, type PageReader } from '../page-reader.ts';
import { isCovered, type Target } from '../rulings.ts';
import type { Asked, Origin } from '../safety/permissions.ts';
import type { SweptPage } from './sweep.ts';

/** What a page's links are started for. */
export interface Terms {
  /** Unless a person has asked. */
  origin?: Extract<Origin, 'sweep' | 'recheck'>;
  /** The wiki's mode when a person asked, or `any` for `--dry-run`. With all but `edit`, it is a dry run. */
  askedIn: NonNullable<PageData['dryRunIn']>;
  reviewed?: boolean;
  tasks?: TaskName[];
}

export interface PageRequest extends Terms {
  askedAt: number;
  priority: number;
  group: string;
  wasDead?: boolean;
  /** Only these links. */
  only?: Target;
}

/** Nothing would look at a link in these states for a long time, or ever. */
const RESTING: LinkState['is'][] = ['done', 'watched', 'blocked', 'failed'];

export const dryRunOf = ({ askedIn }: Terms): PageData['dryRunIn'] => (askedIn === 'edit' ? undefined : askedIn);

/** Starts the eligible links of a page. A dry run leaves the page's own job as it is. Safe to repeat. */
export async function startLinks(
  context: Context,
  reader: PageReader,
  wiki: Wiki,
  page: WikiPage | undefined,
  request: PageRequest,
): Promise<Omit<SweptPage, 'title'>> {
  if (!page) return { reason: 'There is no such page', isMissing: true };
  const open = await reader.open(wiki, page);
  const { only, askedAt } = request;
  const isWanted = (url: string): boolean =>
    !only || [url, readArchiveLink(url)?.original].some((each) => each && isCovered(each, only));
  // Nothing would bring a ruling back to a page that is in use just now, so its links are started, and put off.
  if (!(open instanceof EditablePage) && !(open.putOff && only && request.origin))
    return { reason: open.reason, isClosed: true };
  const { eligible, passedOver } =
    open instanceof EditablePage
      ? open.filter(
          { origin: originOn(open, request), request: termsOf(request) },
          new Set(open.links.map(({ url }) => url).filter(isWanted)),
        )
      : {
          eligible: [...urlsIn(page.text, await wiki.profile())].filter((url) => !isArchiveUrl(url) && isWanted(url)),
          passedOver: [],
        };
  const ref = { wiki: wiki.id, pageId: page.id, page: page.title, dryRunIn: dryRunOf(request) };
  await changeLinks(context, ref, eligible, (url, known) => {
    // One that has ended since the request may have changed the page after we read it.
    if (known?.state.is === 'done' && known.state.at > askedAt && !only) return undefined;
    const waiting = { url, state: { is: 'waiting', until: context.clock.now() }, checkFrom: askedAt } as const;
    return request.origin ? unattended(waiting, known, request) : requested(waiting, known, request);
  });
  // A sweep that was killed opens its last pages again, and may have finished them.
  const isEdited = open instanceof EditablePage && open.edits.some(({ at }) => at >= askedAt);
  if (eligible.length > 0 || isEdited) return { pageId: page.id };
  const reasons = [...passedOver].map(([reason, count]) => `${reason} (${plural(count, 'link')})`);
  return { reason: reasons.join('. ') || 'It has no links to look after' };
}

/** A person may have asked for a page outside the watched namespaces, where our marks are still ours to take back. */
const originOn = ({ edits }: EditablePage, { origin }: Terms): Origin => (edits.length === 0 && origin) || 'request';

const termsOf = ({ tasks, askedIn }: Terms): Asked['request'] => ({ tasks, isDryRun: askedIn === 'any' || undefined });

type Waiting = Pick<Link, 'url' | 'state' | 'checkFrom'>;

/** A sweep must not push a new link down to its own priority. */
function urgencyOf(known: Link | undefined, { priority, group }: PageRequest): Pick<Link, 'priority' | 'group'> {
  const own = known && known.state.is !== 'done' ? (known.priority ?? Priority.normal) : priority;
  return { priority: Math.min(priority, own), group };
}

/** A person's request also takes the links that are waiting. */
function requested(waiting: Waiting, known: Link | undefined, request: PageRequest): Link | undefined {
  const { askedAt: at, reviewed, wasDead, tasks } = request;
  if (known?.request?.at === at) return undefined;
  const asked = { origin: 'request', ...urgencyOf(known, request) } as const;
  // Its edit may be under way, and must still find it ready.
  if (known && isReady(known) && !dryRunOf(request))
    return { ...known, ...asked, request: { ...known.request, at, reviewed: undefined } };
  const isUnfinished = known && tasks && !dryRunOf(request) && !['done', 'watched', 'failed'].includes(known.state.is);
  const interrupted = isUnfinished
    ? (known.request?.interrupted ?? { origin: known.origin, tasks: known.request?.tasks, priority: known.priority })
    : undefined;
  const { addedAt, waitsFrom, revisionId, rechecks } = known ?? {};
  const terms = { at, reviewed, wasDead, ...termsOf(request), interrupted };
  return { ...waiting, ...asked, request: terms, addedAt, waitsFrom, revisionId, rechecks };
}

/** A link that is on its way keeps to it, unless a ruling may have changed that way. */
function unattended(waiting: Waiting, known: Link | undefined, request: PageRequest): Link | undefined {
  const { origin = 'sweep', only, priority, group } = request;
  if (known && (known.checkFrom === waiting.checkFrom || isReady(known))) return undefined;
  if (known && !RESTING.includes(known.state.is)) return only && { ...known, ...waiting, note: undefined };
  if (known?.state.is === 'blocked') return { ...known, ...waiting, ...urgencyOf(known, request), note: undefined };
  const { addedAt, revisionId, rechecks } = known ?? {};
  const isKept = known?.state.is === 'watched' && known.origin === 'request';
  // A new link that was being ignored has yet to get its archive.
  const own = isKept ? 'request' : only && known?.origin === 'edit' ? 'sweep' : origin;
  return { ...waiting, origin: own, priority, group, addedAt, revisionId, rechecks };
}
