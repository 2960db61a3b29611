import { isArchiveUrl } from '../../core/archive-urls.ts';
import type { Change } from '../changes.ts';
import { archiveNoteOf } from '../parse/archive-uses.ts';
import { isUnfitWord, livingStatuses, meansLiving, statusOf } from '../parse/facts.ts';
import type { ParsedCitation, ParsedPage } from '../parse/page.ts';
import { filled, isGuarded, type Param } from '../parse/templates.ts';
import type { CitationStyle, Profile } from '../profiles/profile.ts';
import type { FixTarget, LinkStatus } from './fix-types.ts';
import type { ParamChanges } from './layout.ts';
import { fillIn } from './notes.ts';

/** How a citation's status parameter, and any retired one, must change with its link. */

/** Whether a status says that the link is dead, and nothing of how. */
export const isPlainlyDead = (word: string, { dead }: CitationStyle): boolean =>
  word === dead || /^(yes|y|true|dead|1)$/i.test(word);

function named({ params }: ParsedCitation, names: string[]): Param[] {
  return params.filter(({ name }) => names.includes(name));
}

/** For a status parameter that the profile has no word for. */
function oppositeOf({ name, value }: Param): string {
  return /^live$/i.test(value) ? 'dead' : name === 'urlmuerta' ? 'sí' : 'yes';
}

const canHide = ({ usurped, archivesUsurped, status }: CitationStyle): boolean =>
  archivesUsurped && usurped !== '' && status.length > 0;

/**
 * How a citation that has an archive shows its link. Nothing where that is not for us to change, or
 * where the template can show nothing worse.
 */
export function shownStatusOf(page: ParsedPage, citation: ParsedCitation): LinkStatus | undefined {
  const { template, params, urls, ours } = citation;
  const style = template?.style;
  // A plain link stays a link beside its archive, so it can get worse only by being taken over.
  if (archiveNoteOf(page, citation)) return 'dead';
  const archive = style && filled(params, style.archiveUrl);
  // The parameter may hold anything, even the link itself, and then readers would be sent to no archive.
  if (!archive || !urls.some(({ param, url }) => param === archive && isArchiveUrl(url))) return undefined;
  if (isGuarded(page, params, [...style.status, ...style.formerStatus])) return undefined;
  const stated = statusOf(citation, style)?.value;
  if (stated && isUnfitWord(stated, page.profile, style)) return 'usurped';
  const isLivingByDefault = (style.statusTags && style.archivesLiving) || ours?.action === 'revived';
  if (stated ? meansLiving(stated, style.live) : isLivingByDefault) return 'live';
  return canHide(style) && (!stated || isPlainlyDead(stated, style)) ? 'dead' : undefined;
}

/** Whether a citation that shows its link in one way would change if the link were found to be in another. */
export function isWorse(found: LinkStatus, shown: LinkStatus | undefined): boolean {
  return shown === 'live' ? found !== 'live' : shown === 'dead' && found === 'usurped';
}

/** Whether a citation shows its link as less broken than one of our rescues left it. */
export function isTurnedBack({ actions, traces }: Change, shown: LinkStatus | undefined, profile: Profile): boolean {
  const hid = traces.some((trace) => 'param' in trace && isUnfitWord(trace.value, profile));
  return actions.includes('rescued') && isWorse(hid ? 'usurped' : 'dead', shown);
}

/** Sets the status. A retired parameter gives it its place, since the wiki shows one as an error. */
export function withStatus(citation: ParsedCitation, style: CitationStyle, word: string): ParamChanges {
  const retired = named(citation, style.formerStatus);
  const [name = ''] = style.status;
  const [first, ...others] = retired;
  const set: ParamChanges['set'] = [[style.status, word]];
  return first && named(citation, style.status).length === 0
    ? { set, rename: [[first, name]], remove: others }
    : { set, remove: retired };
}

export function statusChanges(target: FixTarget, style: CitationStyle, status: LinkStatus): ParamChanges {
  const { citation } = target;
  const [name] = style.status;
  const hides = status === 'usurped' && style.usurped !== '';
  const word = name ? fillIn(hides ? style.usurped : style[status === 'live' ? 'live' : 'dead'], target) : '';
  const stated = filled(citation.params, style.status);
  if (status === 'live') return word ? withStatus(citation, style, stated?.value ?? word) : {};

  const living = livingStatuses(target.page, citation, style);
  const failure = [stated, filled(citation.params, style.formerStatus)].find((each) => each && !living.includes(each));
  // A person's word for how the link failed stands, but a hijacked link must be hidden.
  if (failure && failure === stated)
    return hides && word && isPlainlyDead(stated.value, style) ? withStatus(citation, style, word) : { remove: living };
  if (failure && !isPlainlyDead(failure.value, style)) {
    const carriesOver = word && style.usurped && isUnfitWord(failure.value, target.page.profile);
    return carriesOver ? withStatus(citation, style, failure.value) : { remove: living };
  }
  // An archive alone means "dead", so that word can be done without.
  if (word)
    return status === 'usurped' || target.keeps(name ?? '') ? withStatus(citation, style, word) : { remove: living };
  const turned = living.filter((param) => param === stated);
  return {
    set: turned.map((param) => [[param.name], oppositeOf(param)]),
    remove: living.filter((param) => param !== stated),
  };
}
