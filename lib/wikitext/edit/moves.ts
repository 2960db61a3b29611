import { isArchiveUrl } from '../../core/archive-urls.ts';
import { groupBy } from '../../core/group-by.ts';
import { digest } from '../../core/text.ts';
import { identityOf, parseLink } from '../../core/url.ts';
import type { Change } from '../changes.ts';
import { ARCHIVE_PARAM, looseUrl } from '../parse/binding.ts';
import { deadTagOf, fieldOf, meansLiving, statusOf, titleOf } from '../parse/facts.ts';
import { type Node, textOf } from '../parse/markup.ts';
import { citationsByUrl, type ParsedCitation, type ParsedPage, readPage } from '../parse/page.ts';
import { targetOf } from '../parse/target.ts';
import { filled, isGuarded } from '../parse/templates.ts';
import { escapeUrl } from './escape.ts';
import type { FixTarget } from './fix-types.ts';
import type { ParamChanges } from './layout.ts';
import type { SpliceGroup } from './splices.ts';
import { isPlainlyDead, withStatus } from './status.ts';

/** Replacing a link's address. An address carries no signature, so it takes more care to write and to find again. */

/** MediaWiki takes words such as `__NOTOC__` out of a page before it looks for links. */
const BEHAVIOUR_SWITCH = /__[A-Z]+__|__(?:[Nn]o|[Ff]orce)?[Tt]oc__/;

/** A new address as a scan of the page will give it, once it is written. */
export function asScanned(url: string): string {
  return escapeUrl(url).replace(/&amp;(?=#?\w+;)/g, '&');
}

/** Why the citation must not be given this address. */
export function moveRefusal(target: FixTarget, url: string): string | undefined {
  const { page, citation, found, bot, isUnfit } = target;
  const address = asScanned(url);
  if (
    !/^https?:/i.test(address) ||
    !parseLink(address) ||
    identityOf(address).resource === identityOf(found.url).resource
  )
    return 'there is no other web address to write';
  if (isArchiveUrl(address)) return 'the new address is an archive';
  if (BEHAVIOUR_SWITCH.test(address) || address !== address.normalize()) return 'the wiki would alter the new address';
  if (isUnfit) return 'a person has said that the address no longer shows the work';
  if (filled(citation.params, citation.template?.style?.deadSince ?? [])) return 'a person has dated the link’s death';
  const tag = deadTagOf(page, citation, bot);
  const isOnlyLink = citation.urls.every((each) => each.url === found.url || isArchiveUrl(each.url));
  if (tag === 'theirs' && !isOnlyLink) return 'the dead-link tag may be about another link';
  const endsAddress = ({ start, end }: Node): boolean =>
    citation.urls.some((each) => each !== found && each.end === start) && /[^\s<]/.test(page.text[end] ?? '');
  if (citation.tags.some(endsAddress)) return 'without the tag, another address would run into the text';
  if (textOf(page, found).includes('<!--') || isGuarded(page, citation.params, [found.param?.name ?? '']))
    return 'a comment guards the address';
  if (titleOf(page, citation)?.toLowerCase().includes(looseUrl(found.url)))
    return 'the link’s label is its old address';
  return statusAfterMove(target) ? undefined : 'the citation would show the new address as dead';
}

/** What makes a citation show its link as living. Nothing, if it cannot be made to. */
export function statusAfterMove({ page, citation, way }: FixTarget): ParamChanges | undefined {
  const style = citation.template?.style;
  // The archive would become one of the new address, at the old time.
  if (filled(citation.params, page.profile.archiveStamps)) return undefined;
  if (!style || way === 'unwrap')
    return citation.params.some(({ name, value }) => value && ARCHIVE_PARAM.test(name)) ? undefined : {};
  const stated = statusOf(citation, style);
  const hasArchive = fieldOf(citation, 'archiveUrl') !== undefined;
  if (stated ? meansLiving(stated.value, style.live) : !hasArchive) return {};
  const names = [...style.status, ...style.formerStatus];
  if (isGuarded(page, citation.params, names) || (stated && !style.statusTags && !isPlainlyDead(stated.value, style)))
    return undefined;
  const unmarked = {
    remove: citation.params.filter(({ name }) => names.includes(name) || style.botMark.includes(name)),
  };
  if (!hasArchive) return unmarked;
  if (!style.archivesLiving || !page.profile.archivesLiving) return undefined;
  if (style.live && style.status.length > 0) return withStatus(citation, style, style.live);
  return style.statusTags ? unmarked : undefined;
}

interface CitationEdit extends SpliceGroup {
  citation: ParsedCitation;
  change: Change;
}

/** Where each edit's citation is in the page that the edits have made. */
function follow<Each extends CitationEdit>(edits: Each[], after: ParsedPage): Map<Each, ParsedCitation | undefined> {
  const citations = after.citations.toReversed();
  const splices = edits.flatMap((edit) => edit.splices).sort((a, b) => b.end - a.end);
  const followed = new Map<Each, ParsedCitation | undefined>();
  let shift = 0;
  for (const edit of edits.toSorted((a, b) => a.citation.start - b.citation.start)) {
    for (let last = splices.at(-1); last && last.end <= edit.citation.start; last = splices.at(-1)) {
      shift += last.text.length - (last.end - last.start);
      splices.pop();
    }
    // A wrapper may have come before it.
    while ((citations.at(-1)?.start ?? Infinity) < edit.citation.start + shift) citations.pop();
    followed.set(edit, citations.at(-1));
  }
  return followed;
}

/** Tells the citations of one address apart by their text. */
export function byDigest(page: ParsedPage, citations: ParsedCitation[]): Map<string, ParsedCitation[]> {
  return groupBy(citations, (citation) => digestOf(page, citation));
}

function digestOf(page: ParsedPage, citation: ParsedCitation): string {
  return digest(textOf(page, citation)).slice(0, 8);
}

/**
 * Reads the `text` that some edits made of a page. `misread` are the moves whose address is not read back whole, as
 * when a bare one ends in a full stop. `changes` have their places in that text, since a move or a repair renumbers
 * the citations of its addresses.
 */
export function checkMoves<Each extends CitationEdit>(
  { profile }: ParsedPage,
  edits: Each[],
  text: string,
): { misread: Each[]; changes: Change[] } {
  if (!edits.some(({ change }) => change.newUrl || change.actions.includes('repaired')))
    return { misread: [], changes: edits.map(({ change }) => change) };
  const renumbered = new Set(edits.map(({ change }) => change.newUrl ?? change.url));
  const page = readPage(text, profile);
  const groups = new Map(
    [...citationsByUrl(page)]
      .filter(([url]) => renumbered.has(url))
      .map(([url, all]) => [url, { all, alike: byDigest(page, all) }]),
  );
  const followed = follow(edits, page);
  const misread = edits.filter((edit) => {
    const [citation, { newUrl, actions }] = [followed.get(edit), edit.change];
    const found = citation && (actions.includes('moved') ? [targetOf(page, citation)?.found] : citation.urls);
    return newUrl !== undefined && !found?.some((each) => each?.url === newUrl);
  });
  const changes = edits.map((edit): Change => {
    const [citation, { change }] = [followed.get(edit), edit];
    const group = groups.get(change.newUrl ?? change.url);
    if (!citation || !group) return change;
    const placeIn = (citations: ParsedCitation[] = []): Change['place'] => [
      citations.indexOf(citation),
      citations.length,
    ];
    const placed = { ...change, place: placeIn(group.all) };
    const key = digestOf(page, citation);
    return change.newUrl ? { ...placed, written: { digest: key, place: placeIn(group.alike.get(key)) } } : placed;
  });
  return { misread, changes };
}
